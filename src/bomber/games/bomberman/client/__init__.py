"""A Python bot's end of Bomberman's wires."""
