"""Waits on file descriptors and timers for any number of games, on one thread.

asyncio would do this job, but it costs more per wake-up than a whole exchange may.
"""

import select
import signal
import socket
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from heapq import heappop, heappush
from itertools import count
from math import inf
from time import monotonic

from bomber.system.signals import continued

READ = select.POLLIN
WRITE = select.POLLOUT
BROKEN = select.POLLERR | select.POLLHUP

Steps = Generator[None, None, None]

_LONGEST_WAIT = 3600.0  # poll() refuses a timeout that overflows an int
_HEARTBEAT = 0.1  # while a timer is set; waking late from it shows that the machine stood still
_LATE = 0.02


class Reactor:
    def __init__(self) -> None:
        if sys.platform == "linux":
            self._poller = select.epoll()
            self._units_per_second = 1.0
        else:
            self._poller = select.poll()
            self._units_per_second = 1000.0
        self._handlers: dict[int, Callable[[int], None]] = {}
        self._timers: list[tuple[float, int, Timer]] = []
        self._timer_order = count()
        self._woken: list[Task] = []
        self._running = True
        # Each is told for how many seconds the host stood still, before any deadline fires.
        self.stall_listeners: set[Callable[[float], None]] = set()
        self.polled_at = 0.0  # when this round's events were seen
        self._polled_before = self._idle_at = 0.0  # the start and the end of the last round's work
        self._calls: deque[Callable[[], object]] = deque()
        self._wake_sockets: tuple[socket.socket, ...] = ()

    def watch(self, fd: int, events: int, handler: Callable[[int], None]) -> None:
        """Call `handler` with the events that `fd` is ready for. BROKEN is always reported."""
        if fd in self._handlers:
            self._poller.modify(fd, events)
        else:
            self._poller.register(fd, events)
        self._handlers[fd] = handler

    def forget(self, fd: int) -> None:
        if self._handlers.pop(fd, None):
            self._poller.unregister(fd)

    def accept_calls(self) -> None:
        """Allow `call_from_thread`. It takes two descriptors, which most games can do without."""
        if not self._wake_sockets:
            reader, writer = self._wake_sockets = socket.socketpair()
            writer.setblocking(False)
            # A timer runs after the round's other events. A call may close their descriptors.
            timer = Timer(self, self._run_calls)

            def on_wake(events: int) -> None:
                reader.recv(4096)
                timer.set(0)

            self.watch(reader.fileno(), READ, on_wake)

    def call_from_thread(self, call: Callable[[], object]) -> None:
        """Have `call` run on the reactor's thread. Any thread or signal handler may ask."""
        self._calls.append(call)
        with suppress(OSError):  # it has been woken already, or has closed
            self._wake_sockets[1].send(b"!")

    @contextmanager
    def on_signals(self, numbers: Iterable[int], handler: Callable[[int], None]) -> Iterator[None]:
        """Call `handler` for these signals between events, so that none is cut in two."""
        self.accept_calls()

        def on_signal(number: int, frame: object) -> None:
            self.call_from_thread(partial(handler, number))

        with ExitStack() as restore:
            # The system may hand a signal to another thread, which would leave this one asleep.
            restore.callback(
                signal.set_wakeup_fd, signal.set_wakeup_fd(self._wake_sockets[1].fileno())
            )
            for number in numbers:
                if signal.getsignal(number) != signal.SIG_IGN:
                    restore.callback(signal.signal, number, signal.signal(number, on_signal))
            yield

    def waited_since(self, start: float) -> float:
        """How long an event of this round took to come, leaving out our own work.

        It may have come at any time during the last round's work, so that does not count.
        """
        if start < self._polled_before:
            return self.polled_at - start - (self._idle_at - self._polled_before)
        return self.polled_at - start if start < self.polled_at else 0.0

    def stop(self) -> None:
        self._running = False

    def run(self) -> None:
        """Serve until `stop` is called or a handler raises."""
        poll, units = self._poller.poll, self._units_per_second
        handlers, timers = self._handlers, self._timers
        self.polled_at = monotonic()
        while self._running:
            now = monotonic()
            if self._woken:
                wait = 0.0
            elif not timers:
                wait = _LONGEST_WAIT
            elif (wait := timers[0][0] - now) > _HEARTBEAT:
                wait = _HEARTBEAT
            elif wait < 0.0:
                wait = 0.0
            ready = poll(wait * units)
            self._idle_at, self._polled_before = now, self.polled_at
            self.polled_at = polled_at = monotonic()
            if polled_at - now - wait > _LATE or continued.at > self._polled_before:
                self._note_stall(wait)
            for fd, events in ready:
                if fd in handlers:
                    handlers[fd](events)
            # Only timers that were due before the poll: a reply that came in time is then always
            # read before its deadline fires, however long the host itself was held up.
            while timers and timers[0][0] <= now:
                when, _, timer = heappop(timers)
                timer.come_due(when, now)
            if self._woken:
                woken, self._woken = self._woken, []
                for task in woken:
                    task.awake = False
                    next(task.steps, None)

    def close(self) -> None:
        self._handlers.clear()
        self._timers.clear()
        if sys.platform == "linux":
            self._poller.close()
        for end in self._wake_sockets:
            end.close()

    def _note_stall(self, wait: float) -> None:
        if continued.at > self._polled_before:  # we were stopped at some time in the last round
            seconds = self.polled_at - self._polled_before
            self._idle_at = self._polled_before
        else:
            seconds = self.polled_at - self._idle_at - wait
        for listener in self.stall_listeners:
            listener(seconds)

    def _run_calls(self) -> None:
        for _ in range(len(self._calls)):
            self._calls.popleft()()


class Timer:
    """A deadline that is cheap to move, since most are moved long before they come due."""

    __slots__ = ("_action", "_queued_for", "_reactor", "when")

    def __init__(self, reactor: Reactor, action: Callable[[], object]) -> None:
        self.when = inf
        self._queued_for = inf
        self._reactor = reactor
        self._action: Callable[[], object] | None = action

    def set(self, when: float) -> None:
        """Run the action at `when`, on the monotonic clock; `inf` is never."""
        self.when = when
        if when < self._queued_for:
            self._queued_for = when
            heappush(self._reactor._timers, (when, next(self._reactor._timer_order), self))

    def discard(self) -> None:
        """Cancel for good, and let go of the action's owner."""
        self._action = None

    def come_due(self, queued_for: float, now: float) -> None:
        if queued_for != self._queued_for or self._action is None:
            return
        self._queued_for = inf
        if self.when <= now:
            self.when = inf
            self._action()
        else:
            self.set(self.when)


class Task:
    """Runs a generator that yields to wait, and looks again each time it is woken."""

    __slots__ = ("_reactor", "awake", "steps")

    def __init__(self, reactor: Reactor, steps: Steps) -> None:
        self._reactor = reactor
        self.steps: Iterator[None] = steps
        self.awake = False

    def cancel(self) -> None:
        """Take no more steps, even if it has been woken."""
        self.steps = iter(())

    def wake(self) -> None:
        if not self.awake:
            self.awake = True
            self._reactor._woken.append(self)
