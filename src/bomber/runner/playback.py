"""Plays a replay again through the referee that made it, and checks it on the way."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bomber.errors import BomberError, InputError
from bomber.games.external.verdict import Verdict
from bomber.match.referee import IllegalActionError, Outcome, Referee
from bomber.match.result import Result
from bomber.match.spec import EngineGame
from bomber.replay.reader import read_records
from bomber.replay.records import End, Event, Turn
from bomber.runner.seating import make_referee


class MismatchError(BomberError):
    """The replay says something that its own moves do not lead to."""


class Playback:
    """Iterating gives each record once it is checked, with `referee` in the state after it.

    An engine's game has no referee here: its commands are never run from a file. Only the order
    of its frames and the winner that they name are checked.
    """

    def __init__(self, path: Path) -> None:
        self.header, self._events = read_records(path)
        self.referee: Referee | None = None
        self.turns = 0
        self.result: Result | None = None  # stays None if the replay is cut off
        self._path = path
        self._seats = len(self.header.players)
        self._verdict = Verdict(self._seats)
        self._frames = 0
        if not isinstance(self.header.game, EngineGame):
            try:
                self.referee = make_referee(self.header.game, self._seats, self.header.seed)
            except InputError as error:
                raise InputError(f"{path}:1: {error}") from None

    def __iter__(self) -> Iterator[Event]:
        for line, event in self._events:
            difference = None
            if self.result:
                difference = "a line follows the result"
            elif isinstance(event, Turn):
                why = self._play(event, self.referee) if self.referee else self._hear(event)
                difference = why and f"turn {self.turns} differs: {why}"
            elif isinstance(event, End):
                why = self._check_end(event.result)
                difference = why and f"the result differs: {why}"
                self.result = event.result
            if difference:
                raise MismatchError(f"{self._path}:{line}: {difference}")
            yield event

    def _check_order(self, turn: Turn, seats: list[int]) -> str | None:
        if turn.turn != self.turns:
            return f"the replay has turn {turn.turn} in its place"
        if list(turn.seats) != seats:
            return f"seats {seats} are to act, not {list(turn.seats)}"
        if not len(turn.actions) == len(turn.think_us) == len(seats):
            return "it does not have one action and one time for each seat"
        return None

    def _play(self, turn: Turn, referee: Referee) -> str | None:
        self.turns += 1
        if not referee.acting:
            return "the game was over before it"
        if why := self._check_order(turn, [seat + 1 for seat in referee.acting]):
            return why
        with suppress(IllegalActionError):
            referee.play(turn.actions)
        if referee.record() != turn.state:
            return f"its actions lead to state {referee.record()}, not {turn.state!r:.40}"
        return None

    def _hear(self, turn: Turn) -> str | None:
        before, index = divmod(self._frames, self._seats)
        self._frames += 1
        self.turns = before + 1
        self._verdict.hear(index + 1, str(turn.state).encode())
        if (winner := self._verdict.told.get(index + 1, 0)) > self._seats:
            return f"it names WINNER {winner} in a game of {self._seats} seats"
        return self._check_order(turn, [index + 1])

    def _check_end(self, result: Result) -> str | None:
        seated = [(player.seat, player.name) for player in result.players]
        if seated != list(enumerate(self.header.players, 1)):
            return "its players are not those of the header"
        if result.seed != self.header.seed:
            return "its seed is not that of the header"
        if self.referee and result.turns != self.referee.turn:
            return f"the game has {self.referee.turn} turns, not {result.turns}"
        if not 0 <= result.turns <= self.turns:
            return f"the replay has {self.turns} turns, not {result.turns}"
        outcome = self.referee.outcome() if self.referee else self._verdict.outcome("max_turns")
        was_cut = outcome.reason == "max_turns" and result.reason != "interrupted"
        if was_cut and result.turns != self.header.max_turns:
            return f"the game is not over after {result.turns} turns"
        if self.header.forfeits:
            outcome = outcome.forfeited([p.status != "ok" and not p.moves for p in result.players])
        return _compare(outcome, result)


def _compare(outcome: Outcome, result: Result) -> str | None:
    ranks = tuple(player.rank for player in result.players)
    if result.winner != outcome.winner:
        return f"the winner is {outcome.winner or 'nobody'}, not {result.winner or 'nobody'}"
    if ranks != outcome.ranks:
        return f"the ranks are {list(outcome.ranks)}, not {list(ranks)}"
    if result.reason not in (outcome.reason, "interrupted"):
        return f"the reason is {outcome.reason!r}, not {result.reason!r:.40}"
    return None
