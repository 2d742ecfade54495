"""What `bomber.__all__` offers beside the states and the bots' wires."""
