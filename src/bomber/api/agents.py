"""What a Python bot and the host tell each other, be it a function in a seat or a program."""

import sys
from typing import NoReturn

from bomber.match.facts import add_fact, checked_facts
from bomber.match.function_call import SERVICE_DOWN, current_call


def fact(name: str, value: float | str) -> None:
    """Attach a number or a label to this bot's game. Numbers with one name add up.

    ValueError says which limit it passes.

    >>> fact("tokens", 412)
    """
    if (facts := current_call.get().facts) is not None:
        add_fact(facts, name, value)
    else:
        sys.stderr.write(f"FACT {name} {checked_facts({name: value})[name]}\n")
        sys.stderr.flush()


def why_illegal() -> str | None:
    """Why the bot's last answer was refused, if `retries` lets it answer this turn again."""
    return current_call.get().why_illegal


def service_down(why: object = "") -> NoReturn:
    """Break the game off, since a service that the bot needs is down. A match plays it later."""
    leaving, words = SystemExit(SERVICE_DOWN), " ".join(str(why).split())
    leaving.add_note(words)
    if current_call.get().facts is None:
        print(words, file=sys.stderr, flush=True)
    raise leaving
