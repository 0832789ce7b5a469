# Ordinary CI and two data pipelines in one project. A schedule's PIPELINE_NAME picks its jobs.
include:
  - local: .gitlab/ordinary.yml
  - local: .gitlab/nightly-etl.yml
  - local: .gitlab/export.yml
  - local: .gitlab/schedsync.yml

stages: [test, extract, transform, deploy]

workflow:
  name: $PIPELINE_NAME
  rules:
    # A push must not cancel a scheduled run or a backfill.
    - if: $CI_PIPELINE_SOURCE == "schedule"
      auto_cancel:
        on_new_commit: none
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

# A data job covers the UTC day before its tick. In a backfill, CI_PIPELINE_CREATED_AT is that tick.
.data:
  before_script:
    - DAY=$(date --utc --date "${CI_PIPELINE_CREATED_AT%T*} -1 day" +%F)
