"""Follows a replay from its start, and checks it on the way."""

from collections.abc import Iterator
from pathlib import Path

from bomber.errors import BomberError, InputError
from bomber.match.blame import with_faults_last, with_forfeits
from bomber.match.referee import Outcome
from bomber.match.result import Result
from bomber.replay.reader import read_records
from bomber.replay.records import End, Event, Statement, Turn
from bomber.replay.replayer import make_replayer


class MismatchError(BomberError):
    """The replay says something that its own moves do not lead to."""


class Playback:
    """Iterating gives each record once it is checked, with `replayer` in the state after it."""

    def __init__(self, path: Path) -> None:
        self.header, self._events = read_records(path)
        self.turns = 0  # that have begun
        self.result: Result | None = None  # stays None if the replay is cut off
        self._path = path
        try:
            self.replayer = make_replayer(self.header)
        except InputError as error:
            raise InputError(f"{path}:1: {error}") from None

    def __iter__(self) -> Iterator[Event]:
        for line, event in self._events:
            if self.result:
                raise MismatchError(f"{self._path}:{line}: a line follows the result")
            try:
                if isinstance(event, Turn):
                    self._follow(event)
                elif isinstance(event, Statement):
                    self.replayer.hear(event)
                    self.replayer.confirm(event)
                elif isinstance(event, End):
                    self._check_end(event.result)
                    self.result = event.result
            except ValueError as error:
                part = "the result" if isinstance(event, End) else f"turn {self.turns}"
                raise MismatchError(f"{self._path}:{line}: {part} differs: {error}") from None
            yield event

    def _follow(self, turn: Turn) -> None:
        replayer = self.replayer
        self.turns = min(max(turn.turn, replayer.turn, 1), replayer.turn + 1)
        replayer.check_order(turn)
        if not len(turn.actions) == len(turn.think_us) == len(turn.seats):
            raise ValueError("it does not have one action and one time for each seat")
        if turn.scores and len(turn.scores) != len(turn.seats):
            raise ValueError("it does not have one score for each seat")
        replayer.follow(turn)
        replayer.compare(turn)

    def _check_end(self, result: Result) -> None:
        seated = [(player.seat, player.name) for player in result.players]
        if seated != list(enumerate(self.header.players, 1)):
            raise ValueError("its players are not those of the header")
        if result.seed != self.header.seed:
            raise ValueError("its seed is not that of the header")
        self.replayer.check_length(result.turns)
        outcome = self.replayer.outcome()
        was_cut = outcome.reason == "max_turns" and result.reason != "interrupted"
        if was_cut and result.turns != self.header.max_turns:
            raise ValueError(f"the game is not over after {result.turns} turns")
        if self.header.faults_last:
            outcome = with_faults_last(outcome, result.players)
        # In an older replay without `forfeits`, a bot that forfeited may be the winner.
        elif self.header.forfeits or result.reason == "forfeit":
            outcome = with_forfeits(outcome, result.players, self.header.forfeits)
        _compare(outcome, result)


def _compare(outcome: Outcome, result: Result) -> None:
    ranks = tuple(player.rank for player in result.players)
    if result.winner != outcome.winner:
        raise ValueError(
            f"the winner is {outcome.winner or 'nobody'}, not {result.winner or 'nobody'}"
        )
    if ranks != outcome.ranks:
        raise ValueError(f"the ranks are {list(outcome.ranks)}, not {list(ranks)}")
    scores = [player.score for player in result.players]
    if scores != list(outcome.scores or [None] * len(scores)):
        raise ValueError(f"the scores are {outcome.scores or 'none'}, not {scores}")
    if result.reason not in (outcome.reason, "interrupted"):
        raise ValueError(f"the reason is {outcome.reason!r}, not {result.reason!r:.40}")
