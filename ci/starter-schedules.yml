# This project's pipeline schedules. `schedsync plan` shows what `schedsync apply` would change in GitLab.

# The project is taken from CI or from the Git remote, unless it is named here.
# project: group/name

defaults:
  timezone: UTC
  # A schedule runs every job whose rules allow it, deploy jobs included.
  # Remove this line once `schedsync validate` has no warnings.
  active: false

schedules:
  # The name becomes the variable PIPELINE_NAME, by which jobs select their schedule.
  my_pipeline:
    cron: "0 2 * * *" # minute, hour, day of the month, month, weekday; always in quotes
    # description: Load the warehouse
    # ref: main
    # variables:
    #   TARGET: production
    #   API_KEY: { env: MY_API_KEY } # from the environment; never printed

  # Runs the jobs that fail when a schedule drifts or stops running.
  schedsync_check:
    cron: "0 7 * * *"
