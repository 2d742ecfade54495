"""What the match loop needs from a game, whether it is built in or an engine process."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from bomber.match.facts import Facts

# What a replay keeps of a state: a 32-bit digest, or what the seats were shown.
StateRecord = int | str | dict[str, Any]


def ranks_of(places: Sequence[tuple[int, float]]) -> tuple[int, ...]:
    """The lowest place gets rank 1, and equal places share a rank."""
    rank_of: dict[tuple[int, float], int] = {}
    for rank, place in enumerate(sorted(places), 1):
        rank_of.setdefault(place, rank)
    return tuple(rank_of[place] for place in places)


class Outcome(msgspec.Struct, frozen=True):
    ranks: tuple[int, ...]  # one per seat; 1 is the best, and tied seats share a rank
    reason: str
    drawn: bool = False
    scores: tuple[float, ...] | None = None  # one per seat, in a game that gives them

    @property
    def winner(self) -> int | None:
        """The first seat (from 1) with the best rank, or None when the game is drawn."""
        return None if self.drawn else self.ranks.index(1) + 1

    def demoted(self, absent: Sequence[bool], out: Sequence[bool]) -> "Outcome":
        """This outcome with the seats that are `out` behind the others, and the `absent` last."""
        if not any(out):
            return self
        seats = zip(absent, out, self.ranks, strict=True)
        ranks = ranks_of([(2, 0) if gone else (is_out, rank) for gone, is_out, rank in seats])
        has_winner_fallen = ranks[self.ranks.index(1)] > 1 or all(absent)
        drawn = ranks.count(1) > 1 and (self.drawn or has_winner_fallen)
        return Outcome(ranks, self.reason if ranks == self.ranks else "forfeit", drawn, self.scores)


class IllegalActionError(Exception):
    """Actions have put seats out of the game."""

    def __init__(self, faults: Mapping[int, str], for_host: str = "") -> None:
        super().__init__("; ".join(faults.values()))
        self.faults = faults  # why, by seat
        self.for_host = for_host  # what the game's own failure on them was, if it had one


PROVED = "proved"  # the reason of a game that a prover ended, and the label of its statement


class Prover(ABC):
    """Proves what the result of a game in play is, if all sides play their best.

    Releases differ in how soon they find a proof, so a replay states the claim where it was made.
    The claim itself is a fact about the game, which any release can check.
    """

    @abstractmethod
    def find(self) -> str | None:
        """The result in words, if a bounded effort proves it. The same game gives the same."""

    @abstractmethod
    def confirm(self, claim: str) -> None:
        """Prove `claim` afresh. ValueError if it is false, or if far more effort finds no proof."""


class Referee(ABC):
    """Says which seats must act and what each sees. Seats count from 0 here."""

    turn: int = 0  # the turns played so far
    acting: Sequence[int] = ()  # the seats whose actions `play` takes; empty once the game is over
    has_own_settings = False  # whether they come from a user's code, so a replay must keep them
    prover: "Prover | None" = None  # if the game may end before its last turn

    @abstractmethod
    def settings(self) -> bytes:
        """The body of the `settings` frame: whole lines, each with its newline."""

    @abstractmethod
    def view(self, seat: int) -> bytes:
        """The body of the `turn` frame that shows the game to `seat`."""

    @abstractmethod
    def play(self, actions: Sequence[str | None]) -> None:
        """Take one action, or None, for each acting seat.

        A game in which a bad action loses records the loss, then raises IllegalActionError.
        """

    @abstractmethod
    def outcome(self) -> Outcome:
        """How the game ended. A game that still goes on counts as cut off by `max_turns`."""

    @abstractmethod
    def record(self) -> StateRecord:
        """What a replay keeps of the state after a turn."""

    def why_illegal(self, seat: int, action: str | None) -> str | None:
        """Why `play` would put the acting `seat` out for `action`; else None. It changes nothing.

        The bot is told these words when it may answer again.
        """
        return None

    def keep_turns(self) -> None:  # noqa: B027
        """Keep what `take_back` needs. Call it before the first turn."""

    def take_back(self) -> bool:
        """Undo the latest `play`, even one that raised. If it returns False, that turn stands."""
        return False

    def end_as_proved(self, claim: str) -> None:
        """End the game with the result that its `prover` gave. ValueError if that names none."""
        raise NotImplementedError

    def facts(self) -> Facts:
        """What the result keeps about this game, such as its map. It is asked once, at the end.

        A GameError from here costs only the facts.
        """
        return {}

    def first_record(self) -> StateRecord | None:
        """What a replay keeps of the start, if its seed is not enough."""
        return None

    def picture(self, seat: int) -> str:
        """A scene that a person in `seat` may see. See match/pictures.py."""
        return ""

    def close(self) -> None:  # noqa: B027
        """Let go of what it holds, such as a process. It may be called twice."""

    def state(self) -> Any:
        """What built-in bots look at, for the whole game. One that thinks gets its `copy()`."""
        return self
