"""Chooses the tables that say most: the least known entrant, and rivals near its rating."""

import math
import random
from collections import Counter
from collections.abc import Sequence

from bomber._core import StrengthFit
from bomber.contest.plan import GameRecord
from bomber.contest.stats.elo import ELO_PER_LOGIT
from bomber.contest.stats.ratings import pair_worth
from bomber.contest.stats.scoreboard import Scoreboard

_EVEN_GAME = 0.25  # the information in a game between equals
# One who wins or loses every game stays uncertain, and must not take up the whole league.
_LEAST_SHARE = 1 / 3
_FIRST_INFORMATION = (ELO_PER_LOGIT / 400) ** 2  # for the steps between two fits
_NEAR = 50 / ELO_PER_LOGIT  # the rivals of a newcomer
_WIDE = 200 / ELO_PER_LOGIT  # and of the others, so that a cycle such as rock-paper-scissors shows
_SUSPECT_FAILURES = 3


class Matchmaker:
    """Call `refit` now and then. In between, each game moves its players' strengths a little."""

    def __init__(self, board: Scoreboard, seed: int) -> None:
        self._board, self._roster = board, board.roster
        self._random = random.Random(seed)
        self._seats = board.plan.seats
        self._per_game = _EVEN_GAME * pair_worth(self._seats) * (self._seats - 1)
        self._in_play = [0] * len(board.tallies)  # games
        self._failures = Counter[int]()  # games in a row that were scored for nobody
        self.refit()

    def refit(self) -> StrengthFit:
        fit, roster = self._board.fit(), self._roster
        self._strengths, self._information = fit.strengths(), fit.information()
        self._games = games = [sum(tally.outcomes) for tally in self._board.tallies]
        for number in roster.current:
            if not games[number]:  # a new version starts where the last one stood
                earlier = filter(games.__getitem__, roster.by_name[roster.versions[number].name])
                self._strengths[number] = self._strengths[max(earlier, default=number)]
        return fit

    def choose(self) -> tuple[int, ...]:
        playing, strengths = self._roster.playing, self._strengths
        known = list(map(self._knowledge, playing))
        least = min(known)
        focus = playing[known.index(least)]
        is_new = 2 * least < sorted(known)[len(known) // 2]
        own, reach = strengths[focus], _NEAR if is_new else _WIDE
        rivals = [each for each in playing if each != focus]
        weights = [(1 + ((strengths[each] - own) / reach) ** 2) ** -2 for each in rivals]
        if self._failures:
            weights = [w / self._penalty(each) for w, each in zip(weights, rivals, strict=True)]
        table = [focus]
        while len(table) < self._seats:
            [place] = self._random.choices(range(len(rivals)), weights)
            table.append(rivals.pop(place))
            del weights[place]
        return tuple(table)

    def expect(self, table: Sequence[int]) -> None:
        """A game of these has been handed out."""
        for entrant in table:
            self._in_play[entrant] += 1

    def learn(self, game: GameRecord) -> None:
        entrants = game.fixture.entrants
        for entrant in entrants:
            self._in_play[entrant] -= 1
        if game.error or not game.result:
            self._failures.update(entrants)
            return
        before, worth = [self._strengths[each] for each in entrants], pair_worth(self._seats)
        ranks = [player.rank for player in game.result.players]
        for seat, entrant in enumerate(entrants):
            self._failures.pop(entrant, None)
            self._games[entrant] += 1
            surprise = 0.0
            for other in range(len(entrants)):
                if other != seat:
                    chance = 0.5 + 0.5 * math.tanh((before[seat] - before[other]) / 2)
                    score = (ranks[seat] < ranks[other]) + (ranks[seat] == ranks[other]) / 2
                    surprise += worth * (score - chance)
                    self._information[entrant] += worth * chance * (1 - chance)
            self._strengths[entrant] += surprise / (self._information[entrant] + _FIRST_INFORMATION)

    @property
    def is_hopeless(self) -> bool:
        """Whether too few are left whose games do not all fail."""
        suspects = sum(count >= _SUSPECT_FAILURES for count in self._failures.values())
        return len(self._roster.playing) - suspects < self._seats

    def _knowledge(self, entrant: int) -> float:
        games = self._games[entrant] * self._per_game
        coming = self._in_play[entrant] * self._per_game
        if entrant == self._roster.anchor:  # its error is part of everybody's
            known = (games + coming) / math.sqrt(len(self._roster.playing))
        else:
            known = max(self._information[entrant], games * _LEAST_SHARE) + coming
        return (known + 1) * self._penalty(entrant) if entrant in self._failures else known

    def _penalty(self, entrant: int) -> float:
        """A bot may make the game fail. Such games say nothing, so it gets fewer and fewer."""
        return 4.0 ** min(self._failures[entrant], 100)
