"""What the games whose referee is a program share."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Self

import msgspec
from msgspec.structs import replace

from bomber.match.game import Change, Game, Locate
from bomber.match.options import COUNTS, Option, Settings
from bomber.system.programs import Program, check_command, split_command

if TYPE_CHECKING:
    from bomber.match.spec import BotSpec
    from bomber.system.sandbox.settings import Sandbox

ENGINE_MS = Option(
    "engine_ms",
    COUNTS,
    "The wait for each turn of a game program, or each call into a Python or OpenSpiel game."
    " 0 is no limit.  [default: 60000]",
    "N",
)
WIDE_SEEDS = Option("wide_seeds", bool, "The game's program takes a secret seed of 63 bits.")


def seed_variables(seed: int) -> dict[str, str]:
    """The variables that tell a referee's program its seed. A bot never gets them."""
    return {"BOMBER_SEED": str(seed)}


def with_own_variables(variables: Mapping[str, str]) -> dict[str, str]:
    """For a confined copy, which would else get few of the user's."""
    return {name: value for name, value in os.environ.items() if name != "TMPDIR"} | {**variables}


class ProgramGame(Game, msgspec.Struct, frozen=True, tag_field="name"):
    """A game whose referee is a program. A user names it by its tag, a colon and its command."""

    command: tuple[str, ...]
    cwd: str | None = None

    @property
    def program(self) -> Program:
        return Program(self.command, self.cwd)

    def with_program(self, program: Program) -> Self:
        return replace(self, command=program.command, cwd=program.cwd)

    def change_from(self, earlier: Game) -> Change:
        if self == earlier:
            return "none"
        if type(earlier) is not type(self):
            return "other"
        limits = {
            name: getattr(self, name) for name in self.__struct_fields__ if name.endswith("_ms")
        }
        return "revised" if replace(earlier, **limits) == self else "other"

    @classmethod
    def named(cls, text: str, settings: Settings) -> Self | None:
        kind, colon, command = text.partition(":")
        if not colon or kind.strip().lower() != cls.__struct_config__.tag:
            return None
        game = cls(split_command(command))
        check_command(game.command, None)
        return game

    def configured(
        self, settings: Settings, bots: Sequence["BotSpec"], seats: int, locate: Locate
    ) -> Self:
        return replace(self, **settings)

    def confinement(self, *writable: str) -> "Sandbox | None":
        """Only a copy that is on trial has any."""
        return None

    @property
    def takes_seed_in_command(self) -> bool:
        return any("{seed}" in word for word in self.command)

    def seeded_command(self, seed: int) -> list[str]:
        return [word.replace("{seed}", str(seed)) for word in self.command]
