"""What every kind's sweep shares."""
