"""What is known of each Brevo account, and the alerts."""
