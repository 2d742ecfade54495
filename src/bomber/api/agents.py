"""What a Python bot may tell the host, whether it is a function in a seat or a program."""

import sys

from bomber.match.facts import add_fact, checked_facts
from bomber.match.seats.function import called_seat


def fact(name: str, value: float | str) -> None:
    """Attach a number or a label to this bot's game. Numbers with one name add up.

    ValueError says which limit it passes.

    >>> fact("tokens", 412)
    """
    if seat := called_seat.get():
        add_fact(seat.given, name, value)
    else:
        sys.stderr.write(f"FACT {name} {checked_facts({name: value})[name]}\n")
        sys.stderr.flush()
