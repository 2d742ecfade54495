"""A named client that has joined, and has no seat yet."""

from collections.abc import Callable

from bomber.games.bomberman.server.table import ServerTable
from bomber.games.bomberman.tcp.connection import LINES_AHEAD, Connection
from bomber.match.result import Status


class Waiter:
    def __init__(
        self, connection: Connection, address: str, on_leave: Callable[[], object]
    ) -> None:
        self.connection, self.address = connection, address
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
