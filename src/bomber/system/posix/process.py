"""A child process on Linux or macOS, under a guard."""

import fcntl
import marshal
import os
import select
import signal
import sys
import termios
from collections.abc import Collection
from contextlib import ExitStack, suppress
from time import perf_counter

from bomber.errors import HostError
from bomber.system.piped import CHUNK, PATIENCE_SECONDS, Launch, PipedProcess
from bomber.system.posix import _native, supervisor
from bomber.system.posix.description import describe
from bomber.system.posix.guard import GUARD_FAILED
from bomber.system.reactor import READ
from bomber.system.tree import processes_under, read_proc, state_of

assert sys.platform != "win32"

_LARGEST_PIPE = 1 << 20
_INPUT_WAITS = b"pipe_read", b"ep_poll", b"do_epoll_wait"  # where in the kernel a reader sleeps


class PosixProcess(PipedProcess):
    _KILLED_CODE = -signal.SIGKILL

    @property
    def was_killed_by_another(self) -> bool:
        # A shell passes a signal on as 128 plus its number.
        was_killed = self.exit_code in (-signal.SIGKILL, 128 + signal.SIGKILL)
        return was_killed and not (self.killed or self.excess)

    def freeze(self) -> None:
        if not self.is_frozen:
            self.is_frozen = True
            self._signal(signal.SIGSTOP)

    def thaw(self) -> None:
        if self.is_frozen:
            self.is_frozen = False
            self._signal(signal.SIGCONT)

    def thaw_again(self) -> None:
        # If both signals come during one `fork`, Linux hands the new process only the SIGSTOP.
        if not self.is_frozen:
            self._signal(signal.SIGCONT)

    def is_still(self) -> bool:
        if self._is_gone or sys.platform != "linux":
            return True
        os.sched_yield()  # a task must run to stop
        is_still = state_of(self._guard.pid) != b"R"
        for pid, tasks in processes_under(self._guard.pid).items():
            for task in tasks:
                # One thread gets a process's SIGSTOP. Until it can act on it, the others run on.
                if state_of(task) in (b"R", b"S") and _native.stop_task(pid, task):
                    is_still = False
        return is_still

    def awaits_input(self) -> bool:
        if self._is_gone or sys.platform != "linux":
            return False
        os.sched_yield()  # it may need our core
        if self._channel.unsent or self._unread_input():
            return False
        tasks = [task for tasks in processes_under(self._guard.pid).values() for task in tasks]
        waits = [read_proc(f"{task}/wchan") for task in tasks]  # 0 for one that runs
        return b"0" not in waits and any(each.endswith(_INPUT_WAITS) for each in waits)

    def inspect(self, cores: Collection[int]) -> int:
        if sys.platform != "linux":
            raise NotImplementedError
        guard, processes = self._guard.pid, processes_under(self._guard.pid)
        targets, allowed = {-self._guard.program}, set(cores or os.sched_getaffinity(0))
        for pid, tasks in {**processes, guard: [guard]}.items():
            with suppress(OSError):  # it has ended
                if pid != guard:
                    targets.add(pid if (group := os.getpgid(pid)) == guard else -group)
                for task in tasks:
                    if not os.sched_getaffinity(task) <= allowed:
                        os.sched_setaffinity(task, allowed)
        self._targets = list(targets)
        if self.is_frozen:
            self._signal(signal.SIGSTOP)  # again, since a process can arrange to be continued
        self.inspected_tasks = sum(map(len, processes.values()))
        return self.inspected_tasks

    def has_read(self) -> bool:
        return self._unread_input() < self._channel.written

    def _unread_input(self) -> int:
        # At a pipe's write end, Linux counts the waiting bytes one way and macOS the other.
        count = fcntl.ioctl(self._stdin, termios.FIONREAD, bytes(4))
        return int.from_bytes(count, sys.byteorder) or os.fstat(self._stdin).st_size

    def await_end(self, seconds: float = PATIENCE_SECONDS) -> bool:
        deadline, poller = perf_counter() + seconds, select.poll()
        poller.register(self._stderr, READ)
        while not self._is_gone and poller.poll(max(0.0, deadline - perf_counter()) * 1000):
            data = os.read(self._stderr, _LARGEST_PIPE)
            self._is_gone = not data or self._guard.tag in data
            if perf_counter() > deadline:
                break
        return self._is_gone

    def _start(self, launch: Launch, ours: ExitStack) -> None:
        ours.enter_context(supervisor.shared.held())
        description = describe(launch)
        if sys.platform == "linux" and launch.sandbox:
            from bomber.system.sandbox.scratch import remove_scratch

            ours.callback(remove_scratch, description[-1])  # in case its guard is killed
        with ExitStack() as theirs:
            streams = self._make_pipes(_make_pipe, os.close, ours, theirs)
            self._guard = supervisor.shared.start_child(description, launch.cwd, streams)
        self._targets = [-self._guard.program]  # what `kill` takes to reach all its processes

    def _signal(self, number: int) -> None:
        for target in () if self._is_gone else self._targets:
            try:
                os.kill(target, number)
            except OSError:  # it has ended
                continue

    def _terminate(self, by_force: bool) -> None:
        if by_force:
            self._guard.send_signal(signal.SIGKILL)
        else:
            self._guard.send_signal(signal.SIGTERM)
            self._guard.send_signal(signal.SIGCONT)  # in case the program stopped its guard

    def _describe_exit(self, code: int) -> str:
        if code >= 0:
            return f"exited with code {code}"
        names = {known.value: known.name for known in signal.Signals}
        return f"was killed by signal {-code} ({names.get(-code, 'unnamed')})"

    def _read_stderr(self, events: int) -> None:
        try:
            data = os.read(self._stderr, CHUNK)
            if len(data) == CHUNK:  # take the rest too, so that a tag is never cut in two
                with suppress(BlockingIOError):
                    data += os.read(self._stderr, _LARGEST_PIPE)
        except BlockingIOError:
            return
        words, tag, ending = data.partition(self._guard.tag)
        if data and not tag:
            self._take_stderr(data)
            return
        self._log.write(words)
        # With no tag, its guard was killed.
        exit_code, self.excess = marshal.loads(ending) if tag else (-signal.SIGKILL, "")
        if self.excess.startswith(GUARD_FAILED):
            self._is_gone = True
            raise HostError(f"the host failed: a program's {self.excess}")
        self._end(exit_code)


def _make_pipe(we_write: bool) -> tuple[int, int]:
    reader, writer = os.pipe()
    ours, theirs = (writer, reader) if we_write else (reader, writer)
    os.set_blocking(ours, False)
    return ours, theirs
