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

from bomber._core import EventLoop, Timer
from bomber.system.alarm import check_alarm, thread_alarm
from bomber.system.signals import continued

if sys.platform == "win32":
    from bomber.system.windows.poller import POLLERR, POLLHUP, POLLIN, POLLOUT, Poller
else:
    from select import POLLERR, POLLHUP, POLLIN, POLLOUT

READ = POLLIN
WRITE = POLLOUT
BROKEN = POLLERR | POLLHUP

Steps = Generator[None, None, None]


class Reactor(EventLoop):
    def __init__(self) -> None:
        if sys.platform == "linux":
            self._poller = select.epoll()
            self._units_per_second = 1.0
        elif sys.platform == "win32":
            self._poller = Poller()
            self._units_per_second = 1000.0
        else:
            self._poller = select.poll()
            self._units_per_second = 1000.0
        self._calls: deque[Callable[[], object]] = deque()
        self._wake_sockets: tuple[socket.socket, ...] = ()

    def watch(self, fd: int, events: int, handler: Callable[[int], None]) -> None:
        """Call `handler` with the events that `fd` is ready for.

        BROKEN may come unasked, but only Linux reports it when no event is asked for.
        """
        if fd in self.handlers:
            self._poller.modify(fd, events)
        else:
            self._poller.register(fd, events)
        self.handlers[fd] = handler

    def forget(self, fd: int) -> None:
        if self.handlers.pop(fd, None):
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

    def run(self) -> None:
        """Serve until `stop` is called or a handler raises."""
        if alarm := thread_alarm.get():
            self.watch(alarm.socket.fileno(), READ, check_alarm)
        try:
            self.serve(self._poller.poll, self._units_per_second, continued)
        finally:
            if alarm:
                self.forget(alarm.socket.fileno())

    def close(self) -> None:
        self.clear()
        if sys.platform == "linux" or sys.platform == "win32":
            self._poller.close()
        for end in self._wake_sockets:
            end.close()

    def _run_calls(self) -> None:
        for _ in range(len(self._calls)):
            self._calls.popleft()()
