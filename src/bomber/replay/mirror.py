"""Follows the game inside one of our engines, from the actions that the engine is sent."""

from collections.abc import Mapping

from bomber._core import NO_ACTION
from bomber.match.referee import IllegalActionError
from bomber.match.stdio_engine import Hosted
from bomber.replay.records import Turn


class Mirror:
    """Plays a copy of an engine's game. The engine asks every seat, even one that does not act."""

    def __init__(self, hosted: Hosted) -> None:
        self._referee, self._max_turns = hosted.referee, hosted.max_turns
        self.faults: Mapping[int, str] = {}  # why the game was lost, by seat from 0
        self._actions: list[str | None] = []
        self._think_us: list[int] = []

    @property
    def turns(self) -> int:
        """Of the game itself. The engine's turn is a round of all seats."""
        return self._referee.turn

    def follow(self, answer: Turn) -> Turn | None:
        """Takes one seat's record. Gives a turn of the game itself, if this completes one."""
        referee = self._referee
        seats = [seat + 1 for seat in referee.acting]
        still_to_answer = seats[len(self._actions) :]
        is_due = still_to_answer[:1] == list(answer.seats)
        if not is_due or 0 < self._max_turns <= referee.turn:
            return None
        action = answer.actions[0] and answer.actions[0].strip()
        self._actions.append(None if action == NO_ACTION else action)
        self._think_us += answer.think_us
        if len(self._actions) < len(seats):
            return None
        try:
            referee.play(self._actions)
        except IllegalActionError as error:
            self.faults = error.faults
        turn = Turn(referee.turn, seats, self._actions, self._think_us, referee.record())
        self._actions, self._think_us = [], []
        return turn
