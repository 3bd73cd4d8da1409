"""The `tajo` command: one module per subcommand. Each imports what it needs only when it runs."""
