"""Loads a user's class, in the game's process."""

import os
import sys
from types import ModuleType

import msgspec

from bomber.errors import InputError
from bomber.games.external.own_options import declared_options
from bomber.games.external.python.game import PythonGame
from bomber.games.external.python.source import Source
from bomber.games.external.python.state import GameState
from bomber.games.registry import ENTRY_POINTS
from bomber.match.sizes import MOST_SCORE, MOST_SEATS


class RefusalError(Exception):
    """The code is not a game that can be played. The message is whole, with its place."""


def load_file(source: Source) -> type[GameState]:
    sys.path.append(os.path.dirname(source.place))  # for the modules beside it
    # A dataclass looks for its module in sys.modules.
    module = sys.modules[f"_game_{source.digest}"] = ModuleType(f"_game_{source.digest}")
    module.__file__ = source.place
    exec(compile(source.text, source.file, "exec", dont_inherit=True), vars(module))
    defined: set[type[GameState]] = {
        each
        for each in vars(module).values()
        if _is_game(each) and each.__module__ == module.__name__
    }
    games = [each for each in defined if not any(each in other.__mro__[1:] for other in defined)]
    if len(games) != 1:
        found = ", ".join(sorted(each.__name__ for each in games)) or "none"
        raise RefusalError(
            f"{source.file}: it must define one subclass of bomber.GameState, and has {found}"
        )
    return games[0]


def load_installed(source: Source) -> type[GameState]:
    from importlib.metadata import EntryPoint

    rules: type[GameState] = EntryPoint(source.name, source.place, ENTRY_POINTS).load()
    if not _is_game(rules):
        raise RefusalError(f"{source.name}: {source.place} is not a subclass of bomber.GameState")
    return rules


def declared_game(rules: type[GameState], source: Source) -> PythonGame:
    """What the class says of itself."""
    place, seats = f"{source.file}: {rules.__name__}", rules.seats
    if missing := sorted(rules.__abstractmethods__):
        raise RefusalError(f"{place} must define {', '.join(f'{name}()' for name in missing)}")
    counts = range(seats, seats + 1) if isinstance(seats, int) else seats
    if not (
        isinstance(counts, range)
        and counts.step == 1
        and 1 <= counts.start < counts.stop <= MOST_SEATS + 1
    ):
        raise RefusalError(
            f"{place}.seats must be a number or a range, from 1 to {MOST_SEATS}, not {seats!r:.80}"
        )
    if rules.ranked_by not in ("wins", "score"):
        raise RefusalError(
            f'{place}.ranked_by must be "wins" or "score", not {rules.ranked_by!r:.80}'
        )
    if rules.score_range is not None and not _is_range(rules.score_range):
        raise RefusalError(
            f"{place}.score_range must be the worst score and then the best, such as (-10, 10),"
            f" not {rules.score_range!r:.80}"
        )
    try:
        defaults = declared_options(rules.options) if isinstance(rules.options, dict) else ()
    except InputError as error:
        raise RefusalError(f"{place}.options: {error}") from None
    fields = {
        "source": source.name,
        "digest": source.digest,
        "title": rules.title or rules.__name__,
        "fewest_seats": counts[0],
        "most_seats": counts[-1],
        "simultaneous": rules.simultaneous,
        "may_pass": rules.may_pass,
        "max_turns": rules.max_turns,
        "has_own_max_turns": any(
            "max_turns" in vars(each) for each in rules.__mro__ if each is not GameState
        ),
        "ranked_by": "score" if counts[-1] == 1 else rules.ranked_by,
        "score_range": rules.score_range and tuple(map(float, rules.score_range)),
        "has_teams": rules.has_teams,
        "has_secrets": rules.has_secrets is not False,
        "defaults": defaults,
        "lists_moves": rules.legal_moves is not GameState.legal_moves,
    }
    try:
        return msgspec.convert(fields, PythonGame)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `$.")
        raise RefusalError(f"{place}.{where[:-1]}: {problem}") from None


def _is_range(value: object) -> bool:
    match value:
        case (int() | float() as worst, int() | float() as best):
            return -MOST_SCORE <= worst < best <= MOST_SCORE
    return False


def _is_game(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, GameState)
