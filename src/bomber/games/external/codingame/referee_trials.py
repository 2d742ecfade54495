"""Finds out, before any game, what an old-style referee does with a seed."""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from time import monotonic

from msgspec.structs import replace

from bomber.games.external.codingame.game import RefereeGame
from bomber.games.external.codingame.referee import opening_lines
from bomber.match.blame import host_failures
from bomber.match.journal import Journal, Log
from bomber.system.process import Process
from bomber.system.programs import runnable
from bomber.system.reactor import Reactor, Timer

_DEMAND = re.compile(rb"###Output +\d +(\d{1,4})\s")
_SEED = 12345
_START_SECONDS = 20.0
_QUIET_SECONDS = 0.5  # in which a referee shows that it does not wait for the first answer
_KEPT_BYTES = 1 << 20


def takes_seed_line(game: RefereeGame, seats: int) -> bool:
    """One that does not may fail, or take `###Start` for the first bot's move and go on."""
    with_seed, without = _openings(
        [replace(game, seed_as="line"), replace(game, seed_as="none")], seats
    )
    return _demands(with_seed) == _demands(without)


def repeats(game: RefereeGame, seats: int) -> bool:
    return len(set(_openings([game] * 3, seats))) == 1


def _demands(output: bytes) -> tuple[int, int]:
    return output.count(b"###Output"), output.count(b"###End")


def _openings(games: Sequence[RefereeGame], seats: int) -> list[bytes]:
    """What each prints when it is started and given no whole answer."""
    with host_failures(), closing(Reactor()) as reactor, ExitStack() as cleanup:
        trials = [_Opening(reactor, game, seats) for game in games]

        def on_end() -> None:
            if all(trial.has_ended for trial in trials):
                reactor.stop()

        for trial in trials:
            cleanup.enter_context(closing(trial.start(on_end)))
        reactor.run()
    return [bytes(trial.output) for trial in trials]


class _Opening:
    def __init__(self, reactor: Reactor, game: RefereeGame, seats: int) -> None:
        self.output = bytearray()
        self.has_ended = self._is_asking = False
        self._reactor, self._game, self._seats = reactor, game, seats

    def start(self, on_end: Callable[[], None]) -> Process:
        def end() -> None:
            self.has_ended = True
            on_end()

        game, self._timer = self._game, Timer(self._reactor, end)
        self._timer.set(monotonic() + min(_START_SECONDS, game.engine_ms / 1000 or _START_SECONDS))
        log = Log(Journal(lambda seat, line: None), 0, "", 0)
        command, variables = runnable(game.seeded_command(_SEED)), {"BOMBER_SEED": str(_SEED)}
        process = Process(
            self._reactor, command, game.cwd, log, self._hear, end, variables=variables
        )
        self._process = process
        process.write(opening_lines(game, self._seats, _SEED))
        return process

    def _hear(self, data: bytes) -> None:
        self.output += data[: _KEPT_BYTES - len(self.output)]
        if not self._is_asking and (demand := _DEMAND.search(self.output)):
            # One line short, so that it goes on only if it took one of ours for a move.
            self._is_asking = True
            self._process.write(b"\n" * (int(demand[1]) - 1))
            self._timer.set(min(self._timer.when, monotonic() + _QUIET_SECONDS))
