# A scheduled job. In a backfill, CI_PIPELINE_CREATED_AT is the tick that the run stands for.
my_pipeline:
  rules:
    - if: $PIPELINE_NAME == "my_pipeline"
  script:
    - echo "Running for $CI_PIPELINE_CREATED_AT"
