"""What a person, or the schedule, asks for."""
