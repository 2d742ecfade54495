"""What the run loop asks of a schedule."""

from collections.abc import Generator
from typing import Protocol

from bomber.contest.plan import Fixture, GameRecord, Plan


class Schedule(Protocol):
    @property
    def is_decided(self) -> bool:
        """Whether the games that are still in play are of no more use."""

    def plans(self) -> Generator[Plan, None, None]:
        """A plan for each stretch of games in which the entrants and the limits stay the same."""

    def next_fixture(self) -> Fixture | None:
        """None if there is none for now. With no game in play, that ends the stretch."""

    def learn(self, game: GameRecord) -> None:
        """Take a game that has ended and is stored. The schedule has it scored, now or later."""
