"""Accepts connections, within the host's limits, and hears the join line where one is due."""

import ipaddress
import socket
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

from bomber._core import Timer
from bomber.games.bomberman.server.settings import Settings
from bomber.games.bomberman.server.tokens import TokenFile, joiner
from bomber.games.bomberman.tcp.connection import Connection
from bomber.games.bomberman.tcp.wire import refusal
from bomber.match.result import Status
from bomber.system.reactor import READ, Reactor
from bomber.system.resources import allow_open_files
from bomber.system.sockets import format_address

REMOTE_ADDRESS_LIMIT = 64

_JOIN_SECONDS = 10.0
_ACCEPTS_AT_ONCE = 16  # so that many arrivals at once do not hold up a turn
_RETRY_SECONDS = 0.1
_SPARE_FILES = 32

# Seats a connection that has an address and perhaps a name. ValueError refuses it.
JoinHandler = Callable[[Connection, str, str | None], None]


class Acceptor:
    def __init__(
        self,
        reactor: Reactor,
        listener: socket.socket,
        settings: Settings,
        on_join: JoinHandler,
        say: Callable[[str], None],
        on_empty: Callable[[], None],
    ) -> None:
        self.connections: dict[Connection, str] = {}  # each with the network that it came from
        self.reactor = reactor
        self._listener = listener
        self._settings = settings
        self._on_join = on_join
        self._say = say
        self._on_empty = on_empty
        self._open = True
        self._per_network: Counter[str] = Counter()
        self._capacity = _capacity(settings.max_connections)
        self._retry = Timer(reactor, self._watch)
        self._accept_timer = Timer(reactor, self._accept)
        self._quiet_until = 0.0
        listener.setblocking(False)
        self._watch()

    def shut(self) -> None:
        """Take no more connections, and send away those that have not joined."""
        if self._open:
            self._open = False
            self._retry.discard()
            self._accept_timer.discard()
            self.reactor.forget(self._listener.fileno())
            self._listener.close()
            for connection in list(self.connections):
                if isinstance(connection.peer, _PendingJoin):
                    connection.peer.refuse("the server is closing")

    def let_in(self, connection: Connection, address: str, name: str | None) -> None:
        try:
            self._on_join(connection, address, name)
        except ValueError as error:
            self.turn_away(connection, address, str(error))

    def turn_away(self, connection: Connection, address: str, why: str) -> None:
        self._note_refusal(address, why)
        if self._settings.tokens:
            connection.send(refusal(why))
        connection.hang_up()

    def _watch(self) -> None:
        # Accept in a timer, after this round's other events. One of those may be for a closed
        # descriptor whose number the new connection would take.
        self.reactor.watch(self._listener.fileno(), READ, lambda events: self._accept_timer.set(0))

    def _accept(self) -> None:
        for _ in range(_ACCEPTS_AT_ONCE):
            try:
                client, address = self._listener.accept()
            except BlockingIOError:
                return
            except ConnectionError:
                continue
            except OSError:  # out of files or memory: leave the rest in the backlog for now
                self.reactor.forget(self._listener.fileno())
                self._retry.set(perf_counter() + _RETRY_SECONDS)
                return
            if address:
                self._greet(client, address[0], format_address(address))
            else:  # macOS gives none for a connection that was reset while it waited
                client.close()

    def _greet(self, client: socket.socket, host: str, address: str) -> None:
        network, is_local = _network_of(host)
        limit = self._settings.max_per_address
        if limit is None:
            limit = self._capacity if is_local else REMOTE_ADDRESS_LIMIT
        why = None
        if len(self.connections) >= self._capacity:
            why = f"the server has {self._capacity} connections (--max-connections)"
        elif self._per_network[network] >= limit:
            why = f"this address has {limit} connections (--max-per-address)"
        if why:
            self._note_refusal(address, why)
            with client, suppress(OSError):
                if self._settings.tokens:
                    client.setblocking(False)
                    client.send(refusal(why))
            return
        connection = Connection(self.reactor, client, self._settings.line_bytes, self._on_close)
        self.connections[connection] = network
        self._per_network[network] += 1
        if self._settings.tokens:
            connection.peer = _PendingJoin(self, connection, address, self._settings.tokens)
        else:
            self.let_in(connection, address, None)

    def _note_refusal(self, address: str, why: str) -> None:
        if perf_counter() >= self._quiet_until:  # a flood of refusals must not flood the log
            self._quiet_until = perf_counter() + 1
            self._say(f"refused {address}: {why}")

    def _on_close(self, connection: Connection) -> None:
        network = self.connections.pop(connection)
        self._per_network[network] -= 1
        if not self._per_network[network]:
            del self._per_network[network]
        if not self.connections:
            self._on_empty()


class _PendingJoin:
    """A connection that still owes its join line."""

    def __init__(
        self, acceptor: Acceptor, connection: Connection, address: str, tokens: TokenFile
    ) -> None:
        self._acceptor = acceptor
        self._connection = connection
        self._address = address
        self._tokens = tokens
        why = "no join line came: join NAME TOKEN"
        self._timer = Timer(acceptor.reactor, lambda: self.refuse(why))
        self._timer.set(perf_counter() + _JOIN_SECONDS)

    def refuse(self, why: str) -> None:
        self._timer.discard()
        self._acceptor.turn_away(self._connection, self._address, why)

    def on_lines(self, lines: list[bytes]) -> None:
        if not lines:
            return
        try:
            name = joiner(lines[0], self._tokens.current())
        except ValueError as error:
            self.refuse(str(error))
            return
        self._timer.discard()
        self._acceptor.let_in(self._connection, self._address, name)
        if self._connection.peer:
            self._connection.peer.on_lines(lines[1:])

    def on_progress(self) -> None:
        self.refuse("the first line must be: join NAME TOKEN")

    def on_drop(self, status: Status, why: str) -> None:
        self._timer.discard()


def _network_of(host: str) -> tuple[str, bool]:
    """The network that counts as one address (for IPv6, a /64), and whether it is this machine."""
    address = ipaddress.ip_address(host.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        if not address.ipv4_mapped:
            return address.packed[:8].hex(), address.is_loopback
        address = address.ipv4_mapped
    return str(address), address.is_loopback


def _capacity(wanted: int) -> int:
    """As many of the wanted connections as leave a file free for each one's replay."""
    return max(1, (allow_open_files(2 * wanted + _SPARE_FILES) - _SPARE_FILES) // 2)
