"""Which of a cluster's workers may play a game, by what has run on each of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from bomber.arena.plan import GameRecord
from bomber.match.blame import forfeited

GAME = -1  # stands for the game's own program, beside the entrants' indexes


class Placement:
    """A program that fails on a worker where it has never run may lack something there.

    So its failure counts only where it has run, or once it has failed on every worker.
    """

    def __init__(self) -> None:
        self._ran = defaultdict[int, set[str]](set)  # workers, by program
        self._failed = defaultdict[int, set[str]](set)
        self._named: set[tuple[int, str]] = set()

    def allowed(self, entrants: Iterable[int], workers: Collection[str]) -> set[str]:
        allowed = set(workers)
        for program in (*entrants, GAME):
            failed = self._failed[program]
            if self._ran[program] or not failed.issuperset(workers):
                allowed -= failed
        return allowed

    def counts(
        self, game: GameRecord, worker: str, workers: Collection[str], tried: Iterable[str]
    ) -> bool:
        """Take note of a game from `worker`. `tried` are the workers that had it before."""
        failures = {GAME: game.result is None}
        if game.result:
            failures |= dict(
                zip(game.fixture.entrants, map(forfeited, game.result.players), strict=True)
            )
        for program, has_failed in failures.items():
            if not has_failed:
                self._ran[program].add(worker)
                self._failed[program].discard(worker)
            elif worker not in self._ran[program]:
                self._failed[program].add(worker)
            else:  # this game fails even where the program runs, so it tells nothing of the others
                self._failed[program].difference_update(tried)
        failing = [program for program, has_failed in failures.items() if has_failed]
        return not failing or worker in self.allowed(failing, {*workers, worker})

    def news(self, entrants: Iterable[int]) -> Iterator[tuple[int, str]]:
        """Each program with a worker that cannot run it though another can, once."""
        for program in (*entrants, GAME):
            for worker in sorted(self._failed[program]) if self._ran[program] else ():
                if (program, worker) not in self._named:
                    self._named.add((program, worker))
                    yield program, worker
