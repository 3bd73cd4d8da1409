"""What is recorded of each write. Nothing else changes record state or delivery keys."""
