"""Launching Dagster runs, and looking after those that have ended or died."""
