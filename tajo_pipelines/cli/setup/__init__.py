"""The commands that set a sync up and try it out."""
