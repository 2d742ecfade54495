"""Follows a game whose referee is a program. Each record is one seat's, and holds what it saw."""

from bomber.replay.records import Header, Turn
from bomber.replay.replayer import Replayer


class SeatBySeatTranscript(Replayer):
    def __init__(self, header: Header) -> None:
        self.is_over = False
        self._seats = len(header.players)
        self._served: set[int] = set()  # in the present turn

    def check_order(self, turn: Turn) -> None:
        if self.is_over:
            raise ValueError("the game was over before it")
        if len(turn.seats) != 1 or not 1 <= turn.seats[0] <= self._seats:
            raise ValueError(f"one seat is to act, not {list(turn.seats)!r:.40}")
        may_join = self.turn and turn.seats[0] not in self._served
        if turn.turn != self.turn + 1 and not (may_join and turn.turn == self.turn):
            raise ValueError(f"the replay has turn {turn.turn} in its place")

    def follow(self, turn: Turn) -> None:
        if turn.turn != self.turn:
            self.turn, self._served = turn.turn, set()
        self._served.update(turn.seats)

    def check_length(self, turns: int) -> None:
        # Turns that only name the winner do not count.
        if not 0 <= turns <= self.turn:
            raise ValueError(f"the replay has {self.turn} turns, not {turns}")

    def views(self) -> list[str]:
        return []

    def shown(self, seat: int, turn: Turn) -> bytes:
        return str(turn.state).encode()
