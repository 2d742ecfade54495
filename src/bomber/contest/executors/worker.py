"""A process that plays fixtures one after another, and cannot outlive its parent."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Pipe
from pathlib import Path

from bomber.contest.executors.job import Job, Played, retried
from bomber.contest.executors.player import job_player
from bomber.contest.plan import Plan
from bomber.errors import BomberError, HostError
from bomber.system.cores import pin
from bomber.system.signals import notice_stops
from bomber.system.workers import exit_when_stdin_ends, given_connection, readable, start_own_module

ATTEMPTS = 3  # at a game whose worker dies

_IDLE_SECONDS = 0.5
_GRACE_SECONDS = 2


class WorkerLostError(HostError):
    pass


class Worker:
    """The parent's end. Jobs come back in the order in which they were sent, until one fails."""

    def __init__(
        self,
        plan: Plan,
        directory: Path,
        cores: Collection[int] = (),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        """It and its bots keep to `cores`, if any are given."""
        self.cores = cores
        try:
            retried(partial(self._start, environment))
        except HostError as error:
            raise HostError(f"cannot start a worker: {error}") from None
        if cores:
            pin(self._process.pid, cores)
        self.send((plan, directory))

    def send(self, message: Job | tuple[Plan, Path]) -> None:
        with suppress(ConnectionError):  # `receive` reports the loss
            self.connection.send(message)

    def receive(self) -> Played:
        try:
            reply: Played | BomberError = self.connection.recv()
        except (EOFError, OSError):
            raise WorkerLostError("its worker died") from None
        if isinstance(reply, BomberError):
            raise reply
        return reply

    def dismiss(self) -> None:
        """Tell it to end, abandoning the game that it is playing."""
        assert self._process.stdin
        self._process.stdin.close()

    def close(self) -> None:
        self.dismiss()
        self._process.wait()
        self.connection.close()

    def _start(self, environment: Mapping[str, str] | None) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            self._process = start_own_module(__name__, theirs.fileno(), environment)


def answering(workers: Collection[Worker]) -> list[Worker]:
    """Waits until some have an answer, or have died."""
    by_connection = {each.connection: each for each in workers}
    return [by_connection[ready] for ready in readable(by_connection)]


def main() -> None:
    connection = given_connection()
    notice_stops()
    with suppress(EOFError, ConnectionError):
        try:
            retried(partial(exit_when_stdin_ends, _GRACE_SECONDS))
            plan, directory = connection.recv()
            if (program := plan.game.program) and program.cwd:
                os.chdir(program.cwd)  # On a cluster, a Python game's relative paths start there.
            with job_player(plan, directory) as player:
                while True:
                    # Nobody watches a kept program, and it could slow the other workers' games.
                    if player.keeps_programs and not connection.poll(_IDLE_SECONDS):
                        player.end_programs()
                    connection.send(player.play(connection.recv()))
        except BomberError as error:
            connection.send(error)
