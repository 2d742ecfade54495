"""The usual limits of a game that its bots keep to as well."""

MOST_SEATS = 64
FRAME_BYTES = 16 << 20
