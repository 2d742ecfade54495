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
    forfeits: bool  # whether a bot that gave no action is last
    start: StateRecord | None = None  # as the referee's `first_record` gave it
    wires: tuple[str, ...] = ()  # each seat's protocol, or "builtin"
    clocks: tuple[Clock, ...] = ()  # by seat, if any has one of its own
    faults_last: bool = False  # whether any seat that was put out ranks below the others

    def clock_of(self, seat: int) -> Clock:
        """The clock of `seat`, which counts from 0."""
        return self.clocks[seat] if seat < len(self.clocks) else self.clock


class Retry(msgspec.Struct, frozen=True):
    """An illegal answer that a bot was allowed to replace."""

    seat: int  # from 1
    action: str | None  # its start
    why: str  # as the bot was told


class Turn(msgspec.Struct, frozen=True, gc=False, omit_defaults=True, tag="turn"):
    turn: int  # from 1
    seats: Sequence[int]  # those that acted, from 1
    actions: Sequence[str | None]
    think_us: Sequence[int]
    state: StateRecord
    scores: Sequence[float | None] | None = None  # those that the bots gave with their actions
    settings: str | None = None  # in the first record, if only the user's code can tell them
    retries: Sequence[Retry] | None = None  # that came before these actions


class Note(msgspec.Struct, frozen=True, tag="note"):
    """A line of a program's log, or a fault, from the turn that the next Turn line ends."""

    seat: int  # from 1; 0 is the engine
    text: str


class Statement(msgspec.Struct, frozen=True, tag="statement"):
    """What a referee said between two turns, such as a scene, the scores or a proved result."""

    label: str
    body: str


class End(msgspec.Struct, frozen=True, tag="end"):
    result: Result


Event = Turn | Note | Statement | End


def seconds_of(think_us: int) -> float:
    """A time that is recorded as `think_us`, however its last bits are rounded."""
    return (think_us + 0.5) / 1e6
