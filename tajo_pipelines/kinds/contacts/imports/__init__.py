"""Writing thousands of contacts in one import."""
