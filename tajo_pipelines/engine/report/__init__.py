"""What a kind fills in for a person to read: explanations, findings and reasons."""
