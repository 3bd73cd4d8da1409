"""Brevo's custom events, which orders and checkouts both send."""
