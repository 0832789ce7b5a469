# Two schedules share these jobs, and differ in REGION.
export:
  extends: .data
  stage: extract
  resource_group: export-$REGION
  rules:
    - if: $PIPELINE_NAME == "export"
  script:
    - echo "Exporting $REGION for the week to $DAY"
