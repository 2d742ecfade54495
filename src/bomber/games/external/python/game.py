"""`FILE.py`, or the name of an entry point."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Self

import msgspec
from msgspec.structs import replace

from bomber._core import Random
from bomber.errors import InputError
from bomber.match.game import BuiltinBot, Game
from bomber.system.programs import Program

if TYPE_CHECKING:
    from bomber.authoring.starters import Starters
    from bomber.games.external.python.code import GameCode
    from bomber.games.external.python.referee import PythonReferee
    from bomber.replay.records import Header
    from bomber.replay.replayer import Replayer
    from bomber.viewer.play.person import Playing

MOST_SEATS = 64

_Seats = Annotated[int, msgspec.Meta(ge=2, le=MOST_SEATS)]


class RandomBot(BuiltinBot):
    thinks = False

    def __init__(self, seed: int, seat: int) -> None:
        self._rng = Random(seed)
        self._seat = seat

    def choose(self, referee: "PythonReferee", move_ms: int, nodes: int) -> str | None:
        moves = list(referee.legal[self._seat])
        return moves[self._rng.below(len(moves))] if moves else None


class PythonGame(Game, msgspec.Struct, frozen=True, kw_only=True, tag="python", tag_field="name"):
    """It holds what the class says of itself, so that reading a replay or a store needs no code."""

    source: str  # a path that ends in .py, or an entry point's name
    cwd: str | None = None
    digest: str
    title: Annotated[str, msgspec.Meta(max_length=100)] = ""
    fewest_seats: _Seats
    most_seats: _Seats
    simultaneous: bool = False
    may_pass: bool = False
    max_turns: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 0
    lists_moves: bool

    @property
    def seats(self) -> range:
        return range(self.fewest_seats, self.most_seats + 1)

    @property
    def bots(self) -> Mapping[str, type[BuiltinBot]]:
        return {"random": RandomBot} if self.lists_moves else {}

    @property
    def program(self) -> Program | None:
        # With a separator in it, the word is taken for a file, and not looked for on PATH.
        return (
            Program((os.path.join(".", self.source),), self.cwd) if _is_file(self.source) else None
        )

    def with_program(self, program: Program) -> Self:
        return replace(self, source=os.path.normpath(program.command[0]), cwd=program.cwd)

    @classmethod
    def named(cls, text: str) -> Self | None:
        text = text.strip()
        source = os.path.normpath(text) if _is_file(text) else text.lower()
        code = _load(source, None, "")
        return cls._declared(source, code) if code else None

    @classmethod
    def _declared(cls, source: str, code: "GameCode") -> Self:
        from bomber.games.external.python.code import declarations

        try:
            return msgspec.convert(
                {"source": source, "digest": code.digest, **declarations(code)}, cls
            )
        except msgspec.ValidationError as error:
            problem, _, where = str(error).partition(" - at `$.")
            raise InputError(
                f"{code.file}: {code.rules.__name__}.{where[:-1]}: {problem}"
            ) from None

    def check(self, seats: int, seed: int) -> None:
        self._code()

    def referee(self, seats: int, seed: int) -> "PythonReferee":
        from bomber.games.external.python.referee import PythonReferee

        return PythonReferee(self, self._code(), seats, seed)

    def transcript(self, header: "Header") -> "Replayer":
        from bomber.games.external.python.transcript import PythonTranscript

        return PythonTranscript(header)

    def playing(self) -> "Playing":
        from bomber.games.external.person import ViewPlaying

        return ViewPlaying(self)

    @classmethod
    def starters(cls) -> "Starters":
        from bomber.games.external.python.starters import GameStarters

        return GameStarters()

    def _code(self) -> "GameCode":
        if not (code := _load(self.source, self.cwd, self.digest)):
            raise InputError(f"the game {self.source} is not installed here")
        if code.digest != self.digest:
            raise InputError(f"{self.source}: the game has changed since the run began")
        return code


def _is_file(source: str) -> bool:
    return source.lower().endswith(".py")


def _load(source: str, cwd: str | None, digest: str) -> "GameCode | None":
    from bomber.games.external.python.code import load_file, load_installed

    return load_file(source, cwd, digest) if _is_file(source) else load_installed(source)
