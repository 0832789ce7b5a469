# The schedsync jobs. They use the stages `test` and `deploy`, and two masked CI/CD variables:
#   SCHEDSYNC_READ_TOKEN   Reporter, scope api.    Not protected: merge requests use it.
#   SCHEDSYNC_WRITE_TOKEN  Maintainer, scope api.  Protected, with the environment scope `schedsync`.

.schedsync:
  image: node:26
  stage: test
  variables:
    # The tarball that `npm pack` makes in schedsync's checkout: a path in this repository, or a URL.
    SCHEDSYNC_PACKAGE: ./tools/schedsync.tgz
  dependencies: []
  before_script:
    - npm install --global --ignore-scripts "$SCHEDSYNC_PACKAGE"

.schedsync-merge-request:
  extends: .schedsync
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

# Only jobs of this environment are given the write token.
.schedsync-trusted:
  extends: .schedsync
  interruptible: false
  environment:
    name: schedsync
    action: access

.schedsync-check:
  extends: .schedsync-trusted
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $PIPELINE_NAME == "schedsync_check"

schedsync:validate:
  extends: .schedsync-merge-request
  script:
    - schedsync validate --format codequality > schedsync-quality.json
  artifacts:
    when: always
    reports:
      codequality: schedsync-quality.json

schedsync:plan:
  extends: .schedsync-merge-request
  script:
    - GITLAB_TOKEN="$SCHEDSYNC_READ_TOKEN" schedsync plan --comment

# On every push, with no `changes`: --if-head leaves the work to the newest commit's job, so that job must exist.
schedsync:apply:
  extends: .schedsync-trusted
  stage: deploy
  resource_group: schedsync-apply
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - GITLAB_TOKEN="$SCHEDSYNC_WRITE_TOKEN" schedsync apply --yes --if-head

schedsync:drift:
  extends: .schedsync-check
  script:
    - GITLAB_TOKEN="$SCHEDSYNC_WRITE_TOKEN" schedsync plan --detailed-exitcode

schedsync:status:
  extends: .schedsync-check
  script:
    - GITLAB_TOKEN="$SCHEDSYNC_WRITE_TOKEN" schedsync status --check

# Build > Pipelines > New pipeline, with BACKFILL_SCHEDULE, BACKFILL_FROM and, if wanted, BACKFILL_TO and
# BACKFILL_RERUN=true. The pipeline's creation time is the same in a retry, so retrying this job resumes it.
schedsync:backfill:
  extends: .schedsync-trusted
  resource_group: schedsync-backfill
  timeout: 12h
  rules:
    - if: $CI_PIPELINE_SOURCE == "web" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $BACKFILL_SCHEDULE
      when: manual
  script:
    - set -- --from "$BACKFILL_FROM" --to "${BACKFILL_TO:-$CI_PIPELINE_CREATED_AT}"
    - if [ "$BACKFILL_RERUN" = true ]; then set -- "$@" --stale-before "$CI_PIPELINE_CREATED_AT"; fi
    - GITLAB_TOKEN="$SCHEDSYNC_WRITE_TOKEN" schedsync backfill --yes "$@" -- "$BACKFILL_SCHEDULE"
