"""One folder for each kind of sync. Only `registry.py` imports them."""
