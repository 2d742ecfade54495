"""The run's side of practice games: it seats those that were asked for, and keeps their records."""

import secrets
from collections.abc import Sequence

from bomber.contest.league.site_link import SiteLink
from bomber.contest.plan import PRACTICE_ROUND, Fixture, GameRecord
from bomber.contest.site.practice import (
    PRACTICE,
    Practice,
    asked_before,
    note_game,
    practice_queue,
)
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.database import LOGS, REPLAYS
from bomber.contest.store.league import LeagueStore
from bomber.errors import InputError

_TRIES = 3  # at a game during which the run fails, since that game may be the cause


class PracticeGames:
    def __init__(self, league: LeagueStore, site: SiteLink) -> None:
        self._league, self._site = league, site
        self._queue: list[Practice] = []
        self._changes = 0
        self._in_play: set[int] = set()  # Any other that is `playing` was left by a kill.

    def next_due(self) -> Practice | None:
        if (changes := self._site.changes()) != self._changes:
            self._queue, self._changes = practice_queue(self._site.database), changes
        return next((each for each in self._queue if each.number not in self._in_play), None)

    def next_fixture(self, board: Scoreboard) -> Fixture | None:
        while asked := self.next_due():
            site = self._site.database
            self._changes = 0  # so that the queue is read again
            try:
                fixture = self._fixture(asked, board)
            except InputError as error:
                note_game(site, asked.number, "failed", error=str(error))
                continue
            for folder in PRACTICE, f"{PRACTICE}/{REPLAYS}", f"{PRACTICE}/{LOGS}":
                self._league.make_folder(folder)
            note_game(site, asked.number, "playing")
            self._site.practice_tries[asked.number] += 1
            self._in_play.add(asked.number)
            return fixture
        return None

    def keep(self, game: GameRecord, log: Sequence[str]) -> None:
        number, site = game.fixture.number, self._site.database
        self._league.replace_log(number, log, f"{PRACTICE}/{LOGS}")
        if game.is_game_failure:  # Its own error may quote the game's source.
            note_game(site, number, "failed", game, "the game itself failed")
        else:
            note_game(site, number, "done", game)
        del self._site.practice_tries[number]
        self._in_play.remove(number)
        self._changes = 0

    def _fixture(self, asked: Practice, board: Scoreboard) -> Fixture:
        """InputError says why there can be none."""
        plan, names = board.plan, (asked.entrant, *asked.rivals)
        if self._site.practice_tries[asked.number] >= _TRIES:
            raise InputError("the host's machine could not play it")
        if len(names) != plan.seats:
            raise InputError(f"a game needs {plan.seats} bots, not {len(names)}")
        table = tuple(board.roster.playing_version(name) for name in names)
        shift = -asked_before(self._site.database, asked) % plan.seats
        seed = secrets.randbits(plan.secret.bits if plan.secret else 31)
        return Fixture(asked.number, PRACTICE_ROUND, seed, table[shift:] + table[:shift])
