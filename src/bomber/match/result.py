"""How a game ended, as `--json` prints it and as replays and the store keep it."""

from typing import Literal

import msgspec

Status = Literal["ok", "timeout", "crashed", "protocol", "illegal", "disconnected", "not_started"]
CAME_BACK = "came back"  # the host's remark on a seat whose status is `ok` again
GAME_RAISED = "the game raised"  # starts the fault of a seat on whose action the game failed


class PlayerResult(msgspec.Struct, frozen=True):
    seat: int  # from 1
    name: str
    rank: int  # 1 is the best, and tied seats share a rank
    status: Status
    missed: int  # deadlines
    moves: int = 0  # actions given in time
    think_ms: float = 0.0  # over those actions and the missed turns
    longest_ms: float = 0.0
    fault: str | None = None  # in plain words, when the status is not `ok`
    score: int | float | None = None  # in a game that ends with scores
    timed: int = 0  # the turns that `think_ms` covers; 0 in older results


class Result(msgspec.Struct, frozen=True):
    winner: int | None  # a seat from 1
    turns: int
    reason: str
    seed: int
    players: tuple[PlayerResult, ...]
