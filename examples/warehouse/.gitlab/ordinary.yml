# Each rule names its source, so that no schedule or backfill runs these jobs.
test:
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" || $CI_PIPELINE_SOURCE == "push"
  script:
    - echo "Testing $CI_COMMIT_SHORT_SHA"

deploy:
  stage: deploy
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - echo "Deploying $CI_COMMIT_SHORT_SHA"
