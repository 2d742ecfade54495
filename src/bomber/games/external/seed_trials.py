"""Finds out, before any game, whether a referee's program takes a seed of 63 bits."""

from functools import partial

from bomber.errors import GameError
from bomber.match.game import Game
from bomber.match.seat import Seat
from bomber.match.spec import BotSpec, MatchSpec
from bomber.runner.run import run_match
from bomber.seats.seating import Seating

WIDE_SEEDS = 0x7123456789ABCDEF, 0x6FEDCBA987654321

_NARROW_SEEDS = 12345, 67890
_WIRE = "trial"


class _ShownError(Exception):
    """Ends a trial at its first turn, and carries what the seat was shown."""


class _TrialSeat(Seat):
    def __init__(self, seating: Seating) -> None:
        super().__init__(seating.table, seating.place, "")
        self._referee = seating.referee

    def ask(self) -> None:
        raise _ShownError(self._referee.settings() + self._referee.view(self.index))


def takes_wide_seeds(game: Game, seats: int) -> bool:
    """Not if such a seed makes it fail, or if it then no longer starts as its seed says."""
    start = partial(_first_turn, game, seats)
    first, second = map(start, WIDE_SEEDS)
    if first is None or second is None:
        return False
    if first == second:  # it may have cut both down to the largest seed that it holds
        return start(_NARROW_SEEDS[0]) == start(_NARROW_SEEDS[1])
    # It may have drawn a seed of its own instead.
    return first == start(WIDE_SEEDS[0]) or start(_NARROW_SEEDS[0]) != start(_NARROW_SEEDS[0])


def _first_turn(game: Game, seats: int, seed: int) -> bytes | None:
    spec = MatchSpec(game, (BotSpec("", _WIRE, ()),) * seats, seed)
    try:
        run_match(spec, own_seats={_WIRE: _TrialSeat})
    except _ShownError as shown:
        return bytes(shown.args[0])
    except GameError:
        return None
    return None
