schedules:
  nightly:
    description: Load the warehouse
    cron: "30 4 * * mon-fri"
    variables:
      VERSION: 1.10
      LEGACY: { keep: true }
      API_KEY: { env: WAREHOUSE_KEY }
  old_export:
    cron: "@weekly"
    timezone: Europe/Berlin
    inputs: { shards: 4 }
