"""Formats that any game may send, parsed with no I/O."""
