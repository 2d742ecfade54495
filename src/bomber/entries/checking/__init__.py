"""`bomber check`: tries a bot in short games, and says what it gets wrong."""
