"""A guard: the process that starts a program, and kills all that it started when it ends.

It also ends the program if the host says so or dies. It watches one program at a time, and then
waits for the next, since copying a Python process takes longer than starting a small bot.

The guard shares the program's stderr, which saves the host a descriptor for each child. If that
pipe breaks, the host has gone. The guard's last words in it are the child's tag and an `Ending`.

This module imports little, since a game waits for it to load.
"""

import marshal
import os
import select
import sys
import time

from bomber.system.posix import _native

TYPE_CHECKING = False  # importing `typing` for it would delay the first game
if TYPE_CHECKING:
    import signal as signal
    from collections.abc import Container
    from typing import Any

    from bomber.system.sandbox.confinement import Confinement

    Description = tuple[
        list[bytes],  # the paths to try
        list[bytes],  # the command
        list[bytes],  # its environment
        list[tuple[int, int]],  # rlimits
        list[int],  # cores
        float,  # the seconds that those who have left its process group get, to end by themselves
        tuple[Any, ...],  # the fields of a Sandbox, or none
        str,  # where to make its scratch folder
    ]
    Ending = tuple[int, str]  # the exit code, and the limit that it passed, if any
else:
    import _signal as signal  # the same without enums, which take a third of our start

assert sys.platform != "win32"

# A start comes with the child's stdin, stdout, stderr and directory, and two pipes. One brings its
# `Description`. The other takes back the pids of guard and program, or else an errno and its text.
FDS = 6
STDERR = 2
GUARD_FAILED = "guard failed: "  # starts an Ending's text if the program is not to blame

_STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP


class Guard:
    def __init__(self) -> None:
        _native.adopt_orphans()
        # SIGIO comes if a file is opened just as a scratch folder is measured.
        self._signals = signal_pipe(signal.SIGCHLD, signal.SIGIO, *_STOP_SIGNALS)
        _native.ignore_stops()  # or each freeze would wake us
        self._program = 0
        self._confinement: Confinement | None = None

    def serve(self, tag: bytes, fds: list[int]) -> None:
        """Run one child for a host, and close its descriptors."""
        *streams, directory, request, answers = fds
        with open(request, "rb", buffering=0) as host:
            description = marshal.loads(host.readall())
        try:
            self._start_on(streams, description, directory)
            answer: tuple[int | None, int | str | None] = os.getpid(), self._program
        except OSError as error:
            answer = error.errno, error.strerror
        for fd in (*streams[:STDERR], directory):
            os.close(fd)
        tell(answers, marshal.dumps(answer))
        os.close(answers)
        if self._program:
            ending = self.watch(streams[STDERR])
            os.set_blocking(streams[STDERR], True)  # the program may have changed that
            tell(streams[STDERR], tag + marshal.dumps(ending))
        os.close(streams[STDERR])

    def start(self, description: "Description", directory: int) -> None:
        """Start the program on our standard streams. OSError says why it cannot start."""
        paths, command, environment, limits, cores, self._patience, sandbox, scratch = description
        self._take_signals()  # any so far were meant for the last program
        start = paths, command, environment, directory, limits
        if sys.platform == "linux":
            if cores:
                os.sched_setaffinity(0, cores)
            if sandbox:
                from bomber.system.sandbox.confinement import Confinement

                self._confinement = Confinement(sandbox, scratch, start)
        self._program = self._confinement.program if self._confinement else _native.spawn(*start)[0]

    def watch(self, stderr: int) -> "Ending":
        """Returns once the program and all that it started are gone."""
        program, confinement, status, why = self._program, self._confinement, None, ""
        try:
            status = self._wait(stderr)
        except Exception as error:
            why = f"{GUARD_FAILED}{error!r:.200}"
        _kill(-program)
        if status is None:
            _kill(program)  # it may have left its group
            status = os.waitpid(program, 0)[1]
        _kill_descendants(program if confinement else 0, self._patience)
        self._program, self._confinement = 0, None
        if confinement:
            confinement.close()
            why = why or confinement.excess or ""
        return os.waitstatus_to_exitcode(status), why

    def _start_on(self, streams: list[int], description: "Description", directory: int) -> None:
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        try:
            self.start(description, directory)
        finally:
            silence_streams(0, 1, STDERR)

    def _wait(self, stderr: int) -> int | None:
        """The program's wait status, or None if it must be killed."""
        poller, confinement = select.poll(), self._confinement
        poller.register(self._signals, select.POLLIN)
        poller.register(stderr, select.POLLHUP)
        if confinement:
            poller.register(confinement.listener, select.POLLIN)
        while True:
            wait_ms = 1000 * confinement.look_if_due() if confinement else None
            if confinement and confinement.excess:
                return None
            for fd, events in poller.poll(wait_ms):
                if fd == stderr:
                    return None
                if fd == self._signals:
                    numbers = self._take_signals()
                    while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                        if ended[0] == self._program:
                            return ended[1]
                    if any(number in numbers for number in _STOP_SIGNALS):
                        return None
                elif confinement and events & select.POLLIN:
                    confinement.answer()
                else:  # all its processes are ending
                    poller.unregister(fd)

    def _take_signals(self) -> bytes:
        try:
            return os.read(self._signals, 1 << 16)
        except BlockingIOError:
            return b""


def signal_pipe(*numbers: int) -> int:
    """A pipe that gets the number of each of these signals, as one byte."""
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    for number in numbers:
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    return reader


def silence_streams(*numbers: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for number in numbers:
        os.dup2(nothing, number)
    os.close(nothing)


def kill_children(spared: "Container[int]" = ()) -> list[int]:
    """Kill our children, each with its process group, and return their pids."""
    killed = []
    for pid in filter(str.isdecimal, os.listdir("/proc") if sys.platform == "linux" else ()):
        try:
            with open(f"/proc/{pid}/stat", "rb") as file:
                _, parent, group = file.read().rpartition(b")")[2].split()[:3]
        except OSError:
            continue
        if int(parent) == os.getpid() and int(pid) not in spared:
            killed.append(int(pid))
            _kill(int(pid))
            if int(group) != os.getpgrp():
                _kill(-int(group))
    return killed


def _kill_descendants(group: int, patience: float) -> None:
    """Kill all that is left under us. If that is all in `group`, it saves a slow search."""
    deadline = time.perf_counter() + patience
    try:
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            if time.perf_counter() < deadline:
                time.sleep(0.001)
                continue
            if group:
                _kill(-group)
            else:
                kill_children()
            os.waitpid(-1, 0)
    except ChildProcessError:
        return


def _kill(target: int) -> None:
    try:
        os.kill(target, signal.SIGKILL)
    except OSError:  # it has gone already
        return


def tell(fd: int, data: bytes) -> None:
    try:
        os.write(fd, data)
    except ConnectionError:  # the host has gone
        return
