"""Writes down ratings as they move."""

from bomber._core import StrengthFit
from bomber.arena.stats.scoreboard import Scoreboard
from bomber.league.ratings import anchored
from bomber.league.roster import Roster
from bomber.league.store import LeagueStore

_GROWTH = 1.1  # of a version's games between two of its points


class History:
    def __init__(self, league: LeagueStore) -> None:
        self._league = league
        self._games = league.last_points()

    def note(self, board: Scoreboard, roster: Roster, fit: StrengthFit) -> None:
        points = []
        for number, rating in enumerate(anchored(fit, roster.anchor)):
            games = sum(board.tallies[number].outcomes)
            if games > self._games.get(number, 0) * _GROWTH:
                self._games[number] = games
                points.append((number, games, rating))
        if points:
            self._league.add_points(points, board.scored)
