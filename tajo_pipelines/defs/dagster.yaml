# History is kept under TAJO_HOME, or in PostgreSQL when TAJO_DATABASE_URL is set.
storage:
  custom:
    module: tajo_pipelines.defs.storage
    class: TajoStorage

concurrency:
  runs:
    max_concurrent_runs: 10
    # A backfill of separate days launches a run for each, and they must take turns at the lease.
    tag_concurrency_limits:
      - key: dagster/backfill
        value: {applyLimitPerUniqueValue: true}
        limit: 1

run_monitoring:
  enabled: true

retention:
  schedule:
    purge_after_days: 30
  sensor:
    purge_after_days: {skipped: 1, failure: 30, success: 30}

telemetry:
  enabled: false

nux:
  enabled: false
