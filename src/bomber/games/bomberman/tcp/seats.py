"""A Bomberman client on a TCP connection."""

from abc import abstractmethod
from collections import deque
from collections.abc import Callable
from time import perf_counter

from bomber._core import Bomberman, BombermanUpdates
from bomber.games.bomberman.tcp.connection import LINES_AHEAD, Connection
from bomber.games.bomberman.tcp.late_lines import LateLines
from bomber.games.bomberman.tcp.wire import move_parser
from bomber.match.referee import Outcome
from bomber.match.result import Status
from bomber.match.seat import Seat
from bomber.match.seats.seating import Seating


def last_message(seat: int, outcome: Outcome) -> str:
    if outcome.ranks[seat] > 1:
        return "defeat"
    return "draw" if outcome.drawn else "victory"


class TcpSeat(Seat):
    """A seat that sends its client the updates. A subclass says which turn each line is for."""

    spectates = True
    holds_table = False  # whether a lockstep game waits for it to read, even when it is dead

    def __init__(self, seating: Seating, encoder: BombermanUpdates) -> None:
        super().__init__(seating.context, seating.place, seating.bot.name)
        self.connection: Connection | None = None
        self.started = False
        self.on_presence: Callable[[], None] = lambda: None  # its client has come or gone
        self._game: Bomberman = seating.referee.state()
        self._encoder = encoder
        self._parse_move = move_parser(self._game.rules)
        self._lines: deque[str | None] = deque()
        self._turn_shown = -1

    def attach(self, connection: Connection) -> None:
        """Seat a client, or one that has come back, and show it the game at once."""
        self.detach()
        self.connection, connection.peer = connection, self
        self.status, self.fault = "ok", None
        self.show()

    def detach(self) -> None:
        if self.connection:
            self.connection.hang_up()
        self.connection = None
        self._lines.clear()
        self.on_presence()

    def show(self, message: str | None = None) -> None:
        if self.connection:
            self._turn_shown = self._game.turn
            self.connection.send(self._encoder.encode(self.index, message))

    def spectate(self) -> None:
        self.show_once()

    def show_once(self) -> None:
        if self._turn_shown != self._game.turn:
            self.show()

    def finish(self, outcome: Outcome) -> None:
        self.show(last_message(self.index, outcome))
        self.detach()

    def close(self) -> None:
        super().close()
        self.detach()

    @abstractmethod
    def on_lines(self, lines: list[bytes]) -> None: ...

    @abstractmethod
    def on_progress(self) -> None: ...

    def on_drop(self, status: Status, why: str) -> None:
        self.detach()
        if not self.started:
            self.log.remark(f"{why}; the seat is free")
        elif self._game.alive(self.index):
            self.fail(status, why)
        else:
            self.proceed()  # many clients hang up when they die, which is no fault


class RealTimeSeat(TcpSeat):
    """A seat that no turn waits for: each takes the oldest move in the seat's buffer."""

    move_buffer = 1

    def attach(self, connection: Connection) -> None:
        connection.sheds_floods = True
        super().attach(connection)

    def ask(self) -> None:
        self.asked_at = perf_counter()
        self.show_once()

    def collect(self) -> str | None:
        if self._lines and not self.action:
            self.account(self._lines.popleft(), 0.0)
        return super().collect()

    def on_lines(self, lines: list[bytes]) -> None:
        if not self.started:
            return
        for move in filter(None, map(self._parse_move, lines)):
            if not self.action and not self._lines:
                self.account(move, perf_counter() - self.asked_at)
            elif len(self._lines) + bool(self.action) < self.move_buffer:
                self._lines.append(move)

    def on_progress(self) -> None:
        if self.connection and self.connection.input_ended and not self.started:
            self.show()  # a write fails if it has left, but not if it only stopped sending


class LockstepSeat(TcpSeat):
    """A seat whose n-th line answers its n-th update. Each turn waits for that line."""

    _keeps_up = True  # until it is dead and misses a deadline to read an update

    def __init__(self, seating: Seating, encoder: BombermanUpdates) -> None:
        super().__init__(seating, encoder)
        self._late = LateLines()

    def attach(self, connection: Connection) -> None:
        super().attach(connection)
        # A client that comes back after its move of this turn still answers the update it gets.
        self._late.owed = 1 if self.started and not self.waiting else 0

    def ask(self) -> None:
        self._late.dropped = []
        self.start_clock()
        self.show_once()
        if self._lines or (self.connection and self.connection.input_ended):
            self.on_progress()

    def spectate(self) -> None:
        self.show_once()
        if self.holds_table and self._keeps_up and self.connection and self.connection.sending:
            self.start_clock()

    def expire(self) -> None:
        if not self._game.alive(self.index):
            self._keeps_up = False
            self.proceed()
            return
        if moves := self._late.at_deadline():
            self.answer(moves[0])
            return
        self._drop_late_lines()
        super().expire()

    def on_lines(self, lines: list[bytes]) -> None:
        assert self.connection
        if (
            len(lines) == 1
            and self.waiting
            and not (self._lines or self._late.owed or self.connection.sending)
        ):
            self.answer(self._parse_move(lines[0]))
            return
        self._lines += map(self._parse_move, lines)
        if len(self._lines) > LINES_AHEAD:
            self.connection.pause()
        if self._late.owed:
            self._drop_late_lines()
        self.on_progress()

    def _drop_late_lines(self) -> None:
        assert self.connection
        # An update that was never sent gets no answer.
        self._late.owed = max(0, self._late.owed - self.connection.skipped)
        self.connection.skipped = 0
        while self._late.owed and self._lines:
            self._late.drop(self._lines.popleft())
        if not self._lines:
            self.connection.resume()

    def on_progress(self) -> None:
        connection = self.connection
        if not connection:
            return
        # A script that pipes in all its lines and shuts its side still wants its game.
        if not self.started and connection.input_ended and len(self._lines) <= 1:
            self.on_drop("disconnected", "closed its connection")
        # Lines sent ahead wait for their updates to go out, or those would be dropped.
        if not self.waiting or connection.sending:
            return
        if not self._game.alive(self.index):
            self.proceed()
        elif self._lines:
            self.answer(self._lines.popleft())
            if not self._lines:
                connection.resume()
        elif connection.input_ended:
            self.proceed()
