"""The class that a user's game derives from."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar


class GameState(ABC):
    """One game in progress. Seats count from 0.

    Each game makes a new one, as `YourGame(seats, random)`. docs/game-author.md is the manual.
    """

    seats: int | range = 2  # how many bots it takes
    title: ClassVar[str] = ""  # its name in the viewer; the class's name if empty
    simultaneous: ClassVar[bool] = False  # whether `acting` may name several seats
    may_pass: ClassVar[bool] = False  # whether a seat may give no action, which is then None
    max_turns: ClassVar[int] = 10_000  # a longer game is a draw if you set this, and else fails
    ranked_by: ClassVar[str] = "wins"  # or "score": what a contest ranks and tests by
    score_range: ClassVar[tuple[float, float] | None] = None  # the worst score, and the best
    has_teams: ClassVar[bool | None] = None  # whether seats play together
    has_secrets: ClassVar[bool] = True  # False if every seat sees all of it, so `search` may too
    options: Any = None  # a dict of defaults, such as {"size": 8}; `self.options` has the user's

    def __init__(self, seats: int, random: random.Random) -> None:  # noqa: B027
        """Set the game up. Take all chance from `random`, so that a seed gives one game."""

    @abstractmethod
    def acting(self) -> Iterable[int]:
        """The seats that must act now; none once the game is over."""

    @abstractmethod
    def view(self, seat: int) -> str:
        """All that `seat` may know, as lines of text."""

    @abstractmethod
    def play(self, actions: dict[int, Any]) -> None:
        """Play a turn. Each acting seat has one of its `legal_moves`, or else its bot's text."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """A number for each seat once the game is over. Higher is better."""

    def legal_moves(self, seat: int) -> Iterable[Any]:
        """Optional: the moves of an acting seat. The `str` of each must be one word."""
        raise NotImplementedError

    def why_illegal(self, seat: int, action: str) -> str | None:
        """Optional, without `legal_moves`: why `play` must not get this text, or else None."""
        return None

    def facts(self) -> Mapping[str, float | str]:
        """Optional: numbers or labels of this game, such as its map. It is called at the end."""
        return {}

    def settings(self) -> str:
        """Optional: lines that each bot is sent once, before its first turn."""
        return ""

    def scene(self, seat: int | None) -> str:
        """Optional: a picture for spectators, or of what a person in `seat` may see."""
        return ""

    def disqualify(self, seat: int, why: str) -> None:
        """Call this in `play` for an action that breaks the rules. The seat is ranked last."""
        vars(self).setdefault(DISQUALIFIED, []).append((seat, why))


DISQUALIFIED = "_bomber_disqualified"  # the attribute in which the referee finds them
