"""`openspiel:NAME`."""

from typing import TYPE_CHECKING, Self

from bomber.errors import InputError
from bomber.games.external.python.game import PythonGame
from bomber.system.installation import how_to_add

if TYPE_CHECKING:
    from bomber.games.external.python.code import GameCode


class OpenSpielGame(PythonGame, frozen=True, kw_only=True, tag="openspiel"):
    """`source` is OpenSpiel's name for it, with any parameters. `digest` is the version."""

    @property
    def program(self) -> None:
        return None

    @classmethod
    def named(cls, text: str) -> Self | None:
        kind, colon, name = text.partition(":")
        if not colon or kind.strip().lower() != "openspiel":
            return None
        short, bracket, parameters = name.strip().partition("(")
        source = short.strip().lower() + bracket + parameters.replace(" ", "")
        return cls._declared(source, _load(source))

    @classmethod
    def starters(cls) -> None:  # type: ignore[override]
        return None

    def _code(self) -> "GameCode":
        if (code := _load(self.source)).digest != self.digest:
            raise InputError(f"this run needs {self.digest}, and {code.digest} is installed")
        return code


def _load(source: str) -> "GameCode":
    try:
        from bomber.games.external.openspiel.state import load
    except ModuleNotFoundError:
        raise InputError(f"openspiel: games need OpenSpiel; {how_to_add('openspiel')}") from None
    return load(source)
