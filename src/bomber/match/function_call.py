"""What the host and a Python bot tell each other during one call of it, besides the move."""

from __future__ import annotations

import os
from contextvars import ContextVar

from bomber.record import Record

TYPE_CHECKING = False  # importing `typing` would lengthen a bot's start
if TYPE_CHECKING:
    from bomber.match.facts import Facts

RETRIES_VARIABLE = "BOMBER_RETRIES"  # tells a program how many it has in a game, if any
SERVICE_DOWN = 75  # the exit code that says so: EX_TEMPFAIL of sysexits.h


class Call(Record):
    facts: Facts | None  # of its seat; None in a program, which writes them to stderr
    has_retries: bool  # whether an illegal answer goes to the referee, and raises no error
    why_illegal: str | None = None  # of its last answer, if it is being asked again


IN_A_PROGRAM = Call(None, RETRIES_VARIABLE in os.environ)

# Games may run on several threads.
current_call = ContextVar("current_call", default=IN_A_PROGRAM)
