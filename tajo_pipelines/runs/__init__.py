"""A sync's runs, as a schedule starts them: the engine together with the opt-out lane and the pauses."""
