"""A Python bot's end of u3t's wires."""
