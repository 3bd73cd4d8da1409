# For Compose. As the dagster.yaml of one machine, except that no container keeps logs on its own disk.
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

# A run's events, with all that Tajo logs, are in PostgreSQL. Raw output goes to the container's log.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
