"""All Dagster code. It is thin: each piece calls an operation and reports what happened."""
