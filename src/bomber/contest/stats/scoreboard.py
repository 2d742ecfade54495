"""A contest's totals. Where it has a fixed schedule, games are added in that order."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from operator import add
from typing import Any

import msgspec
from msgspec.structs import astuple

from bomber.contest.plan import Final, GameRecord, Plan, Series, Tuning
from bomber.contest.roster import Roster, fixed_roster
from bomber.contest.stats.counts import (
    KINDS,
    MEETINGS,
    OUTCOMES,
    WIN,
    Count,
    lone_marks,
    marks_of,
)
from bomber.contest.stats.distinct import DistinctGames
from bomber.contest.stats.pair_stats import PairStats
from bomber.contest.stats.ratings import Fit
from bomber.contest.stats.scores import PARTS, ScoreRange, scores_of
from bomber.contest.stats.sets import PlayedSet, SetTotals, TableSoFar, played_set, seating_of
from bomber.contest.stats.spsa import Spsa
from bomber.match.game import Game
from bomber.match.result import PlayerResult
from bomber.system.start import no_collections


class Record(msgspec.Struct, gc=False):
    """How often one entrant finished behind, level with and ahead of another."""

    losses: int = 0
    draws: int = 0
    wins: int = 0

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def games(self) -> int:
        return self.losses + self.draws + self.wins

    def add(self, mark: str) -> None:
        if mark == "ahead":
            self.wins += 1
        elif mark == "behind":
            self.losses += 1
        else:
            self.draws += 1


class Tally(msgspec.Struct):
    """One entrant's totals."""

    outcomes: list[int] = msgspec.field(default_factory=lambda: [0, 0, 0])  # by LOSS, DRAW, WIN
    half_points: int = 0  # summed over the opponents at each table, and over byes
    byes: int = 0
    stage: int = 0  # how far it got in a knockout
    faults: dict[str, int] = {}  # games, by status
    first_fault: str | None = None
    missed: int = 0
    timed: int = 0  # turns
    think_ms: float = 0.0
    longest_ms: float = 0.0
    score_parts: list[float] = msgspec.field(default_factory=lambda: [0.0] * PARTS)  # summed
    void: int = 0  # its games that were scored for nobody

    def add(self, mark: str, amount: int) -> None:
        if mark in OUTCOMES:
            self.outcomes[OUTCOMES.index(mark)] += amount
        elif mark == "missed":
            self.missed += amount
        elif mark == "void":
            self.void += amount
        else:
            self.faults[mark] = self.faults.get(mark, 0) + amount

    def marks(self) -> dict[str, int]:
        outcomes = dict(zip(OUTCOMES, self.outcomes, strict=True))
        return {**outcomes, "missed": self.missed, "void": self.void, **self.faults}


class Totals(msgspec.Struct):
    """Of all a contest's games."""

    scored: int = 0
    failed: int = 0  # that are scored for nobody
    cut: int = 0  # that were scored, and ended at the limit on turns
    scores: ScoreRange = msgspec.field(default_factory=ScoreRange)

    def add(self, mark: str) -> None:
        if mark == "scored":
            self.scored += 1
        elif mark == "void":
            self.failed += 1
        else:
            self.cut += 1

    def marks(self) -> dict[str, int]:
        return {"scored": self.scored, "void": self.failed, "cut": self.cut}


