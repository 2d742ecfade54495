"""OpenSpiel's games, each as a `GameState`."""
