"""The jobs that a sensor launches between ticks, each with its sensor."""
