"""Those who follow a game while it is played: a replay's writer, or a live page."""

from collections.abc import Sequence

from bomber.match.referee import Referee
from bomber.match.result import Result
from bomber.match.seat import Seat
from bomber.match.spec import MatchSpec


class Audience:
    sets_pace = False  # whether the loop asks it `ready_at`

    def on_start(self, spec: MatchSpec, referee: Referee) -> None:
        """The game is about to begin. After `close` it may begin again, with another referee."""

    def on_turn(
        self, turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
    ) -> None:
        """Turn number `turn` has been played, in which `seats` gave `actions`."""

    def on_note(self, seat: int, line: str) -> None:
        """The journal has a new line about `seat`, which counts from 1. 0 is the game itself."""

    def on_statement(self, label: str, body: str) -> None:
        """What a referee's program has said between two turns."""

    def on_end(self, result: Result) -> None:
        """The game has its result. This is not called for a game that fails."""

    def ready_at(self) -> float:
        """The next turn does not begin before this time, so that each can be seen."""
        return 0.0

    def close(self) -> None:
        """The game is over, however it went."""
