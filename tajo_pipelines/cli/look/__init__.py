"""The commands that show what has happened."""
