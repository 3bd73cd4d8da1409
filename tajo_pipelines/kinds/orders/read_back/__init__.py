"""Asking Brevo whether it has an order already."""
