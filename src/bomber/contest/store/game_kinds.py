"""Which games lie behind each count of the standings."""

from collections.abc import Sequence
from typing import get_args

from bomber.contest.plan import GameRecord
from bomber.contest.stats.scoreboard import DRAW, LOSS, WIN, outcomes_of
from bomber.match.result import Status

FAULTS = tuple(status for status in get_args(Status) if status != "ok")

_OUTCOMES = {"won": WIN, "drawn": DRAW, "lost": LOSS}

# For each kind, SQL that every game of it meets. It only spares `is_of_kind` most other games.
SIEVES = {
    "all": "1",
    "scored": "error IS NULL",
    "won": "json_extract(result, '$.winner') NOT NULL",
    "drawn": """(result GLOB '*"winner":null*' OR entrants NOT GLOB '*,*')""",
    "lost": "error IS NULL",
    "void": "error NOT NULL",
    "cut": """result GLOB '*"reason":"max_turns"*'""",
    "missed": """result GLOB '*"missed":[1-9]*'""",
    "faulted": """result GLOB '*"status":"[^o]*'""",
    **{fault: f"""result GLOB '*"status":"{fault}"*'""" for fault in FAULTS},
}


def is_of_kind(game: GameRecord, entrants: Sequence[int], kind: str) -> bool:
    """Whether all `entrants` played, and it adds to this count of the first, or else of anyone."""
    seated = game.fixture.entrants
    seats = (seat for seat, each in enumerate(seated) if not entrants or each == entrants[0])
    return {*entrants} <= {*seated} and any(kind in _kinds(game, seat) for seat in seats)


def _kinds(game: GameRecord, seat: int) -> list[str]:
    kinds, result = ["all"], game.result
    if game.error or not result:
        kinds.append("void")
    else:
        outcome = outcomes_of(result)[seat]
        kinds += "scored", *(kind for kind, each in _OUTCOMES.items() if each == outcome)
        if result.reason == "max_turns":
            kinds.append("cut")
    if result and result.players[seat].missed:
        kinds.append("missed")
    if result and (status := result.players[seat].status) != "ok":
        kinds += "faulted", status
    return kinds
