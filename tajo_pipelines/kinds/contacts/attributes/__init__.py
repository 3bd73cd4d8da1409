"""A contact's attributes: where each value comes from, and making it fit."""
