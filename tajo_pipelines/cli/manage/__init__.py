"""The commands with which a person steps in."""
