"""The site of a match's or tournament's directory, which may still be filling."""

from functools import lru_cache
from itertools import islice, takewhile
from pathlib import Path
from threading import Lock
from time import monotonic

import msgspec

from bomber.arena.plan import GameRecord, Sprt
from bomber.arena.stats.public import public_names, public_summary
from bomber.arena.stats.summary import Summary
from bomber.arena.store.database import reading
from bomber.arena.store.report import read_report
from bomber.match.game import Game
from bomber.viewer.recording import Recording, read_recording
from bomber.viewer.site import Home, Site, title_of

PAGE_GAMES = 50

_REST = 4  # times as long as the last reading took, so that the run keeps its cores


class Standings(msgspec.Struct):
    game: str
    title: str
    format: str
    entrants: list[str]
    sprt: Sprt | None
    summary: Summary
    llr_trace: list[tuple[int, float]]


class Results(msgspec.Struct):
    games: list[GameRecord]
    next: int | None  # where the next page starts


class StandingsSite(Site):
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._lock = Lock()
        self._read_recording = lru_cache(4)(read_recording)
        super().__init__(Home("standings", title_of(directory)), self._read_standings().page)

    def overview(self) -> Standings:
        with self._lock:
            if monotonic() >= self._stale_at:
                self._read_standings()
            return self._standings

    def public_overview(self) -> Standings:
        standings = self.overview()
        names = public_names(standings.entrants)
        summary = public_summary(standings.summary, names)
        return msgspec.structs.replace(standings, entrants=list(names.values()), summary=summary)

    def results(self, first: int, entrants: set[int]) -> Results:
        # Games end out of order. Past the first gap, a page would skip those still in play.
        summary = self.overview().summary
        last = summary.games + summary.failed
        with reading(self._directory) as store:
            counted = takewhile(lambda game: game.fixture.number <= last, store.games(first))
            wanted = (game for game in counted if entrants <= {*game.fixture.entrants})
            games = list(islice(wanted, PAGE_GAMES + 1))
        more = games.pop().fixture.number if len(games) > PAGE_GAMES else None
        return Results(games, more)

    def recording(self, number: int) -> Recording:
        with reading(self._directory) as store:
            game = next(store.games(number, 1), None)
        if not game or game.fixture.number != number or not game.replay:
            raise LookupError(f"game {number} has no replay")
        path = (self._directory / game.replay).resolve()
        if not path.is_relative_to(self._directory.resolve()):
            raise LookupError(f"the replay of game {number} lies outside the run's directory")
        return self._read_recording(path)

    def _read_standings(self) -> Game:
        began = monotonic()
        report = read_report(self._directory)
        plan = report.plan
        self._standings = Standings(
            plan.game.name,
            plan.game.title,
            str(plan.format.__struct_config__.tag),
            [entrant.name for entrant in plan.entrants],
            plan.sprt,
            report.summary,
            report.llr_trace,
        )
        self._stale_at = monotonic() + _REST * (monotonic() - began)
        return plan.game
