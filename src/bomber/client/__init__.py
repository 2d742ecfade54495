"""A bot's side of each wire: a loop that calls one function from an observation to a move."""
