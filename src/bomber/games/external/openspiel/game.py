"""`openspiel:NAME`."""

from functools import cache
from itertools import starmap
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from bomber.errors import InputError
from bomber.games.external.own_options import Value
from bomber.games.external.python.game import PythonGame
from bomber.match.options import Settings
from bomber.system.installation import how_to_add

if TYPE_CHECKING:
    from bomber.games.external.python.source import Source

MOVE_NAMES = "move_names"  # the one option that is bomber's, and no parameter of the game


class OpenSpielGame(PythonGame, frozen=True, kw_only=True, tag="openspiel"):
    """`source` is OpenSpiel's name for it, with any parameters. `digest` is the version."""

    parts: ClassVar = {
        **{name: PythonGame.parts[name] for name in ("transcript", "playing", "client")},
        "introduction": "bomber.games.external.introductions:openspiel_game",
    }
    _MAY_HIDE = "it has secrets"

    @property
    def program(self) -> None:
        return None

    def _with_options(self, given: Settings) -> Self:
        """A parameter goes into the game's name, since it may change its seats or its scores."""
        game = super()._with_options(given)
        if not (parameters := {name: value for name, value in game.option if name != MOVE_NAMES}):
            return game
        name, _, rest = self.source.partition("(")
        words = [rest.removesuffix(")"), *starmap(_written, parameters.items())]
        game = replace(game, option=tuple(pair for pair in game.option if pair[0] == MOVE_NAMES))
        return game._declared_by(_find(f"{name}({','.join(filter(None, words))})"))

    @classmethod
    def _source_named(cls, text: str) -> "Source | None":
        kind, colon, name = text.partition(":")
        if not colon or kind.strip().lower() != "openspiel":
            return None
        short, bracket, parameters = name.strip().partition("(")
        return _find(short.strip().lower() + bracket + parameters.replace(" ", ""))

    def _source(self) -> "Source":
        if (source := _find(self.source)).digest != self.digest:
            raise InputError(f"this run needs {self.digest}, and {source.digest} is installed")
        return source


def _written(name: str, value: Value) -> str:
    """A parameter as OpenSpiel reads it, which tells a value's type by how it is written."""
    if isinstance(value, str) and not {*"(),="}.isdisjoint(value):
        raise InputError(f"OpenSpiel cannot take ( ) , or = in the value of {name}")
    return f"{name}={value:.17f}" if isinstance(value, float) else f"{name}={value}"


@cache
def _find(name: str) -> "Source":
    from importlib.metadata import version
    from importlib.util import find_spec

    from bomber.games.external.python.source import Source

    if not find_spec("pyspiel"):
        raise InputError(f"openspiel: games need OpenSpiel; {how_to_add('openspiel')}")
    loader = "bomber.games.external.openspiel.state:load"
    return Source(loader, name, name, f"OpenSpiel {version('open_spiel')}")
