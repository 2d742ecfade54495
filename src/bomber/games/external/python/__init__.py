"""Games whose rules are a user's Python class. docs/own-game.md is their manual."""
