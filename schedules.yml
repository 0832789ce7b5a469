# yaml-language-server: $schema=./schedules.schema.json
# An example: `npm run demo` applies it to a sandbox.
project: data/warehouse

defaults:
  timezone: Europe/Berlin

schedules:
  nightly_etl:
    description: Load the warehouse
    cron: "30 4 * * *"
    variables:
      DBT_TARGET: production
      VERSION: 1.10

  hourly_sync:
    cron: "0 * * * *"
    timezone: UTC

  weekly_report:
    description: Send the weekly report
    cron: "0 8 * * mon"
    variables:
      SETTINGS: { value: "format: pdf", type: file }
