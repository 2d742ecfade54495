"""Finds out, before any game, whether a referee's program takes a seed of 63 bits."""

import re

from msgspec.structs import replace

from bomber.errors import GameError
from bomber.games.external.confined_copy import can_confine, confined_copy
from bomber.games.external.program_game import ProgramGame
from bomber.match.run import run_match
from bomber.match.seat import Seat
from bomber.match.seats.seating import Seating
from bomber.match.spec import BotSpec, MatchSpec

TRIAL_SEEDS = 0x7123456789ABCDEF, 0x6FEDCBA987654321

_TRIAL_MS = 10_000  # the longest wait for the program
_NARROW_SEED = 12345
_FAILED = "failed"
_TURNS = 100
_WIRE = "trial"
_FIRST_LEGAL = re.compile(rb"^LEGAL +(\S+)", re.MULTILINE)


class _TrialSeat(Seat):
    """Notes what it is shown, and plays the first legal move if the moves are listed."""

    def __init__(self, seating: Seating, shown: list[object]) -> None:
        super().__init__(seating.context, seating.place, "")
        self._referee, self._shown = seating.referee, shown
        shown.clear()  # an engine's game may start again, under its other label

    def ask(self) -> None:
        view = self._referee.view(self.index)
        self._shown.append(hash(self._referee.settings() + view))
        legal = _FIRST_LEGAL.search(view)
        self.account(legal[1].decode(errors="replace") if legal else None, 0.0)


def follows_wide_seeds(game: ProgramGame, engine_ms: int, seats: int) -> bool:
    """Whether two such seeds give two games, and one of them gives the same game again.

    Anything less is no proof: the program may fail on them, cut both down to the largest number
    that it holds, or draw a seed of its own.
    """
    if not can_confine():
        return False
    game = replace(confined_copy(game), engine_ms=min(engine_ms or _TRIAL_MS, _TRIAL_MS))
    first = _course(game, seats, TRIAL_SEEDS[0])
    if first == _course(game, seats, TRIAL_SEEDS[1]):
        return False
    has_failed = first[-1] is _FAILED
    if has_failed and _course(game, seats, _NARROW_SEED)[len(first) - 1 :] != [_FAILED]:
        return False  # it fails there only on such a seed
    return first == _course(game, seats, TRIAL_SEEDS[0])


def _course(game: ProgramGame, seats: int, seed: int) -> list[object]:
    shown: list[object] = []
    spec = MatchSpec(game, (BotSpec("", _WIRE, ()),) * seats, seed, max_turns=_TURNS)
    try:
        result = run_match(spec, own_seats={_WIRE: lambda seating: _TrialSeat(seating, shown)})
    except GameError:  # it may not take a seat that gives no move
        return [*shown, _FAILED]
    return [*shown, [(player.rank, player.score) for player in result.players]]
