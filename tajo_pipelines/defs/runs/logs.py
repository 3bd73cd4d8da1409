"""What a run prints. Dagster's own console logger prints every event, which buries the warnings."""

import dagster as dg

_LEVEL = "INFO"
_SETTINGS = {"log_level": dg.Field(str, _LEVEL), "name": dg.Field(str, "dagster")}
LOGGERS = {"console": dg.LoggerDefinition(dg.colored_console_logger.logger_fn, _SETTINGS)}
NO_DEBUG_LINES = {"loggers": {"console": {"config": {"log_level": _LEVEL}}}}
"""For run requests. Dagster falls back on its own logger unless a run's config names one."""
