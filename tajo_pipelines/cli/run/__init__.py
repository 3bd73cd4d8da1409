"""The commands that run syncs."""
