"""Games whose rules are another program's, or a user's Python class."""
