"""When each u3tp command runs: input is read while one job at a time runs on a second thread."""

import os
import sys
import threading
from collections import deque
from collections.abc import Iterator
from typing import BinaryIO

from bomber.errors import BomberError
from bomber.games.u3t.engine.options import EngineOptions
from bomber.games.u3t.engine.state import Engine, EngineJob, Interruption
from bomber.games.u3t.u3tp import Bare, Command, Help, parse_command
from bomber.system.stdout import is_closed_pipe
from bomber.text import printable

LINE_LIMIT = 4096
WAITING_LIMIT = 10_000

_QUESTIONS = (Bare("u3tp"), Bare("info"), Bare("debug"))


def run_engine(options: EngineOptions) -> None:
    """Answer the commands on stdin until `quit` or the end of input."""
    scheduler = _Scheduler(options)
    for command in _read_commands(sys.stdin.buffer):
        match command:
            case Bare("stop"):
                scheduler.finish(Interruption.STOP)
            case Bare("quit"):
                scheduler.finish(Interruption.QUIT)
                return
            case _:
                scheduler.submit(command)
    scheduler.finish(Interruption.END_OF_INPUT)


class _Scheduler:
    """Commands run under one lock, on whichever thread finds that no job is in their way."""

    def __init__(self, options: EngineOptions) -> None:
        self._engine = Engine(options, self._write)
        self._writing = threading.Lock()
        lock = threading.Lock()
        self._job_started = threading.Condition(lock)
        self._job_ended = threading.Condition(lock)
        self._job: EngineJob | None = None
        self._waiting: deque[Command] = deque()
        self._interruption = Interruption.COMMAND  # ends a job if anything waits behind it
        # A daemon, so that Ctrl-C need not wait for a job.
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, command: Command) -> None:
        with self._job_ended:
            job = self._job
            if job and job.takes_questions and (isinstance(command, Help) or command in _QUESTIONS):
                self._execute(command)
                return
            while self._job and len(self._waiting) >= WAITING_LIMIT:
                if self._job.ended_by == Interruption.END_OF_INPUT:
                    # To read no further would be to miss the `stop` that ends this search.
                    _complain(f"{WAITING_LIMIT:,} commands already wait for `stop`")
                    return
                self._job_ended.wait()
            self._waiting.append(command)
            self._advance()
            if job and job is self._job and job.ended_by == Interruption.COMMAND:
                self._job_ended.wait()  # so that a question asked next sees what `command` did

    def finish(self, interruption: Interruption) -> None:
        """Run every command so far, and stop each job among them that `interruption` may end."""
        with self._job_ended:
            self._interruption = interruption
            self._advance()
            while self._job:
                self._job_ended.wait()
            self._interruption = Interruption.COMMAND

    def _advance(self) -> None:
        while self._waiting and not self._job:
            self._job = self._execute(self._waiting.popleft())
            if self._job:
                self._job_started.notify()
        is_in_the_way = self._waiting or self._interruption > Interruption.COMMAND
        if self._job and is_in_the_way and self._interruption >= self._job.ended_by:
            self._job.stop.set()

    def _execute(self, command: Command) -> EngineJob | None:
        try:
            return self._engine.execute(command)
        except (ValueError, BomberError) as error:
            _complain(str(error))
            return None

    def _work(self) -> None:
        try:
            while True:
                self._run_job()
        except Exception as error:  # such as a thread that the system would not start
            if not is_closed_pipe(error):
                _complain(f"the engine cannot go on: {error!r}")
        finally:
            # The main thread may be waiting for input, which would wait for this answer.
            os._exit(1)

    def _run_job(self) -> None:
        with self._job_started:
            while (job := self._job) is None:
                self._job_started.wait()
        try:
            answer = job.run()
        except ValueError as error:
            _complain(str(error))
            answer = ""
        # Under the lock, so that whatever the client sends in reply finds the job gone.
        with self._job_ended:
            self._write(answer)
            self._job = None
            self._advance()
            self._job_ended.notify()

    def _write(self, text: str) -> None:
        # Python's own buffer would abort an exit that finds the daemon thread inside it.
        data = text.encode()
        with self._writing:
            while data:
                data = data[os.write(1, data) :]


def _read_commands(source: BinaryIO) -> Iterator[Command]:
    while line := source.readline(LINE_LIMIT + 1):
        if len(line) > LINE_LIMIT:
            _complain(f"a line is longer than the limit of {LINE_LIMIT} bytes")
            while line and not line.endswith(b"\n"):
                line = source.readline(LINE_LIMIT)
            continue
        try:
            command = parse_command(line.decode("utf-8-sig", "replace"))
        except ValueError as error:
            _complain(str(error))
            continue
        if command is not None:
            yield command


def _complain(message: str) -> None:
    os.write(2, f"{printable(message)}\n".encode())
