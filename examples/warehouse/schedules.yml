# yaml-language-server: $schema=../../schedules.schema.json
project: data/warehouse

defaults:
  timezone: Europe/Berlin

schedules:
  nightly_etl:
    description: Load the warehouse
    cron: "30 4 * * *"
    variables:
      DBT_TARGET: production

  export_${{ region }}:
    matrix: { region: [eu, us] }
    cron: "H 6 * * mon"
    variables:
      PIPELINE_NAME: export
      REGION: ${{ region }}

  schedsync_check:
    description: Check the schedules
    cron: "0 7 * * *"
