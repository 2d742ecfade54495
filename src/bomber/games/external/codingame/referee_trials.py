"""Finds out, before any game, what an old-style referee does with a seed.

A trial starts the referee, gives its first bot's answer one line short, and then ends its input.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from time import perf_counter

from msgspec.structs import replace

from bomber._core import Timer
from bomber.games.external.codingame.game import RefereeGame
from bomber.games.external.codingame.referee import opening_lines
from bomber.games.external.confined_copy import can_confine, confined_copy
from bomber.games.external.program_game import seed_variables, with_own_variables
from bomber.match.blame import host_failures
from bomber.match.journal import Journal, Log
from bomber.system.process import Process
from bomber.system.programs import runnable
from bomber.system.reactor import Reactor

_DEMAND = re.compile(rb"###Output +\d +(\d{1,4})\s")
_SEED = 12345
_START_SECONDS = 20.0
_QUIET_SECONDS = 0.3  # before its input ends
_EXIT_SECONDS = 5.0
_KEPT_BYTES = 1 << 20


def takes_seed_line(game: RefereeGame, seats: int) -> bool:
    """Whether the referee gets just as far with a `###Seed` line as without.

    One that does not know the line may fail, or take `###Start` for a move and get further.
    """
    games = [replace(game, seed_as="line"), replace(game, seed_as="none")]
    with_seed, without = (trial.progress() for trial in _trials(games, seats))
    return with_seed == without


def repeats(game: RefereeGame, seats: int) -> bool:
    starts = {trial.output.partition(b"###Output")[0] for trial in _trials([game] * 3, seats)}
    return len(starts) == 1


def _trials(games: Sequence[RefereeGame], seats: int) -> list["_Trial"]:
    """Confined, unless the referee then never asks for a move. No game can start without them."""
    if can_confine():
        trials = _run(list(map(confined_copy, games)), seats)
        if any(trial.is_asking for trial in trials):
            return trials
    return _run(games, seats)


def _run(games: Sequence[RefereeGame], seats: int) -> list["_Trial"]:
    with host_failures(), closing(Reactor()) as reactor, ExitStack() as cleanup:

        def on_exit() -> None:
            if all(trial.process.exit_code is not None for trial in trials):
                reactor.stop()

        trials = []
        for game in games:
            trials.append(_Trial(reactor, game, seats, on_exit))
            cleanup.callback(trials[-1].process.close)
        reactor.run()
    return trials


class _Trial:
    def __init__(
        self, reactor: Reactor, game: RefereeGame, seats: int, on_exit: Callable[[], None]
    ) -> None:
        self.output = b""
        self._before_end: bytes | None = None  # its output while its input was open
        self.is_asking = False
        self._timer = Timer(reactor, self._end_input)
        self._timer.set(
            perf_counter() + min(_START_SECONDS, game.engine_ms / 1000 or _START_SECONDS)
        )
        log = Log(Journal(lambda seat, line: None), 0, "", 0)
        command, variables = runnable(game.seeded_command(_SEED)), seed_variables(_SEED)
        if sandbox := game.confinement():
            variables = with_own_variables(variables)
        self.process = Process(
            reactor,
            command,
            game.cwd,
            log,
            self._hear,
            on_exit,
            variables=variables,
            sandbox=sandbox,
        )
        self.process.write(opening_lines(game, seats, _SEED))

    def progress(self) -> list[int]:
        """How far it got before its input ended, and after, since some take that for a move."""
        outputs = self._before_end or self.output, self.output
        return [output.count(word) for output in outputs for word in (b"###Output", b"###End")]

    def _hear(self, data: bytes) -> None:
        self.output += data[: _KEPT_BYTES - len(self.output)]
        if not self.is_asking and (demand := _DEMAND.search(self.output)):
            self.is_asking = True
            self.process.write(b"\n" * (int(demand[1]) - 1))
            self._timer.set(perf_counter() + _QUIET_SECONDS)

    def _end_input(self) -> None:
        self._before_end = self.output
        if self.process.exit_code is None:
            self.process.stop(_EXIT_SECONDS)
