"""Brevo's v3 API: contacts, orders and the account around them."""
