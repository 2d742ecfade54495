"""A run's directory: its database, and the files made from it."""
