schedules:
  nightly_etl:
    renamed_from: nightly
    description: Load the warehouse
    cron: "30 4 * * mon-fri"
    ref: develop
    variables:
      LEGACY: { keep: true }
      SUFFIX:
  hourly_sync:
    description: "Sync\n/close @all ```"
    cron: "0 * * * *"
