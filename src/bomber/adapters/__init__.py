"""Seats and referees behind a pipe or a socket."""
