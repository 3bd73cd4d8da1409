"""A stand-in for the parts of Brevo's API that a sync reads and writes."""
