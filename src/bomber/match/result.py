"""How a game ended, as `--json` prints it and as replays and the store keep it."""

from typing import Literal, TypeVar

import msgspec

from bomber.match.facts import Facts

Status = Literal["ok", "timeout", "crashed", "protocol", "illegal", "disconnected", "not_started"]
CAME_BACK = "came back"  # the host's remark on a seat whose status is `ok` again
GAME_RAISED = "the game raised"  # starts the fault of a seat on whose action the game failed

_T = TypeVar("_T")


def _written(default: _T) -> _T:
    """A default that is written out all the same: `omit_defaults` does not look into factories."""
    return msgspec.field(default_factory=lambda: default)


class PlayerResult(msgspec.Struct, frozen=True, omit_defaults=True):
    seat: int  # from 1
    name: str
    rank: int  # 1 is the best, and tied seats share a rank
    status: Status
    missed: int  # deadlines
    moves: int = _written(0)  # actions given in time
    think_ms: float = _written(0.0)  # over those actions and the missed turns
    longest_ms: float = _written(0.0)
    fault: str | None = _written(None)  # in plain words, when the status is not `ok`
    score: int | float | None = _written(None)  # in a game that ends with scores
    timed: int = _written(0)  # the turns that `think_ms` covers; 0 in older results
    facts: Facts = {}  # that the bot gave
    retries: int = 0  # illegal answers that it was allowed to replace


class Result(msgspec.Struct, frozen=True, omit_defaults=True):
    winner: int | None  # a seat from 1
    turns: int
    reason: str
    seed: int
    players: tuple[PlayerResult, ...]
    facts: Facts = {}  # that the game gave
