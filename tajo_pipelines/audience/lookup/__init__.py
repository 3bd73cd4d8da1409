"""Finding a customer's contacts in Brevo, beside what state remembers of them."""
