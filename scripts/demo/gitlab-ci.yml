# The CI configuration of the demo's project.
stages: [extract, transform, publish]

.nightly:
  rules:
    - if: $PIPELINE_NAME == "nightly_etl"

extract_orders:
  extends: .nightly
  stage: extract
  script: ./extract orders --as-of "$CI_PIPELINE_CREATED_AT"

extract_users:
  extends: .nightly
  stage: extract
  script: ./extract users --as-of "$CI_PIPELINE_CREATED_AT"

dbt_build:
  extends: .nightly
  stage: transform
  script: dbt build --target "$DBT_TARGET"

sync_events:
  stage: extract
  rules:
    - if: $PIPELINE_NAME == "hourly_sync"
  script: ./extract events --as-of "$CI_PIPELINE_CREATED_AT"

send_report:
  stage: publish
  rules:
    - if: $PIPELINE_NAME == "weekly_report"
  script: ./report --settings "$SETTINGS"
