"""Drives a run: takes each game from the store or has it played, and scores it in order."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing
from pathlib import Path

import msgspec

from bomber.arena.local import local_executor
from bomber.arena.plan import Fixture, Game, Match, Plan
from bomber.arena.play import Executor, Job, Played
from bomber.arena.schedule import batches
from bomber.arena.scoreboard import Scoreboard
from bomber.arena.store import Store, writing
from bomber.errors import BomberError, EngineError

FAILURES_IN_A_ROW = 10  # that end a match, whose games all have the same programs


class Venue(msgspec.Struct, frozen=True):
    """Where a plan is played and recorded. None of it changes the results."""

    workers: int | None = None  # games at once; None is 1 here, and every thread of a cluster
    scheduler: str | None = None
    out: Path | None = None
    replay_suffix: str | None = ".jsonl"


def run(
    board: Scoreboard, venue: Venue, on_game: Callable[[Game], None], say: Callable[[str], None]
) -> None:
    """Play the board's plan to its end. `on_game` hears of each game once it is on the board."""
    with ExitStack() as stack:
        store = stack.enter_context(writing(venue.out, board.plan)) if venue.out else None
        if store and (stored := store.count()):
            say(f"resuming: {venue.out} already holds {stored:,} games")
        with _executor(board.plan, venue, say) as executor:
            source = _Source(executor, store, venue.replay_suffix, say)
            error = _score(board, source, on_game)
        if error:
            # A failure of the set-up is no result: once it is mended, the games are played.
            if store:
                store.forget_failures()
            raise EngineError(error)
        source.discard_after(board.scored + board.failed)
        board.finished = True


def _executor(
    plan: Plan, venue: Venue, say: Callable[[str], None]
) -> AbstractContextManager[Executor]:
    directory = venue.out or Path()
    if not venue.scheduler:
        return local_executor(plan, directory, venue.workers or 1)
    try:
        from bomber.arena.cluster import Cluster
    except ModuleNotFoundError:
        raise BomberError(
            '--scheduler needs Dask; in a clone of bomber, run: pip install ".[cluster]"'
        ) from None
    return closing(Cluster(plan, directory, venue.scheduler, venue.workers, say))


def _score(board: Scoreboard, source: "_Source", on_game: Callable[[Game], None]) -> str | None:
    """Returns why the run is hopeless, if it is."""
    failures = 0
    for batch in batches(board):
        for game in source.games(batch):
            board.add(game)
            on_game(game)
            if board.duel and board.duel.verdict:
                return None
            failures = failures + 1 if game.error else 0
            if failures == FAILURES_IN_A_ROW and isinstance(board.plan.format, Match):
                return f"stopped because {failures} games in a row failed"
    return None if board.scored else "every game failed"


class _Source:
    """Gives games in schedule order, whatever the order in which they end."""

    def __init__(
        self,
        executor: Executor,
        store: Store | None,
        replay_suffix: str | None,
        say: Callable[[str], None],
    ) -> None:
        self._executor, self._store, self._say = executor, store, say
        self._resumed = store if store and store.count() else None
        self._replay_suffix = replay_suffix if store else None
        self._ended: dict[int, Game] = {}
        self._next = 1
        self._playing = 0
        if store and replay_suffix:
            _make_directory(store.directory / "replays")

    def games(self, fixtures: Iterator[Fixture]) -> Iterator[Game]:
        for fixture in fixtures:
            if self._resumed and (game := self._resumed.find(fixture)):
                self._ended[fixture.number] = game
            else:
                replay = self._replay_suffix and f"replays/{fixture.number:06}{self._replay_suffix}"
                self._executor.submit(Job(fixture, replay))
                self._playing += 1
            yield from self._due()
            while self._playing and not self._executor.has_room():
                self._keep(self._executor.take())
                yield from self._due()
        while self._playing:
            self._keep(self._executor.take())
            yield from self._due()

    def discard_after(self, number: int) -> None:
        """Drop what was played past a verdict, so that the number of workers leaves no trace."""
        if self._store and (self._playing or self._ended):
            self._store.forget_after(number)
            for folder in "replays", "logs":
                for path in (self._store.directory / folder).glob("*.*"):
                    stem = path.name.partition(".")[0]
                    if stem.isdecimal() and int(stem) > number:
                        path.unlink()

    def _due(self) -> Iterator[Game]:
        while game := self._ended.pop(self._next, None):
            self._next += 1
            yield game

    def _keep(self, played: Played) -> None:
        game, log = played
        number = game.fixture.number
        if self._store:
            if log:
                _write_log(self._store.directory / "logs" / f"{number:06}.log", log)
            self._store.add(game)
        else:
            for line in log:
                self._say(f"game {number}: {line}")
        self._playing -= 1
        self._ended[number] = game


def _make_directory(path: Path) -> None:
    try:
        path.mkdir(exist_ok=True)
    except OSError as error:
        raise BomberError(f"{path}: {error.strerror}") from None


def _write_log(path: Path, lines: list[str]) -> None:
    _make_directory(path.parent)
    try:
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8", "replace")
    except OSError as error:
        raise BomberError(f"{path}: {error.strerror}") from None
