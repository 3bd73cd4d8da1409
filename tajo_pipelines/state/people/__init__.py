"""What is known of customers and their contacts."""
