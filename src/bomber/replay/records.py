"""The lines of a replay."""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from bomber.match.result import Result
from bomber.match.spec import Clock, Setup

FORMAT = "bomber-replay"
VERSION = 1


class Stamp(msgspec.Struct, frozen=True):
    """The part of the first line that every version keeps."""

    format: str
    version: int


class Header(Stamp, frozen=True, tag="header"):
    game: Setup
    seed: int
    players: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    clock: Clock
    max_turns: int
    forfeits: bool


class Turn(msgspec.Struct, frozen=True, gc=False, tag="turn"):
    turn: int  # from 1
    seats: Sequence[int]  # those that acted, from 1
    actions: Sequence[str | None]
    think_us: Sequence[int]
    state: int | str  # a digest of the state after the turn, or the frame that an engine showed


class Note(msgspec.Struct, frozen=True, tag="note"):
    """A line of a program's log, or a fault, from the turn that the next Turn line ends."""

    seat: int  # from 1; 0 is the engine
    text: str


class End(msgspec.Struct, frozen=True, tag="end"):
    result: Result


Event = Turn | Note | End
