"""Each sync's rule, cursors, leases and runs."""
