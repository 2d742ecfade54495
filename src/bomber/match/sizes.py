"""The usual limits of a game, in a module that a bot can import at no cost."""

MOST_SEATS = 64
MOST_SCORE = 2**53  # that a replay holds exactly
FRAME_BYTES = 16 << 20
