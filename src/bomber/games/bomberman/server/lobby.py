"""Fills tables with the clients that arrive, and runs them all on one reactor."""

import os
import socket
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from bomber._core import Timer
from bomber.games.bomberman.server.acceptor import Acceptor
from bomber.games.bomberman.server.pairing import Pairing
from bomber.games.bomberman.server.replays import replay_paths
from bomber.games.bomberman.server.settings import Settings
from bomber.games.bomberman.server.table import ServerTable, TableObserver, entrants_of
from bomber.games.bomberman.tcp.connection import LINES_AHEAD, Connection
from bomber.games.bomberman.tcp.wire import REPLACED
from bomber.match.result import Status
from bomber.match.seats.builtin import SearchPool
from bomber.system.cores import give_way_on_thread
from bomber.system.reactor import Reactor
from bomber.system.signals import STOP_SIGNALS
from bomber.system.sockets import format_address
from bomber.text import printable

if TYPE_CHECKING:
    from bomber.contest.league.live import LiveContest

_SEATING_SECONDS = 0.25  # between tries to seat the clients that wait
_MOST_DESERTED = 64
_MOST_HURRYING = 2
_ALL_BEGUN = "every game has begun (--games)"


def serve(
    settings: Settings,
    listener: socket.socket | None,
    observer: TableObserver,
    contest: "LiveContest | None",
) -> bool:
    """Serve until the games are played, and say whether every replay and result was written.

    A signal ends the games as they stand, and then raises SystemExit.
    """
    with (
        closing(Reactor()) as reactor,
        closing(_Lobby(reactor, settings, observer, contest)) as lobby,
        reactor.on_signals(STOP_SIGNALS, lobby.interrupt),
    ):
        lobby.open(listener)
        reactor.run()
    if lobby.stopped_by:
        raise SystemExit(128 + lobby.stopped_by)
    return not lobby.lost_a_replay and (not contest or contest.has_stored_all)


