"""Builds a game from its spec and plays it, or plays it back from its replay."""
