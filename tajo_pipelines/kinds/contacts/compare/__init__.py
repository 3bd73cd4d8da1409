"""The contacts sweep."""
