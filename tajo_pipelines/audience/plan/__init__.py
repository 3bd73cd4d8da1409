"""Deciding the next write to a contact."""
