"""Chooses the tables that say most: the least known entrant, and rivals near its rating.

By score, every rival says as much as any other, so all are met alike.
"""

import math
import random
from collections import Counter
from collections.abc import Sequence

from bomber.contest.plan import GameRecord
from bomber.contest.stats.elo import ELO_PER_LOGIT
from bomber.contest.stats.ratings import Fit
from bomber.contest.stats.scoreboard import Scoreboard

_EVEN_GAME = 0.25  # the information in a game between equals
# One who wins or loses every game stays uncertain, and must not take up the whole league.
_LEAST_SHARE = 1 / 3
_NEAR = 50 / ELO_PER_LOGIT  # the rivals of a newcomer
_WIDE = 200 / ELO_PER_LOGIT  # and of the others, so that a cycle such as rock-paper-scissors shows
_SUSPECT_FAILURES = 3


class Matchmaker:
    """Call `refit` now and then. In between, each game moves its players' strengths a little."""

    def __init__(self, board: Scoreboard, seed: int) -> None:
        self._board, self._roster = board, board.roster
        self._random = random.Random(seed)
        self._seats, self._table_size = board.plan.seats, board.plan.table_size
        self._by_wins = board.plan.ranked_by == "wins"
        self._in_play = [0] * len(board.tallies)  # games
        self._failures = Counter[int]()  # games in a row that were scored for nobody
        self.refit()

    def refit(self) -> Fit:
        fit, roster = self._board.fit(), self._roster
        self._strengths = list(fit.strengths.values)
        self._information, self._priors = fit.strengths.core.information(), fit.strengths.priors
        self._worth = fit.strengths.worth / self._seats  # of one game between two
        self._per_game = self._worth * (self._table_size - 1) * (_EVEN_GAME if self._by_wins else 1)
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
        own, reach = strengths[focus], (_NEAR if is_new else _WIDE) if self._by_wins else math.inf
        rivals = [each for each in playing if each != focus]
        weights = [(1 + ((strengths[each] - own) / reach) ** 2) ** -2 for each in rivals]
        if self._failures:
            pairs = zip(weights, rivals, strict=True)
            weights = [weight / _penalty(self._failures[each]) for weight, each in pairs]
        if repeats := self._board.sets.tallies[focus].repeats_with:
            pairs = zip(weights, rivals, strict=True)
            weights = [weight / _penalty(repeats.get(each, 0)) for weight, each in pairs]
        table = [focus]
        while len(table) < self._table_size:
            [place] = self._random.choices(range(len(rivals)), weights)
            table.append(rivals.pop(place))
            del weights[place]
        return tuple(table)

    def expect(self, table: Sequence[int]) -> None:
        """A game of these has been handed out."""
        for entrant in table:
            self._in_play[entrant] += 1

    def learn(self, game: GameRecord, was_chosen: bool = True) -> None:
        """A failure casts suspicion only if the game was chosen here, and not left over."""
        entrants = game.fixture.entrants
        for entrant in entrants:
            self._in_play[entrant] -= 1
        if game.error or not game.result:
            self._failures.update(entrants if was_chosen else ())
            return
        before, worth = [self._strengths[each] for each in entrants], self._worth
        ranks = [player.rank for player in game.result.players]
        for seat, entrant in enumerate(entrants):
            self._failures.pop(entrant, None)
            self._games[entrant] += 1
            if not self._by_wins:
                self._information[entrant] += self._per_game
                continue
            surprise = 0.0
            for other in range(len(entrants)):
                if other != seat:
                    chance = 0.5 + 0.5 * math.tanh((before[seat] - before[other]) / 2)
                    score = (ranks[seat] < ranks[other]) + (ranks[seat] == ranks[other]) / 2
                    surprise += worth * (score - chance)
                    self._information[entrant] += worth * chance * (1 - chance)
            self._strengths[entrant] += surprise / self._information[entrant]

    @property
    def is_hopeless(self) -> bool:
        """Whether too few are left whose games do not all fail."""
        suspects = sum(count >= _SUSPECT_FAILURES for count in self._failures.values())
        return len(self._roster.playing) - suspects < self._table_size

    def _knowledge(self, entrant: int) -> float:
        games = self._games[entrant] * self._per_game
        coming = self._in_play[entrant] * self._per_game
        if entrant == self._roster.anchor:  # its error is part of everybody's
            known = (games + coming) / math.sqrt(len(self._roster.playing))
        else:
            seen = self._information[entrant] - self._priors[entrant]
            repeated = self._board.sets.tallies[entrant].repeats * self._seats * self._per_game
            known = max(seen + repeated, games * _LEAST_SHARE) + coming
        if entrant in self._failures:
            return (known + self._per_game) * _penalty(self._failures[entrant])
        return known


def _penalty(wasted: int) -> float:
    """Games that fail or only repeat others say nothing, so fewer and fewer such are chosen."""
    return 4.0 ** min(wasted, 100)
