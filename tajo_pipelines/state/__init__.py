"""Everything that Tajo remembers, and the only SQL: one module per table."""
