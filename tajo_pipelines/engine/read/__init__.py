"""Where work comes from: a scan from a cursor, and the queue of due records."""
