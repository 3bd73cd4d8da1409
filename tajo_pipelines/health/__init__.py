"""Verdicts on each sync, the pause, and alerts."""
