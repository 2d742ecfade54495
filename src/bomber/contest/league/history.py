"""Writes down ratings as they move."""

from collections.abc import Callable
from time import perf_counter

from bomber._core import StrengthFit
from bomber.contest.league.ratings import anchored
from bomber.contest.league.roster import Roster
from bomber.contest.league.store import LeagueStore
from bomber.contest.stats.scoreboard import Scoreboard

_GROWTH = 1.1  # of a version's games between two of its points
_REST = 20  # times as long as the last fit of the ratings took


class History:
    def __init__(self, league: LeagueStore) -> None:
        self._league = league
        self._due = 0.0
        self._games = league.last_points()

    @property
    def is_due(self) -> bool:
        return perf_counter() >= self._due

    def note(self, board: Scoreboard, roster: Roster, fit: Callable[[], StrengthFit]) -> None:
        began, points = perf_counter(), []
        for number, rating in enumerate(anchored(fit(), roster.anchor)):
            games = sum(board.tallies[number].outcomes)
            if games > self._games.get(number, 0) * _GROWTH:
                self._games[number] = games
                points.append((number, games, rating))
        if points:
            self._league.add_points(points, board.scored)
        self._due = began + _REST * (perf_counter() - began)
