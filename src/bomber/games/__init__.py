"""Each built-in game's set-up and referee, over the core."""
