"""Tajo beside dlt, on the same sandbox data. docs/performance.md has the method and the figures."""
