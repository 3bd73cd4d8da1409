"""What is due, and what became of each record."""
