"""A run: its lease, its budget, its attempts and its ending."""