class _Lobby:
    def __init__(
        self,
        reactor: Reactor,
        settings: Settings,
        observer: TableObserver,
        contest: "LiveContest | None",
    ) -> None:
        self.stopped_by = 0
        self.lost_a_replay = False
        self._reactor = reactor
        self._settings = settings
        self._observer = observer
        # A search that shares the server's core must not delay an update.
        self._pool = SearchPool(reactor, max(1, (os.cpu_count() or 1) - 1), give_way_on_thread)
        self._acceptor: Acceptor | None = None
        self._tables: dict[int, ServerTable] = {}
        self._deserted: list[ServerTable] = []  # with no living client, the oldest first
        self._opened = 0
        self._replay_paths = replay_paths(settings.replay) if settings.replay else iter(())
        self._contest = contest
        self._first_number = contest.first_number if contest else 1
        self._filling: ServerTable | None = None  # the table that has some of its clients
        self._pairing = Pairing(contest.meetings() if contest else {})
        self._waiters: dict[str, _Waiter] = {}  # by name, the oldest first
        self._seating_timer = Timer(reactor, self._seat_waiters)

    def open(self, listener: socket.socket | None) -> None:
        if listener:
            say = self._observer.say
            self._acceptor = Acceptor(
                self._reactor, listener, self._settings, self._seat, say, self._go_on
            )
            say(f"listening on {format_address(listener.getsockname())}")
        if self._first_number > 1:
            self._observer.say(f"resuming the contest with game {self._first_number:,}")
        self._go_on()

    def interrupt(self, signal_number: int) -> None:
        """Tell the clients and keep the results. A second signal does not wait for that."""
        if self.stopped_by:
            self._reactor.stop()
            return
        self.stopped_by = signal_number
        if self._acceptor:
            self._acceptor.shut()
        self._seat_waiters()
        for table in list(self._tables.values()):
            table.interrupt()
        self._go_on()

    def close(self) -> None:
        for table in self._tables.values():
            table.close()
        self._pool.close()

    @property
    def _has_more_games(self) -> bool:
        return not self.stopped_by and not 0 < self._settings.games <= self._opened

    @property
    def _has_free_seats(self) -> bool:
        return self._has_more_games or bool(self._filling and not self.stopped_by)

    def _seat(self, connection: Connection, address: str, name: str | None) -> None:
        if name and (own := next((t for t in self._tables.values() if t.seat_of(name)), None)):
            own.admit(connection, address, name)
        elif not self._has_free_seats:
            raise ValueError(_ALL_BEGUN)
        elif name:
            self._add_waiter(connection, address, name)
        else:
            table = self._filling or self._open_table()
            table.admit(connection, address, None)
            self._filling = None if table.started else table

    def _add_waiter(self, connection: Connection, address: str, name: str) -> None:
        waiters = self._waiters
        if name in waiters:
            waiters[name].connection.send(REPLACED)
        if name in waiters:  # unless that write showed that it had gone
            waiters.pop(name).connection.hang_up()
        waiters[name] = _Waiter(connection, address, partial(waiters.pop, name))
        unseated = chain(waiters, self._filling.teams if self._filling else ())
        self._pairing.on_join(name, unseated, waiters[name].since)
        self._seat_waiters()
        if name in waiters:
            self._observer.say(printable(f"{name} waits for rivals that it has met less"))

    def _seat_waiters(self) -> None:
        now = perf_counter()
        while self._waiters and self._has_free_seats and self._seat_some(now):
            pass
        if not self._has_free_seats and self._acceptor:
            why = "the server is closing" if self.stopped_by else _ALL_BEGUN
            for waiter in [self._waiters.pop(name) for name in list(self._waiters)]:
                self._acceptor.turn_away(waiter.connection, waiter.address, why)
        if self._waiters:
            self._seating_timer.set(now + _SEATING_SECONDS)

    def _seat_some(self, now: float) -> bool:
        """Seat one waiter, or a whole table of them, and say whether that could be done.

        A seat cannot be changed once its map is shown, so only one table fills by degrees.
        """
        table, size = self._filling, self._settings.players.count("tcp")
        since = {name: waiter.since for name, waiter in self._waiters.items()}
        if team := self._pairing.next_for(table.teams if table else (), since, now):
            teams, table = [team], table or self._open_table()
        elif self._has_more_games and (whole := self._pairing.whole_table(size, since, now)):
            teams, table = whole, self._open_table()
        else:
            return False
        for name in teams:
            self._waiters.pop(name).sit(table, name)
        if table.started:
            self._pairing.on_start(table.teams)
        unstarted = (each for each in self._tables.values() if not each.started)
        self._filling = next(unstarted, None)
        return True

    def _open_table(self) -> ServerTable:
        number = self._first_number + self._opened
        self._opened += 1
        if self._contest:
            replay_path: Path | None = self._contest.replay_path(number)
        else:
            replay_path = next(self._replay_paths, None)
        table = self._tables[number] = ServerTable(
            number,
            self._settings,
            replay_path,
            self._reactor,
            self._pool,
            self._observer,
            self._clear,
            self._may_hurry,
        )
        return table

    def _may_hurry(self, table: ServerTable) -> bool:
        """Whether a game that its clients have left may be played out at full speed.

        Only a few may, or clients that join and leave in a loop could fill the server.
        """
        if table not in self._deserted:
            self._deserted.append(table)
            if len(self._deserted) > _MOST_DESERTED:
                table.interrupt()
        return table in self._deserted[:_MOST_HURRYING]

    def _clear(self, table: ServerTable) -> None:
        if table in self._deserted:
            self._deserted.remove(table)
        self.lost_a_replay |= bool(table.replay and table.replay.failed)
        del self._tables[table.number]
        if table is self._filling:
            self._filling = None
        if table.result:
            self._pairing.on_end(table.teams, perf_counter())
            if self._contest:  # first, so that a result that has been printed is never lost
                entrants = entrants_of(table.spec, bool(self._settings.tokens))
                self._contest.keep(table.number, entrants, table.result)
            self._observer.on_result(table, table.result)
        self._go_on()

    def _go_on(self) -> None:
        """With no table left: start the next game of built-in bots, or stop if all are played."""
        if self._tables:
            return
        if self._has_more_games:
            if not self._acceptor:
                self._open_table().start()
            return
        if self._acceptor:
            self._acceptor.shut()
        if not self._acceptor or not self._acceptor.connections:
            self._reactor.stop()


class _Waiter:
    """A named client that has joined, and has no seat yet."""

    def __init__(
        self, connection: Connection, address: str, on_leave: Callable[[], object]
    ) -> None:
        self.connection, self.address = connection, address
        self.since = perf_counter()
        self._on_leave = on_leave
        self._lines: list[bytes] = []  # a lockstep client may send its moves ahead
        connection.peer = self

    def sit(self, table: ServerTable, name: str) -> None:
        connection = self.connection
        connection.resume()
        table.admit(connection, self.address, name)
        if connection.peer and self._lines:
            connection.peer.on_lines(self._lines)
        if connection.peer and connection.input_ended:
            connection.peer.on_progress()

    def on_lines(self, lines: list[bytes]) -> None:
        self._lines += lines
        if len(self._lines) > LINES_AHEAD:
            self.connection.pause()

    def on_progress(self) -> None:
        if self.connection.input_ended and len(self._lines) <= 1:
            self.connection.hang_up()
            self._on_leave()

    def on_drop(self, status: Status, why: str) -> None:
        self._on_leave()
