"""`tajo init`."""
