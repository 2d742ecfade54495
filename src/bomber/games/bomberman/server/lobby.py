"""Fills tables with the clients that arrive, and runs them all on one reactor."""

import os
import socket
from contextlib import closing

from bomber.games.bomberman.server.acceptor import Acceptor
from bomber.games.bomberman.server.replays import replay_paths
from bomber.games.bomberman.server.settings import Settings
from bomber.games.bomberman.server.table import ServerTable, TableObserver
from bomber.games.bomberman.tcp.connection import Connection
from bomber.seats.builtin import SearchPool
from bomber.system.reactor import Reactor
from bomber.system.signals import STOP_SIGNALS
from bomber.system.sockets import format_address

_MOST_DESERTED = 64
_MOST_HURRYING = 2


def serve(settings: Settings, listener: socket.socket | None, observer: TableObserver) -> bool:
    """Serve until the games are played, and say whether every replay was written.

    A signal ends the games as they stand, and then raises SystemExit.
    """
    with (
        closing(Reactor()) as reactor,
        closing(_Lobby(reactor, settings, observer)) as lobby,
        reactor.on_signals(STOP_SIGNALS, lobby.interrupt),
    ):
        lobby.open(listener)
        reactor.run()
    if lobby.stopped_by:
        raise SystemExit(128 + lobby.stopped_by)
    return not lobby.lost_a_replay


class _Lobby:
    def __init__(self, reactor: Reactor, settings: Settings, observer: TableObserver) -> None:
        self.stopped_by = 0
        self.lost_a_replay = False
        self._reactor = reactor
        self._settings = settings
        self._observer = observer
        self._pool = SearchPool(reactor, max(1, (os.cpu_count() or 1) - 1))
        self._acceptor: Acceptor | None = None
        self._tables: dict[int, ServerTable] = {}
        self._deserted: list[ServerTable] = []  # with no living client, the oldest first
        self._opened = 0
        self._replay_paths = replay_paths(settings.replay) if settings.replay else None

    def open(self, listener: socket.socket | None) -> None:
        if listener:
            say = self._observer.say
            self._acceptor = Acceptor(
                self._reactor, listener, self._settings, self._seat, say, self._go_on
            )
            say(f"listening on {format_address(listener.getsockname())}")
        self._go_on()

    def interrupt(self, signal_number: int) -> None:
        """Tell the clients and keep the results. A second signal does not wait for that."""
        if self.stopped_by:
            self._reactor.stop()
            return
        self.stopped_by = signal_number
        if self._acceptor:
            self._acceptor.shut()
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

    def _seat(self, connection: Connection, address: str, name: str | None) -> None:
        table = next((t for t in self._tables.values() if t.seat_of(name)), None) if name else None
        newest = self._tables.get(self._opened)
        if not table and newest and not newest.started:
            table = newest
        if not table and not self._has_more_games:
            raise ValueError("every game has begun (--games)")
        (table or self._open_table()).admit(connection, address, name)

    def _open_table(self) -> ServerTable:
        self._opened += 1
        table = self._tables[self._opened] = ServerTable(
            self._opened,
            self._settings,
            next(self._replay_paths) if self._replay_paths else None,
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
        self._go_on()

    def _go_on(self) -> None:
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
