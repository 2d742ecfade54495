"""`openspiel:NAME`."""

from functools import cache
from typing import TYPE_CHECKING, ClassVar

from bomber.errors import InputError
from bomber.games.external.python.game import PythonGame
from bomber.system.installation import how_to_add

if TYPE_CHECKING:
    from bomber.games.external.python.source import Source


class OpenSpielGame(PythonGame, frozen=True, kw_only=True, tag="openspiel"):
    """`source` is OpenSpiel's name for it, with any parameters. `digest` is the version."""

    parts: ClassVar = {
        **{name: PythonGame.parts[name] for name in ("transcript", "playing")},
        "introduction": "bomber.games.external.introductions:openspiel_game",
    }

    @property
    def program(self) -> None:
        return None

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


@cache
def _find(name: str) -> "Source":
    from importlib.metadata import version
    from importlib.util import find_spec

    from bomber.games.external.python.source import Source

    if not find_spec("pyspiel"):
        raise InputError(f"openspiel: games need OpenSpiel; {how_to_add('openspiel')}")
    loader = "bomber.games.external.openspiel.state:load"
    return Source(loader, name, name, f"OpenSpiel {version('open_spiel')}")
