"""One TCP client's socket: whole updates out, lines in, and bounded memory both ways."""

import socket
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import perf_counter
from typing import Protocol

from bomber._core import Channel, LineReader, Timer
from bomber.match.result import Status
from bomber.system.reactor import BROKEN, READ, WRITE, Reactor
from bomber.system.sockets import has_unsent_bytes

LINE_BYTES = 16 << 10
LINES_AHEAD = 64  # with more lines than this waiting to be played, a peer pauses its connection

_READ_BYTES = 4096  # also what is looked at in one turn of a client that floods
_FLOOD_BYTES = 1 << 18
_FLOOD_PAUSE = 0.01
_SMALLEST_SEND_BUFFER = 8192
_RESET_CHECK = 0.05
_LINGER_CHECK = 0.05
_LINGER_DELIVERED = 1.0
_LINGER_UNDELIVERED = 10.0


class Peer(Protocol):
    """Whoever a connection reports to."""

    def on_lines(self, lines: list[bytes]) -> None: ...
    def on_progress(self) -> None:
        """The client's input has ended, or all that was sent to it has gone out."""

    def on_drop(self, status: Status, why: str) -> None: ...


class Connection:
    def __init__(
        self,
        reactor: Reactor,
        client: socket.socket,
        line_bytes: int,
        on_close: Callable[["Connection"], None],
    ) -> None:
        self.peer: Peer | None = None
        self.input_ended = False
        self.skipped = 0  # updates that a newer one replaced, so the client never saw them
        self.sheds_floods = False  # whether what comes past a turn's allowance is thrown away
        self._channel = channel = Channel(
            client.fileno(), client.fileno(), _READ_BYTES, _READ_BYTES
        )
        channel.feed, channel.on_excess = self._take, self._take_excess
        channel.on_end, channel.on_backlog = self._on_input_end, self._on_backlog
        channel.on_refusal = lambda error: self._drop("protocol", str(error))
        self.sending = channel.unsent  # the rest of an update that has begun to go out
        self._newest: bytes | None = None  # the only one that waits behind it
        self._reactor = reactor
        self._socket = client
        self._fd = client.fileno()
        self._reader = LineReader(line_bytes)
        self._on_close = on_close
        self._send_buffer = 0
        self._paused = False
        self._closing_since: float | None = None
        self._flood_timer = Timer(reactor, self.resume)
        self._linger_timer = Timer(reactor, self._linger)
        self._reset_timer = Timer(reactor, self._look_for_reset)
        client.setblocking(False)
        with suppress(OSError):  # it may have been reset already, which the reactor will report
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._watch()

    def send(self, update: bytes) -> None:
        """Send an update. A client that is behind gets the one in progress, then the newest."""
        if self.sending:
            self._channel.allowance = _READ_BYTES
            if self._newest is not None:
                self.skipped += 1
            self._newest = update
            return
        if len(update) > self._send_buffer:
            # Room for one update in one write. More would only hold stale ones.
            self._set_send_buffer(max(_SMALLEST_SEND_BUFFER, len(update) * 5 // 4))
        self._channel.write(update)

    def pause(self) -> None:
        self._paused = True
        self._watch()

    def resume(self) -> None:
        if self._paused:
            self._paused = False
            self._watch()

    def hang_up(self) -> None:
        """Close once all that was sent has arrived. Closing sooner could make TCP discard it."""
        self.peer = None
        if self._fd >= 0 and self._closing_since is None:
            self._closing_since = perf_counter()
            self._set_send_buffer(4 * self._send_buffer)
            self.resume()
            self._end_output()
            self._linger()

    def close(self) -> None:
        if self._fd >= 0:
            self._flood_timer.discard()
            self._linger_timer.discard()
            self._reset_timer.discard()
            self._reactor.forget(self._fd)
            self._channel.close()
            self._socket.close()
            self._fd = -1
            self.peer = self._newest = None
            self._on_close(self)

    def _set_send_buffer(self, size: int) -> None:
        self._send_buffer = size
        with suppress(OSError):
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, size)

    def _watch(self) -> None:
        if self._fd >= 0:
            reads = not self._paused and not self.input_ended
            events = (READ if reads else 0) | (WRITE if self.sending else 0)
            handler = self._channel.on_ready if events == READ else self._on_ready
            self._reactor.watch(self._fd, events, handler)
            self._reset_timer.set(inf if events else perf_counter() + _RESET_CHECK)

    def _look_for_reset(self) -> None:
        """Probe a socket that is neither read nor written, as only Linux reports its reset."""
        try:
            if self._closing_since is None:
                self._socket.send(b"")
        except BlockingIOError:
            pass
        except OSError:
            self._drop("disconnected", "closed its connection")
        self._watch()

    def _on_ready(self, events: int) -> None:
        if events & READ:
            self._channel.on_ready(events)
        elif events & BROKEN:
            self._drop("disconnected", "closed its connection")
        if events & WRITE and self.sending:
            self._write_more()

    def _flush(self) -> None:
        try:
            self._channel.flush()
        except OSError:
            self._drop("disconnected", "closed its connection")

    def _on_backlog(self) -> None:
        self._flush()
        self._watch()

    def _write_more(self) -> None:
        self._flush()
        if not self.sending and self._newest:
            self.sending += self._newest
            self._newest = None
        elif not self.sending:
            self._watch()
            self._end_output()
            if self.peer:
                self.peer.on_progress()

    def _on_input_end(self, failed: bool) -> None:
        if failed:
            self._drop("disconnected", "reset its connection")
            return
        self.input_ended = True
        self._watch()
        if self.peer:
            self.peer.on_progress()
        elif not self.sending:
            self.close()

    def _take(self, data: bytes) -> None:
        if self.peer:
            self.peer.on_lines(self._reader.feed(data))

    def _take_excess(self, data: bytes) -> None:
        if self.sheds_floods or not self.peer:
            with suppress(OSError):
                data += self._socket.recv(_FLOOD_BYTES)
            allowed, self._channel.allowance = self._channel.allowance, 0
            self.pause()
            self._flood_timer.set(perf_counter() + _FLOOD_PAUSE)
            if (last_line := data.rfind(b"\n", allowed)) >= 0:
                # The cut leaves half a line, and the NUL keeps that from being read as a move.
                data = data[:allowed] + b"\0" + data[last_line:]
        self._take(data)

    def _drop(self, status: Status, why: str) -> None:
        peer = self.peer
        self.close()
        if peer:
            peer.on_drop(status, why)

    def _end_output(self) -> None:
        if self._closing_since is not None and not self.sending:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)

    def _linger(self) -> None:
        assert self._closing_since is not None
        patience = _LINGER_DELIVERED if self._delivered() else _LINGER_UNDELIVERED
        is_done = self.input_ended and not self.sending
        if is_done or perf_counter() > self._closing_since + patience:
            self.close()
        else:
            self._linger_timer.set(perf_counter() + _LINGER_CHECK)

    def _delivered(self) -> bool:
        return not self.sending and not has_unsent_bytes(self._fd)
