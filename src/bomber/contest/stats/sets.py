"""What ratings are fitted to: whole sets of games, since the games of a set share their luck."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from operator import sub

import msgspec

from bomber.contest.plan import GameRecord, Plan
from bomber.contest.stats.scores import (
    MEAN,
    PARTS,
    WORST,
    Moments,
    Score,
    ScoreRange,
    merit_alone,
    scores_of,
)
from bomber.match.referee import ranks_of
from bomber.match.result import Result


class PlayedSet(msgspec.Struct, frozen=True, array_like=True, gc=False):
    entrants: tuple[int, ...]  # in rising order, which the other fields keep
    ranks: list[list[int]]  # at each of their meetings
    scores: list[Score] | None  # the mean of its games
    digest: int | None  # the same for sets that went the same way
    # Whether a game for one gave no score. Its rival's lead then shows only the luck of the seed.
    has_lapse: bool = False

    @property
    def share_of_first(self) -> float:
        """Of its meetings with each of the others, the share that it won. A tie counts half."""
        lead = sum((own < other) - (own > other) for own, *rest in self.ranks for other in rest)
        return 0.5 + lead / (2 * len(self.ranks) * (len(self.entrants) - 1))

    @property
    def lead_of_first(self) -> Score | None:
        """Its score, less the mean of the others'."""
        parts = zip(*self.scores or (), strict=True)
        return [own - sum(rest) / len(rest) for own, *rest in parts] or None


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
    lapses: Moments | None = None  # its lead in the sets with a lapse of its own
    repeats: int = 0  # sets that are not counted, since they only repeat another
    repeats_with: dict[int, int] = {}  # the same, by rival


def seating_of(games: Sequence[GameRecord]) -> tuple[int, ...]:
    """The same for any other set with the same games."""
    entrants = games[0].fixture.entrants
    if len(entrants) == 1:
        return tuple(sorted(game.fixture.entrants[0] for game in games))
    first = entrants.index(min(entrants))
    return entrants[first:] + entrants[:first]


def played_set(games: Sequence[GameRecord], plan: Plan) -> PlayedSet:
    """The games must all be scored."""
    entrants = tuple(sorted({each for game in games for each in game.fixture.entrants}))
    places = {entrant: place for place, entrant in enumerate(entrants)}
    with_scores = plan.game.gives_scores
    ranks, digest, may_repeat = list[list[int]](), 0, True
    scores: list[list[Score]] = [[] for _ in entrants]
    alone = [0.0] * len(entrants)  # how each did in a game for one; the least is the best
    for game in games:
        result, seated = game.result, [places[each] for each in game.fixture.entrants]
        assert result
        if len(seated) == 1:
            alone[seated[0]] = -merit_alone(result)
        else:
            ranks += _meetings(result, seated, len(entrants))
        digest ^= game.digest or 0
        # A bot that always crashes must not have all its losses rated as one.
        may_repeat &= game.digest is not None and all(p.status == "ok" for p in result.players)
        for place, score in zip(seated, scores_of(result), strict=True) if with_scores else ():
            scores[place].append(score)
    means: list[Score] = [
        [sum(part) / len(own) for part in zip(*own, strict=True)] for own in scores if own
    ]
    # Where all play every seed, that luck still cancels.
    has_lapse = math.inf in alone and not plan.all_meet
    ranks = ranks or [[*ranks_of([(0, each) for each in alone])]]
    return PlayedSet(entrants, ranks, means or None, digest if may_repeat else None, has_lapse)


def _meetings(result: Result, seated: Sequence[int], entrants: int) -> Iterator[list[int]]:
    """The entrants' ranks, once for each way to choose a seat of each."""
    by_entrant: list[list[int]] = [[] for _ in range(entrants)]
    for place, player in zip(seated, result.players, strict=True):
        by_entrant[place].append(player.rank)
    return map(list, product(*by_entrant))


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
        if played.has_lapse and scores:
            _count_lapse(tallies, scores, times)
            return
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


def _count_lapse(tallies: Sequence[SetTally], scores: Sequence[Score], times: int) -> None:
    for tally, own, other in zip(tallies, scores, reversed(scores), strict=True):
        tally.sets += times
        if tuple(own) == WORST:
            tally.lapses = tally.lapses or Moments()
            tally.lapses.add(list(map(sub, own, MEAN if tuple(other) == WORST else other)), times)
