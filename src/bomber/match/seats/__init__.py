"""The ways to reach a bot in any game."""
