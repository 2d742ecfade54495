"""Turns a user's words for a game, from a command line or a file, into its set-up."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Literal, Protocol

import msgspec

from bomber.errors import InputError
from bomber.games.bomberman.choices import bomberman_setup
from bomber.games.u3t.referee import MAX_OPENING_PLIES, U3tGame
from bomber.match.spec import BotSpec, EngineGame, Setup
from bomber.runner.seating import make_referee
from bomber.system.programs import check_command, split_command

OPENING_PLIES = 4
BOMBERMAN_TURNS = 3000

Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]

_SETTINGS = {
    "bomberman": ("rules", "map", "size"),
    "u3t": ("rules", "opening_plies"),
    "engine": ("engine_ms", "action_label", "numbered_turns"),
}


class Blame(Protocol):
    """Gives an InputError raised inside it the place of the setting `key`."""

    def __call__(self, key: str, /) -> AbstractContextManager[None]: ...


class GameChoice(msgspec.Struct, frozen=True, kw_only=True):
    """None is a setting that the user left alone."""

    game: str
    max_turns: Count | None = None
    rules: str | None = None
    map: str | None = None
    size: str | None = None
    opening_plies: Annotated[int, msgspec.Meta(ge=0, le=MAX_OPENING_PLIES)] | None = None
    engine_ms: Count | None = None
    action_label: Literal["auto", "action", "actions"] | None = None
    numbered_turns: bool | None = None

    def resolve(self, bots: Sequence[BotSpec], seats: int, blame: Blame) -> tuple[Setup, int]:
        """The set-up, and the limit on turns."""
        kind, colon, command = self.game.partition(":")
        kind = kind.strip().lower()
        if kind not in _SETTINGS or bool(colon) != (kind == "engine"):
            with blame("game"):
                raise InputError(f"{self.game!r} is not bomberman, u3t or engine:COMMAND")
        settings = {key: getattr(self, key) for keys in _SETTINGS.values() for key in keys}
        given = {key: value for key, value in settings.items() if value is not None}
        for key in given:
            if key not in _SETTINGS[kind]:
                with blame(key):
                    raise InputError(f"not a setting of {kind} games")
        if kind == "engine":
            with blame("game"):
                engine = EngineGame(split_command(command), **given)
                check_command(engine.command, None)
            return engine, self.max_turns or 0
        if kind == "u3t":
            with blame("rules"):
                return self._u3t(bots), self.max_turns or 0
        setup = self._bomberman(seats, blame)
        return setup, BOMBERMAN_TURNS if self.max_turns is None else self.max_turns

    def _u3t(self, bots: Sequence[BotSpec]) -> Setup:
        plies = self.opening_plies
        if plies is None:
            # CodinGame's turns show only the last move, so they cannot tell an opening.
            plies = 0 if any(bot.protocol == "codingame" for bot in bots) else OPENING_PLIES
        return u3t_setup(self.rules, plies)

    def _bomberman(self, seats: int, blame: Blame) -> Setup:
        seats = min(max(seats, 2), 4)  # another count is no fault of these settings
        with blame("rules"):
            ruled = bomberman_setup(self.rules, None, None, seats)
        with blame("map" if self.map else "size" if self.size else "rules"):
            path = Path(self.map) if self.map else None
            setup = bomberman_setup(None, path, self.size, seats, ruled)
            make_referee(setup, seats, 0)  # refuses a board that cannot be played on
        return setup


def u3t_setup(rules: str | None, opening_plies: int = 0) -> U3tGame:
    match (rules or "standard").strip().lower():
        case "standard":
            return U3tGame("standard", opening_plies)
        case "codingame":
            return U3tGame("codingame", opening_plies)
    raise InputError(f"the rules of u3t are standard or codingame, not {rules!r}")
