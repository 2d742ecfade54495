"""Turns what somebody hands in, such as a zip of source files, into a bot that can play."""
