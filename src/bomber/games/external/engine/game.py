"""`engine:COMMAND`, and the first line of a dispatch config."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import msgspec
from msgspec.structs import replace

from bomber.errors import EngineError
from bomber.match.game import Blame, Game, Option, RefereeMaker, T
from bomber.system.programs import Program, check_command, split_command

if TYPE_CHECKING:
    from bomber.authoring.starters import Starters
    from bomber.match.referee import Referee
    from bomber.match.spec import BotSpec
    from bomber.replay.records import Header
    from bomber.replay.replayer import Replayer

_RETRY = (
    "the engine does not take `action T P`, so the game starts again with `actions T P`;"
    " --action-label actions skips this try"
)


class FirstActionError(EngineError):
    """The engine failed in answer to the first action, so it may want the other label."""


class EngineGame(Game, msgspec.Struct, frozen=True, tag="engine", tag_field="name"):
    command: tuple[str, ...]
    cwd: str | None = None
    engine_ms: int = 60_000  # the wait for each of the engine's frames
    action_label: Literal["auto", "action", "actions"] = "auto"
    numbered_turns: bool = False

    title: ClassVar[str] = "Engine game"
    label: ClassVar[str] = "an engine's game"
    seats: ClassVar[range] = range(1, 1 << 16)
    options = (
        Option("engine_ms", range(2**31), "As for dispatch.", "N"),
        Option("action_label", ("auto", "action", "actions"), "As for dispatch."),
        Option("numbered_turns", bool, "As for dispatch."),
    )

    @property
    def program(self) -> Program:
        return Program(self.command, self.cwd)

    def with_program(self, program: Program) -> Self:
        return replace(self, command=program.command, cwd=program.cwd)

    @classmethod
    def named(cls, text: str) -> Self | None:
        kind, colon, command = text.partition(":")
        if not colon or kind.strip().lower() != "engine":
            return None
        game = cls(split_command(command))
        check_command(game.command, None)
        return game

    def configured(
        self, settings: Mapping[str, Any], bots: Sequence["BotSpec"], seats: int, blame: Blame
    ) -> Self:
        return replace(self, **settings)

    def referee(self, seats: int, seed: int, auto_label: str = "action") -> "Referee":
        from bomber.games.external.engine.referee import EngineReferee

        return EngineReferee(self, seats, auto_label)

    def attempt(self, play: Callable[[RefereeMaker], T], log: Callable[[str], None] | None) -> T:
        """Play with the published action label, and with the other if the engine refuses it."""
        try:
            return play(self.referee)
        except FirstActionError as first:
            if log:
                log(_RETRY)
            try:
                return play(partial(self.referee, auto_label="actions"))
            except FirstActionError as second:
                raise EngineError(
                    "the engine failed at its first action under both labels"
                    " (see --action-label)\n"
                    f"after `action 1 1`, {first}\nafter `actions 1 1`, {second}"
                ) from None

    def transcript(self, header: "Header") -> "Replayer":
        from bomber.games.external.engine.transcript import EngineTranscript

        return EngineTranscript(len(header.players))

    @classmethod
    def starters(cls) -> "Starters":
        from bomber.games.external.engine.starters import EngineStarters

        return EngineStarters()
