"""`engine:COMMAND`, and the first line of a dispatch config."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Literal, Self

import msgspec
from msgspec.structs import replace

from bomber.errors import EngineError
from bomber.games.external.own_options import OPTION, Values, engine_options
from bomber.games.external.program_game import ENGINE_MS, WIDE_SEEDS, ProgramGame
from bomber.match.dialect import OTHER_LABEL, PUBLISHED_LABEL, Dialect, Proof
from bomber.match.game import Locate, RefereeMaker, T
from bomber.match.options import Option, Settings

if TYPE_CHECKING:
    from bomber.games.external.engine.named_labels import NamedLabels
    from bomber.match.referee import Referee
    from bomber.match.spec import BotSpec


class FirstActionError(EngineError):
    """The engine failed in answer to the first action, so it may want the other label."""


class OtherDialectError(Exception):
    """The game's dialect has changed, so the game must start again."""


class EngineGame(ProgramGame, frozen=True, dict=True, tag="engine"):
    engine_ms: int = 60_000  # the wait for each of the engine's frames
    action_label: Literal["auto", "action", "actions"] = "auto"
    numbered_turns: bool = False
    simultaneous: bool = False
    wide_seeds: bool = False
    option: Values = msgspec.field(default=(), name="options")

    title: ClassVar[str] = "Engine game"
    label: ClassVar[str] = "an engine's game"
    seats: ClassVar[range] = range(1, 1 << 16)
    parts: ClassVar[Mapping[str, str]] = {
        "transcript": "bomber.games.external.engine.transcript:EngineTranscript",
        "playing": "bomber.games.external.person:ViewPlaying",
        "client": "bomber.games.external.client:ViewClient",
        "starters": "bomber.games.external.starters:EngineStarters",
        "introduction": "bomber.games.external.introductions:engine_game",
    }
    options = (
        OPTION,
        ENGINE_MS,
        WIDE_SEEDS,
        Option("action_label", ("auto", "action", "actions"), "As for dispatch."),
        Option("numbered_turns", bool, "As for dispatch."),
        Option(
            "simultaneous", bool, "The engine hands out turns together, so bots need more cores."
        ),
    )

    @cached_property
    def dialect(self) -> Dialect:
        """It lasts as long as this object, and is never stored."""
        if self.action_label == "auto":
            return Dialect()
        return Dialect(proof=Proof.HEARD)  # the flag's label is used, and nothing is said of it

    @cached_property
    def named_labels(self) -> "NamedLabels":
        from bomber.games.external.engine.named_labels import named_labels

        return named_labels(self.program)

    def configured(
        self, settings: Settings, bots: Sequence["BotSpec"], seats: int, locate: Locate
    ) -> Self:
        with locate("option"):
            option = engine_options(self.option, settings.get("option", {}))
        return replace(self, **{**settings, "option": option})

    def takes_wide_seeds(self, seats: int) -> bool:
        from bomber.games.external.seed_trials import follows_wide_seeds

        return self.wide_seeds or follows_wide_seeds(self, self.engine_ms, seats)

    def referee(self, seats: int, seed: int) -> "Referee":
        from bomber.games.external.engine.referee import EngineReferee

        return EngineReferee(self, seats, seed)

    def attempt(self, play: Callable[[RefereeMaker], T], log: Callable[[str], None] | None) -> T:
        """Play in the dialect as it is known, and again whenever a game shows it to be wrong."""
        dialect, refusal = self.dialect, None
        known = set(dialect.notes()) if log else set()

        def say_news() -> None:
            for note in dialect.notes():
                if log and note not in known:
                    known.add(note)
                    log(note)

        def make_referee(seats: int, seed: int) -> "Referee":
            from bomber.games.external.engine.referee import EngineReferee

            return EngineReferee(self, seats, seed, say_news)

        if not dialect.proof:
            dialect.label = self.named_labels.likeliest
            if label := self.named_labels.only:
                dialect.label, dialect.proof = label, Proof.HEARD
                say_news()
        while True:
            try:
                return play(make_referee)
            except OtherDialectError:
                say_news()
            except FirstActionError as error:
                dialect.proof = Proof.NONE
                if dialect.label == PUBLISHED_LABEL:
                    dialect.label, refusal = OTHER_LABEL, error
                    continue
                dialect.label = PUBLISHED_LABEL
                if refusal:
                    raise EngineError(
                        "the engine failed at its first action under both labels"
                        " (see --action-label)\n"
                        f"after `action 1 1`, {refusal}\nafter `actions 1 1`, {error}"
                    ) from None
