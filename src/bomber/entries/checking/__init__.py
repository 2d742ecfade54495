"""Writing a bot: starters to begin from, and a check that says what a bot gets wrong."""
