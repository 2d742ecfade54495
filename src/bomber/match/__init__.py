"""The Game interface and the one match loop, with its seats, clock and result."""
