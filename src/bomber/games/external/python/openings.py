"""The user's choice of the moves that start a game: random ones, or the lines of a file."""

import re
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from bomber.errors import GameError, InputError
from bomber.games.external.python.game import PythonGame
from bomber.match.blame import host_failures
from bomber.match.game import Locate
from bomber.match.options import Settings
from bomber.text import printable, read_text

_Game = TypeVar("_Game", bound=PythonGame)

_COMMENT = re.compile(r"(^|\s)#.*")  # a move may hold a #, as in chess


def with_openings(game: _Game, settings: Settings, seats: int, locate: Locate) -> _Game:
    """The game with the openings of `settings`, or else its own. Each has been tried."""
    path, plies = settings.get("openings"), settings.get("opening_plies")
    with locate("openings" if path or (game.openings and plies is None) else "opening_plies"):
        if path and plies:
            raise InputError("give openings or a number of random plies, not both")
        places = [f"the opening {text[:80]!r}: " for text in game.openings]
        if path:
            lines = _read(Path(path))
            game = replace(game, opening_plies=0, openings=tuple(lines.values()))
            places = [f"{path}:{number}: " for number in lines]
        elif plies is not None:
            game, places = replace(game, opening_plies=plies, openings=()), []
        if game.opening_plies or game.openings:
            if not game.lists_moves:
                raise InputError(f"{game.label} does not list its moves, so it takes no opening")
            game.check_seat_count(seats)
            _try_each(game, seats, places or [""])
    return game


def _read(path: Path) -> dict[int, str]:
    """A file's openings, by the number of their line."""
    lines = (" ".join(_COMMENT.sub("", line).split()) for line in read_text(path).split("\n"))
    if not (openings := {number: text for number, text in enumerate(lines, 1) if text}):
        raise InputError(f"{path}: it has no opening; write the moves of one on each line")
    return openings


def _try_each(game: PythonGame, seats: int, places: list[str]) -> None:
    with host_failures(), closing(game.process()) as process:
        process.load()
        for index, place in enumerate(places):
            try:
                why = process.why_no_opening(seats, game.setup(index))
            except GameError as error:
                raise InputError(f"{printable(place)}{error}") from None
            if why:
                raise InputError(printable(place + why))
