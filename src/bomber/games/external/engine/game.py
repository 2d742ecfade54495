"""`engine:COMMAND`, and the first line of a dispatch config."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Literal

from bomber.errors import EngineError
from bomber.games.external.program_game import ENGINE_MS, WIDE_SEEDS, ProgramGame
from bomber.match.game import RefereeMaker, T
from bomber.match.options import Option

if TYPE_CHECKING:
    from bomber.match.referee import Referee

_RETRY = (
    "the engine does not take `action T P`, so the game starts again with `actions T P`;"
    " --action-label actions skips this try"
)


class FirstActionError(EngineError):
    """The engine failed in answer to the first action, so it may want the other label."""

    def __str__(self) -> str:
        return f"{self.args[0]}\nif it wants `actions T P`, add --action-label actions"


class EngineGame(ProgramGame, frozen=True, tag="engine"):
    engine_ms: int = 60_000  # the wait for each of the engine's frames
    action_label: Literal["auto", "action", "actions"] = "auto"
    numbered_turns: bool = False
    simultaneous: bool = False
    wide_seeds: bool = False

    title: ClassVar[str] = "Engine game"
    label: ClassVar[str] = "an engine's game"
    seats: ClassVar[range] = range(1, 1 << 16)
    parts: ClassVar[Mapping[str, str]] = {
        "transcript": "bomber.games.external.engine.transcript:EngineTranscript",
        "playing": "bomber.games.external.person:ViewPlaying",
        "starters": "bomber.games.external.starters:EngineStarters",
    }
    options = (
        ENGINE_MS,
        WIDE_SEEDS,
        Option("action_label", ("auto", "action", "actions"), "As for dispatch."),
        Option("numbered_turns", bool, "As for dispatch."),
        Option(
            "simultaneous", bool, "The engine hands out turns together, so bots need more cores."
        ),
    )

    def takes_wide_seeds(self, seats: int) -> bool:
        from bomber.games.external.seed_trials import follows_wide_seeds

        return self.wide_seeds or follows_wide_seeds(self, self.engine_ms, seats)

    def referee(self, seats: int, seed: int, auto_label: str = "action") -> "Referee":
        from bomber.games.external.engine.referee import EngineReferee

        return EngineReferee(self, seats, seed, auto_label)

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
                    f"after `action 1 1`, {first.args[0]}\nafter `actions 1 1`, {second.args[0]}"
                ) from None
