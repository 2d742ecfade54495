"""Tells a program's own crashes on a cluster from those of a badly set-up worker.

A game in which a program crashes is played again on the other workers. If the program then plays
it through, the workers where it crashed lack something, and get no more of its games. If it
crashes on all of them, the fault is its own, and its later crashes there count at once. But one
that has never worked on any of them is first tried on this machine, since all may lack something.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from bomber.contest.executors.job import UnfitEntrantError
from bomber.contest.plan import Fixture, GameRecord
from bomber.errors import HostError
from bomber.match.blame import forfeited

_GAME = -1  # stands for the game's own program, beside the entrants' indexes
_TRIES_HERE = 3  # so that a program that crashes by chance does not stop the run


class TryReport(NamedTuple):
    """Of the programs in one try at a game."""

    crashed: list[int]  # or never got going
    sound: list[int]  # those that played with no fault


Tries = Mapping[str, TryReport]  # of one game, by worker


class Placement:
    def __init__(
        self,
        entrants: Sequence[str],
        say: Callable[[str], None],
        play_here: Callable[[Fixture], GameRecord | None],
    ) -> None:
        self._names, self._say, self._play_here = [*entrants, "the game"], say, play_here
        self._worked_only_here = Counter[int]()
        self._barred = defaultdict[int, set[str]](set)  # workers, by program
        self._has_run = defaultdict[int, set[str]](set)
        self._crashes_anyway = defaultdict[int, set[str]](set)

    def choices(self, entrants: Iterable[int], workers: Collection[str], tries: Tries) -> set[str]:
        """The best workers for a game. A barred one is better than none."""
        able = self._able(entrants, workers)
        return able - tries.keys() or able or set(workers)

    def review(
        self, game: GameRecord, worker: str, workers: Collection[str], tries: Tries
    ) -> Tries | None:
        """Learn from a game. Returns None if it counts, or else the `tries` for its next."""
        tries = {**tries, worker: _report(game)}
        for there, report in tries.items():
            for program in report.sound:
                self._has_run[program].add(there)
                if there not in self._crashes_anyway[program]:
                    self._bar(program, _crashed_on(program, tries))
        crashed, able = tries[worker].crashed, self._able(game.fixture.entrants, workers)
        for program in crashed:
            if worker in self._barred[program] and able:
                return tries
            if worker in self._barred[program] - self._has_run[program]:
                raise HostError(
                    f"game {game.fixture.number} was not played: no worker that is there can run"
                    f" both {self._names[program]} and its rivals"
                )
        suspects = [each for each in crashed if {worker, *able} - self._crashes_anyway[each]]
        if suspects and able - tries.keys():
            return tries
        if self._works_only_here(game, suspects):
            return tries
        for program in suspects:
            if not self._crashes_anyway[program]:
                name = self._names[program]
                self._say(f"{name} fails on every worker, so that counts as its own fault")
            self._crashes_anyway[program] |= _crashed_on(program, tries)
        return None

    def _works_only_here(self, game: GameRecord, suspects: Iterable[int]) -> bool:
        unproven = {each for each in suspects if each != _GAME and not self._has_run[each]}
        here = self._play_here(game.fixture) if unproven else None
        working = unproven.intersection(_report(here).sound if here else ())
        self._worked_only_here.update(working)
        for program in working:
            if self._worked_only_here[program] >= _TRIES_HERE and game.result:
                fault = game.result.players[game.fixture.entrants.index(program)].fault
                raise UnfitEntrantError(
                    program,
                    f"{self._names[program]} plays on this machine but on no worker, so its games"
                    f" are not scored. They may lack something. There it {fault}",
                )
        return bool(working)

    def _able(self, entrants: Iterable[int], workers: Collection[str]) -> set[str]:
        return set(workers).difference(*(self._barred[each] for each in (*entrants, _GAME)))

    def _bar(self, program: int, workers: Iterable[str]) -> None:
        for worker in sorted({*workers} - self._barred[program]):
            self._barred[program].add(worker)
            self._say(
                f"worker {worker} gets no games of {self._names[program]}, which failed there in"
                " a game that it played through elsewhere"
            )


def _crashed_on(program: int, tries: Tries) -> set[str]:
    return {worker for worker, report in tries.items() if program in report.crashed}


def _report(game: GameRecord) -> TryReport:
    if not game.result:
        return TryReport([_GAME], [])
    seated = list(zip(game.fixture.entrants, game.result.players, strict=True))
    return TryReport(
        [entrant for entrant, player in seated if player.status == "crashed" or forfeited(player)],
        [_GAME, *(entrant for entrant, player in seated if player.status == "ok" and player.moves)],
    )
