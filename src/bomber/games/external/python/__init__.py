"""Games whose rules are a user's Python class. docs/game-author.md is their manual."""
