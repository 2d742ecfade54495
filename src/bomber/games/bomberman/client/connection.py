"""One game over a connection to a bombertcp server."""

import socket
from collections.abc import Iterator

from bomber._core import LineReader
from bomber.api.staying import NoGameError
from bomber.errors import BomberError, InputError, ProtocolError
from bomber.games.bomberman.client.observation import (
    BombermanFunction,
    BombermanObservation,
    ask_bomberman,
)
from bomber.games.bomberman.client.updates import Refusal, Tracker, Update, decode_update
from bomber.games.bomberman.moves import Action, action_text
from bomber.match.sizes import FRAME_BYTES
from bomber.text import printable

_CONNECT_SECONDS = 10
_STAY: Action = 0, 0, 0
_RESULTS = "victory", "defeat", "draw"
_UNREADABLE = ValueError, IndexError, OverflowError, RecursionError, ProtocolError


def play_one_game(
    bot: BombermanFunction, address: str, name: str | None, token: str | None
) -> str | None:
    join_line = _join_line(name, token)
    with _connect(address) as server:
        _send(server, join_line)
        tracker, latest, action = None, None, _STAY
        for update, is_newest in _updates(server, address):
            is_repeat = latest is not None and update.turn <= latest.turn
            latest = update
            if update.message in _RESULTS:
                return update.message
            if not update.alive:
                continue
            if not is_repeat:
                try:
                    tracker = tracker or Tracker(update)
                    view = tracker.read(update, action[0])
                except _UNREADABLE as error:
                    raise _not_an_update(address, error) from None
                seen = BombermanObservation(view, tracker.seat, update.turn_duration // 1_000_000)
                # A move for a turn that has passed would be played on the wrong one.
                action = ask_bomberman(bot, seen) if is_newest else _STAY
            _send(server, f"{action_text(action)}\n")
    if latest is None:
        raise NoGameError(f"{address}: the server closed the connection without giving a seat")
    if latest.message:
        raise NoGameError(f"{address}: the connection closed on turn {latest.turn}, in mid-game")
    return None


def _join_line(name: str | None, token: str | None) -> str:
    if name is None and token is None:
        return ""
    if not name or not token or name.split() != [name] or token.split() != [token]:
        raise InputError("to join by name, give both a name and a token, with no spaces in either")
    return f"join {name} {token}\n"


def _connect(address: str) -> socket.socket:
    host, _, port = address.strip().rpartition(":")
    if not (host and port.isdecimal() and len(port) <= 5 and 0 < int(port) < 1 << 16):
        raise InputError(f"{address!r} is not HOST:PORT, such as 127.0.0.1:40000")
    try:
        server = socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS)
    except (OSError, UnicodeError) as error:
        why = getattr(error, "strerror", None) or error
        raise NoGameError(f"cannot connect to {address}: {why}") from None
    server.settimeout(None)
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return server


def _send(server: socket.socket, text: str) -> None:
    try:
        server.sendall(text.encode())
    except ConnectionError:  # the last update may still be there to read
        return


def _updates(server: socket.socket, address: str) -> Iterator[tuple[Update, bool]]:
    """Each update, and whether it is the newest that has come."""
    reader, room = LineReader(FRAME_BYTES), memoryview(bytearray(1 << 20))
    while data := _receive(server, room):
        try:
            updates = [decode_update(line) for line in reader.feed(data) if line.lstrip()]
        except _UNREADABLE as error:
            raise _not_an_update(address, error) from None
        for update in updates:
            if isinstance(update, Refusal):
                raise NoGameError(f"{address} refused: {printable(update.error)}")
            yield update, update is updates[-1]


def _receive(server: socket.socket, room: memoryview) -> bytes:
    try:
        return room[: server.recv_into(room)].tobytes()
    except OSError:
        return b""


def _not_an_update(address: str, error: Exception) -> BomberError:
    return BomberError(f"{address}: not a Bomberman update: {printable(str(error))}")
