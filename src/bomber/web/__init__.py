"""The web page for replays, live games, standings and play, and its server."""
