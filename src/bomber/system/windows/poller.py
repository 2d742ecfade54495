"""`select.poll` for Windows, whose own `select` takes only sockets, and Python's only 512."""

import _winapi
import ctypes
import math
import sys
import time
from contextlib import suppress
from ctypes import c_long, c_size_t

from bomber.system.windows import calls, job, pipes

assert sys.platform == "win32"

POLLIN, POLLOUT, POLLERR, POLLHUP = 1, 4, 8, 16

_LONGEST_MS = 100  # a signal does not end a wait
_RETRY_MS = 1  # for what gives no notice
_MOST_HANDLES = 62  # in one wait, beside the sockets' event and Python's own for Ctrl-C
_FD_READ_ACCEPT_CLOSE, _FD_WRITE = 0x29, 0x02

Ready = list[tuple[int, int]]


class Poller:
    """A pipe that is watched for POLLOUT is always reported, after a millisecond at most."""

    def __init__(self) -> None:
        calls.timeBeginPeriod(1)  # or a wait lasts 16 ms at least
        self._sockets: dict[int, int] = {}  # with their events
        self._processes: set[int] = set()
        self._sinks: set[int] = set()
        # A read of no bytes, which ends when there are some, or None while none is under way.
        self._sources: dict[int, _winapi.Overlapped | None] = {}
        self._socket_event = calls.CreateEvent(None, False, False, None)

    def register(self, handle: int, events: int) -> None:
        if isinstance(handle, job.ProcessHandle):
            self._processes.add(handle)
        elif not isinstance(handle, pipes.Pipe):
            self._sockets[handle] = events
        elif events & POLLOUT:
            self._sinks.add(handle)
        else:
            self._sources.setdefault(handle, None)

    modify = register

    def unregister(self, handle: int) -> None:
        self._sockets.pop(handle, None)
        self._processes.discard(handle)
        self._sinks.discard(handle)
        if read := self._sources.pop(handle, None):
            _finish(read)

    def poll(self, ms: float) -> Ready:
        ms = min(math.ceil(ms), _RETRY_MS if self._sinks else _LONGEST_MS)
        has_programs = self._sources or self._processes
        ready = self._poll_all(ms) if has_programs else self._ready_sockets(ms)
        return ready + [(sink, POLLOUT) for sink in self._sinks]

    def close(self) -> None:
        for handle in list(self._sources):
            self.unregister(handle)
        event, self._socket_event = self._socket_event, 0
        if event:
            _winapi.CloseHandle(event)

    def _poll_all(self, ms: int) -> Ready:
        for socket, events in self._sockets.items():
            wanted = _FD_READ_ACCEPT_CLOSE if events & POLLIN else 0
            wanted |= _FD_WRITE if events & POLLOUT else 0
            calls.WSAEventSelect(socket, self._socket_event, wanted)
        try:
            ready = self._ready_now()
            if ready or not ms:
                return ready
            handles = [*(read.event for read in self._sources.values() if read), *self._processes]
            ms = ms if len(handles) <= _MOST_HANDLES else _RETRY_MS
            with suppress(InterruptedError):
                awaited = [self._socket_event, *handles[:_MOST_HANDLES]]
                _winapi.WaitForMultipleObjects(awaited, False, ms)
            return self._ready_now()
        finally:
            for socket in self._sockets:
                calls.WSAEventSelect(socket, None, 0)

    def _ready_now(self) -> Ready:
        """What is ready. A process comes after its pipes, so that its last output is read first."""
        handles = [*filter(self._has_input, self._sources), *filter(_is_set, self._processes)]
        return self._ready_sockets(0) + [(handle, POLLIN) for handle in handles]

    def _has_input(self, source: int) -> bool:
        """Whether the pipe has input or has ended. If not, a read of it is now under way."""
        try:
            read = self._sources[source] or _winapi.ReadFile(source, 0, overlapped=True)[0]
        except OSError:
            return True
        if not _is_set(read.event):
            self._sources[source] = read
            return False
        self._sources[source] = None
        _finish(read)
        return True

    def _ready_sockets(self, ms: int) -> Ready:
        sets = {
            event: _socket_set([each for each, wanted in self._sockets.items() if wanted & event])
            for event in (POLLIN, POLLOUT)
        }
        if not any(found[0] for found in sets.values()):
            if ms:
                time.sleep(ms / 1000)
            return []
        if calls.select(0, *sets.values(), None, (c_long * 2)(0, 1000 * ms)) < 0:
            raise ctypes.WinError(ctypes.get_last_error())
        ready: dict[int, int] = {}
        for event, found in sets.items():
            for socket in found[1 : 1 + found[0]]:
                ready[socket] = ready.get(socket, 0) | event
        return list(ready.items())


def _socket_set(sockets: list[int]) -> "ctypes.Array[c_size_t]":
    """An `fd_set`: a count, then the sockets."""
    return (c_size_t * (1 + len(sockets)))(len(sockets), *sockets)


def _is_set(handle: int) -> bool:
    return _winapi.WaitForSingleObject(handle, 0) != _winapi.WAIT_TIMEOUT


def _finish(read: "_winapi.Overlapped") -> None:
    with suppress(OSError):  # the pipe has ended
        read.cancel()
        read.GetOverlappedResult(True)
