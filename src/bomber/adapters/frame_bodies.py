"""Where the bodies of a bot's frames come from. Seats of one game may each have another format."""

from dataclasses import dataclass
from typing import Protocol

from bomber._core import Bomberman
from bomber.games.bomberman.frames import sample_settings, sample_turn


class FrameBodies(Protocol):
    """Every referee is one, in its game's full format."""

    def settings(self) -> bytes: ...
    def view(self, seat: int) -> bytes: ...


@dataclass(frozen=True)
class SampleBodies:
    """Bomberman in the sample format."""

    game: Bomberman

    def settings(self) -> bytes:
        return sample_settings(self.game)

    def view(self, seat: int) -> bytes:
        return sample_turn(self.game.view(seat))
