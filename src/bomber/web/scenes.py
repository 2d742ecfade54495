"""How a game tells the page what to draw."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

CHUNK_TURNS = 32  # the page fetches this many turns at a time


class Sight(NamedTuple):
    """Who is looking."""

    seat: int | None  # a person who plays in this seat, counted from 0
    guarded: bool  # a spectator, who could help a player
    over: bool  # whether the game has ended


class Death(NamedTuple):
    seat: int  # from 0
    killers: Sequence[int]  # none if the board itself did it


class Scenes(ABC):
    rules: object = None  # what the page needs besides each turn's scene
    lists_moves = False  # whether the page gets every turn's first action at once
    # How many of the latest turns' actions the other seats cannot know. With None they never
    # learn them, nor who killed whom.
    secret_turns: int | None = 0
    has_secrets = False  # whether spectators are kept from anything
    # In a game that has an engine: gives its score and best move for one of `states`.
    evaluate: Callable[[Any], object] | None = None

    @abstractmethod
    def note_turn(self) -> list[Death]:
        """Take in the turn that the replayer has just followed, and return who died in it."""

    @abstractmethod
    def states(
        self, first: int, actions: Sequence[Sequence[str | None]], sight: Sight
    ) -> Iterator[Any]:
        """The states from turn `first` on, as far as they may be seen.

        `actions` are those of each turn from the start of its chunk to the last that is wanted.
        """

    @abstractmethod
    def draw(self, states: Iterator[Any], sight: Sight) -> Iterator[object]:
        """A scene for each state; None shows nothing."""
