"""What ratings are fitted to: whole sets of games, since the games of a set share their luck."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from operator import sub

import msgspec

from bomber.contest.plan import GameRecord
from bomber.contest.stats.scores import PARTS, Moments, Score, ScoreRange, scores_of


class PlayedSet(msgspec.Struct, frozen=True, array_like=True, gc=False):
    entrants: tuple[int, ...]  # in rising order, which the other fields keep
    ranks: list[list[int]]  # in each game
    scores: list[Score] | None  # the mean of its games
    digest: int | None  # the same for sets that went the same way


class TableSoFar(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """The sets of some entrants in one seating, while all have gone the same way."""

    first: PlayedSet | None  # None once two have differed
    repeats: int = 0


VARIED = TableSoFar(None)


class Pairing(msgspec.Struct, gc=False):
    """The counted sets of two entrants, from the side of the one with the lower number."""

    sets: int = 0
    lead: int = 0  # the games in which it was ahead, less those in which it was behind
    scores: list[float] | None = None  # the parts of its summed score, then of the other's

    def summed_scores(self, scores: ScoreRange) -> tuple[float, float]:
        assert self.scores
        return scores.value(self.scores[:PARTS]), scores.value(self.scores[PARTS:])


class SetTally(msgspec.Struct, omit_defaults=True):
    """One entrant's counted sets."""

    sets: int = 0
    squares: int = 0  # of its `Pairing.lead` over each rival in each set
    # With more than two seats, these say how far the pairs at a table share their luck.
    decided: int = 0  # the rivals that it finished ahead of or behind, over all games
    net_squares: int = 0  # of the rivals behind it less those ahead, over all games
    scores: Moments | None = None
    score_leads: Moments | None = None  # over each rival
    repeats: int = 0  # sets that are not counted, since they only repeat another
    repeats_with: dict[int, int] = {}  # the same, by rival


def seating_of(game: GameRecord) -> tuple[int, ...]:
    """The same for each game of a set, and for any other set with the same games."""
    entrants = game.fixture.entrants
    first = entrants.index(min(entrants))
    return entrants[first:] + entrants[:first]


def played_set(games: Sequence[GameRecord], with_scores: bool) -> PlayedSet:
    """The games must all be scored."""
    entrants = tuple(sorted(games[0].fixture.entrants))
    ranks, digest, may_repeat = [], 0, True
    scores = [[0.0] * PARTS for _ in entrants] if with_scores else []
    for game in games:
        assert game.result
        seats, players = list(map(game.fixture.entrants.index, entrants)), game.result.players
        ranks.append([players[seat].rank for seat in seats])
        digest ^= game.digest or 0
        # A bot that always crashes must not have all its losses rated as one.
        may_repeat &= game.digest is not None and all(each.status == "ok" for each in players)
        if with_scores:
            by_seat = scores_of(game.result)
            for mean, seat in zip(scores, seats, strict=True):
                for part, value in enumerate(by_seat[seat]):
                    mean[part] += value / len(games)
    return PlayedSet(entrants, ranks, [*scores] or None, digest if may_repeat else None)


class SetTotals:
    def __init__(self) -> None:
        self.tallies = defaultdict[int, SetTally](SetTally)
        self.pairings = defaultdict[tuple[int, int], Pairing](Pairing)

    def add(self, played: PlayedSet, before: TableSoFar | None) -> TableSoFar:
        """While all sets of a table go the same way, they count as one. Returns its new state."""
        if before and before.first and before.first.digest == played.digest:
            self._note_repeats(played, 1)
            return TableSoFar(before.first, before.repeats + 1)
        if before and before.first and before.repeats:
            self._note_repeats(played, -before.repeats)
            self._count(before.first, before.repeats)
        self._count(played, 1)
        return VARIED if before or played.digest is None else TableSoFar(played)

    def _note_repeats(self, played: PlayedSet, count: int) -> None:
        for entrant in played.entrants:
            tally = self.tallies[entrant]
            tally.repeats += count
            for rival in played.entrants:
                if (repeats := tally.repeats_with.pop(rival, 0) + count) and rival != entrant:
                    tally.repeats_with[rival] = repeats

    def _count(self, played: PlayedSet, times: int) -> None:
        entrants, scores = played.entrants, played.scores
        tallies = [self.tallies[entrant] for entrant in entrants]
        for place, tally in enumerate(tallies):
            tally.sets += times
            for ranks in played.ranks if len(entrants) > 2 else ():
                own = ranks[place]
                decided, behind = len(ranks) - ranks.count(own), sum(map(own.__lt__, ranks))
                tally.decided += times * decided
                tally.net_squares += times * (2 * behind - decided) ** 2
        for first, second in combinations(range(len(entrants)), 2):
            lead = 0
            for ranks in played.ranks:
                lead += (ranks[first] < ranks[second]) - (ranks[first] > ranks[second])
            pairing = self.pairings[entrants[first], entrants[second]]
            pairing.sets += times
            pairing.lead += times * lead
            tallies[first].squares += times * lead * lead
            tallies[second].squares += times * lead * lead
            if scores:
                parts = zip(
                    pairing.scores or [0.0] * 2 * PARTS,
                    [*scores[first], *scores[second]],
                    strict=True,
                )
                pairing.scores = [total + times * part for total, part in parts]
        for place, score in enumerate(scores or ()):
            tally = tallies[place]
            tally.scores = tally.scores or Moments()
            tally.score_leads = tally.score_leads or Moments()
            tally.scores.add(score, times)
            for rival, other in enumerate(scores or ()):
                if rival != place:
                    tally.score_leads.add(list(map(sub, score, other)), times)
