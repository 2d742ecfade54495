"""The lines of a replay."""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from bomber.match.game import Game
from bomber.match.referee import StateRecord
from bomber.match.result import Result
from bomber.match.spec import Clock

FORMAT = "bomber-replay"
VERSION = 1


class Stamp(msgspec.Struct, frozen=True):
    """The part of the first line that every version keeps."""

    format: str
    version: int


class Header(Stamp, frozen=True, omit_defaults=True, tag="header"):
    game: Game
    seed: int
    players: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    clock: Clock
    max_turns: int
    forfeits: bool
    start: StateRecord | None = None  # as the referee's `first_record` gave it


class Turn(msgspec.Struct, frozen=True, gc=False, tag="turn"):
    turn: int  # from 1
    seats: Sequence[int]  # those that acted, from 1
    actions: Sequence[str | None]
    think_us: Sequence[int]
    state: StateRecord


class Note(msgspec.Struct, frozen=True, tag="note"):
    """A line of a program's log, or a fault, from the turn that the next Turn line ends."""

    seat: int  # from 1; 0 is the engine
    text: str


class Statement(msgspec.Struct, frozen=True, tag="statement"):
    """What a referee's program said between two turns, such as a scene or the scores."""

    label: str
    body: str


class End(msgspec.Struct, frozen=True, tag="end"):
    result: Result


Event = Turn | Note | Statement | End
