.nightly-etl:
  extends: .data
  rules:
    - if: $PIPELINE_NAME == "nightly_etl"

extract:orders:
  extends: .nightly-etl
  stage: extract
  script:
    - echo "Extracting the orders of $DAY"

extract:customers:
  extends: .nightly-etl
  stage: extract
  script:
    - echo "Extracting the customers of $DAY"

transform:
  extends: .nightly-etl
  stage: transform
  needs: ["extract:orders", "extract:customers"]
  script:
    - echo "Building the $DBT_TARGET models for $DAY"