class Scoreboard:
    def __init__(self, plan: Plan, roster: Roster | None = None, counts_sets: bool = True) -> None:
        """With a `roster`, the plan has each of its versions as an entrant.

        Without `counts_sets`, it is the caller who adds to `sets`.
        """
        count = len(plan.entrants)
        self.plan = plan
        self.roster = roster or fixed_roster(plan.entrants)
        self.totals = Totals()
        self.tallies = [Tally() for _ in range(count)]
        self.stored_pairs: Sequence[Sequence[Any]] = ()  # the rows of a league's table `pairs`
        self.sets = SetTotals()
        self.tables: dict[tuple[int, ...], TableSoFar] = {}  # by seating
        self._first_sets: dict[tuple[int, ...], int] = {}  # likewise: where each table began
        self.baseline_sets: list[PlayedSet] = []  # those of a final that have a baseline
        self._baselines = set(plan.format.baselines if isinstance(plan.format, Final) else ())
        self.spsa = Spsa(plan, self.totals.scores) if isinstance(plan.format, Tuning) else None
        is_pair = type(plan.format) is Series and (count == 2 or plan.sprt)
        self.pair_stats = PairStats(plan, self.totals.scores) if is_pair else None
        self.distinct = DistinctGames()
        self.game_failures = 0  # those of the failed games that wait for the game to be mended
        self.finished = False
        self._counts_sets, self._set_size = counts_sets, plan.set_size
        self._open_sets: dict[int, list[GameRecord]] = {}  # by the number of their first game

    @cached_property
    def records(self) -> list[defaultdict[int, Record]]:
        """By entrant, then by opponent. A large league has many, which few readers need."""
        return self._records_in(self.stored_pairs)

    def records_among(self, entrants: Collection[int]) -> list[defaultdict[int, Record]]:
        """`records`, or only the part of it that these have against each other."""
        if "records" in vars(self) or not self.stored_pairs:
            return self.records
        wanted = set(entrants)
        return self._records_in(r for r in self.stored_pairs if r[0] in wanted and r[1] in wanted)

    def _records_in(self, pairs: Iterable[Sequence[Any]]) -> list[defaultdict[int, Record]]:
        records = [defaultdict[int, Record](Record) for _ in self.tallies]
        for first, second, losses, draws, wins, _, _, _ in pairs:
            if losses or draws or wins:
                records[first][second] = Record(losses, draws, wins)
                records[second][first] = Record(wins, draws, losses)
        return records

    @property
    def scored(self) -> int:
        return self.totals.scored

    @property
    def played(self) -> int:
        return self.totals.scored + self.totals.failed

    @property
    def test_has_ended(self) -> bool:
        return bool(self.pair_stats and self.pair_stats.has_ended)

    def add(self, game: GameRecord) -> None:
        add_game(game, self.totals, self.tallies, self.records, self.plan.game)
        if game.error:
            self.game_failures += game.is_game_failure
            return
        self.distinct.add(game.digest)
        if self._counts_sets:
            self._add_to_set(game)

    def total(self, count: Count) -> int:
        """What the marks of all its games add to a count."""
        kinds, entrant, rival = KINDS[count.kind], count.entrant, count.rival
        if entrant is not None and kinds[0] in MEETINGS:
            records = [
                met for other, met in self.records[entrant].items() if rival in (None, other)
            ]
            places = [MEETINGS.index(kind) for kind in kinds]
            return sum(astuple(met)[place] for met in records for place in places)
        if rival is not None:
            return 0
        if count.kind == "repeated":
            return self._repeated_games(entrant)
        marks = (self.totals if entrant is None else self.tallies[entrant]).marks()
        return sum(marks.get(kind, 0) for kind in kinds)

    def rated_set(self, seating: tuple[int, ...]) -> int | None:
        """If a table's other sets only repeat one, the number of that one's first game."""
        table = self.tables.get(seating)
        return self._first_sets[seating] if table and table.repeats else None

    def _repeated_games(self, entrant: int | None) -> int:
        plan, tallies = self.plan, self.sets.tallies
        if entrant is None:  # Each entrant of a set counts it.
            return sum(each.repeats for each in tallies.values()) // plan.table_size * plan.set_size
        sets = tallies[entrant].repeats if entrant in tallies else 0
        return sets * min(plan.set_size, plan.seats)

    def points(self, entrant: int) -> float:
        """A game is worth 1, shared out by the opponents beaten; a tie counts half."""
        return self.tallies[entrant].half_points / (WIN * (self.plan.seats - 1 or 1))

    def mean_score(self, entrant: int) -> float | None:
        tally = self.tallies[entrant]
        games = sum(tally.outcomes)
        return self.totals.scores.value(tally.score_parts) / games if games else None

    @no_collections()
    def fit(self) -> Fit:
        played = {number for number, tally in enumerate(self.tallies) if any(tally.outcomes)}
        field = played & {*self.roster.current} or played or range(len(self.tallies))
        return Fit(self.plan, self.sets, self.totals.scores, field, self.roster.anchor)

    def _add_to_set(self, game: GameRecord) -> None:
        first = self.plan.first_of_set(game.fixture)
        games = self._open_sets.setdefault(first, [])
        games.append(game)
        if len(games) == self._set_size:
            del self._open_sets[first]
            played, seating = played_set(games, self.plan), seating_of(games)
            table = self.sets.add(played, self.tables.get(seating))
            if self.plan.seats == 1:
                add_lone_games(played, self.records)
            if self.pair_stats:
                self.pair_stats.add(games, played)
            if self.spsa:
                self.spsa.add(game.fixture, played)
            if not self._baselines.isdisjoint(played.entrants):
                self.baseline_sets.append(played)
            if self.plan.repeats_tables:
                self.tables[seating] = table
                self._first_sets.setdefault(seating, first)


_Records = Sequence[Mapping[int, Record]] | Mapping[int, Mapping[int, Record]]


def add_lone_games(played: PlayedSet, records: _Records) -> None:
    for entrant in played.entrants:
        for mark, _, rival, _ in lone_marks(played, entrant):
            assert rival is not None
            records[entrant][rival].add(mark)


def add_game(
    game: GameRecord,
    totals: Totals,
    tallies: Sequence[Tally] | Mapping[int, Tally],
    records: _Records,
    rules: Game,
) -> None:
    entrants, result = game.fixture.entrants, game.result
    for mark, seat, rival, amount in marks_of(game):
        if seat is None:
            totals.add(mark)
        elif rival is None:
            tallies[entrants[seat]].add(mark, amount)
        else:
            records[entrants[seat]][rival].add(mark)
            tallies[entrants[seat]].half_points += MEETINGS.index(mark)
    for entrant, player in zip(entrants, result.players if result else (), strict=False):
        _add_conduct(tallies[entrant], player, game.fixture.number)
    if result and not game.error and rules.gives_scores:
        totals.scores.add(result, rules.score_range)
        for entrant, score in zip(entrants, scores_of(result), strict=True):
            tallies[entrant].score_parts = list(map(add, tallies[entrant].score_parts, score))


def _add_conduct(tally: Tally, player: PlayerResult, number: int) -> None:
    tally.timed += player.timed
    tally.think_ms += player.think_ms
    tally.longest_ms = max(tally.longest_ms, player.longest_ms)
    if player.status != "ok":
        tally.first_fault = tally.first_fault or f"game {number}: {player.fault or player.status}"
