# The scratch project's .gitlab-ci.yml. Its one job is manual, so no runner is needed.
spec:
  inputs:
    shards: { type: number, default: 1 }
    runLabel: { default: none }
---
# GitLab refuses a pipeline that has no job, so one that exists shows that the rules saw these variables.
probe:
  script: echo "$[[ inputs.shards ]] $[[ inputs.runLabel ]]"
  rules:
    - if: $SCHEDSYNC_BACKFILL && $CI_PIPELINE_CREATED_AT !~ /^2024-01-/
      when: never
    - if: $CI_PIPELINE_SOURCE == "schedule" && $PIPELINE_NAME == "probe"
      when: manual
      allow_failure: true
