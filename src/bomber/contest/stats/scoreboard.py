"""A contest's totals. Where it has a fixed schedule, games are added in that order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import msgspec

from bomber._core import StrengthFit
from bomber.contest.plan import GameRecord, Plan, Series
from bomber.contest.roster import Roster, fixed_roster
from bomber.contest.stats.distinct import DistinctGames
from bomber.contest.stats.pair_stats import PairStats
from bomber.contest.stats.ratings import Rating, Record, fit_of, ratings_of
from bomber.match.blame import forfeited
from bomber.match.result import PlayerResult

LOSS, DRAW, WIN = range(3)  # each is also its worth in half points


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
    score: float = 0.0  # summed over the games that gave one
    games_with_score: int = 0


class Scoreboard:
    def __init__(self, plan: Plan, roster: Roster | None = None) -> None:
        """With a `roster`, the plan has each of its versions as an entrant."""
        count = len(plan.entrants)
        self.plan = plan
        self.roster = roster or fixed_roster(plan.entrants)
        self.tallies = [Tally() for _ in range(count)]
        self.records = [defaultdict[int, Record](Record) for _ in range(count)]  # by opponent
        self.pair_stats = (
            PairStats(plan.sprt) if isinstance(plan.format, Series) and count == 2 else None
        )
        self.distinct = DistinctGames()
        self.scored = 0
        self.failed = 0  # games scored for nobody
        self.finished = False

    @property
    def played(self) -> int:
        return self.scored + self.failed

    @property
    def test_has_ended(self) -> bool:
        return bool(self.pair_stats and self.pair_stats.has_ended)

    def add(self, game: GameRecord) -> None:
        outcomes = add_game(game, self.tallies, self.records)
        if game.error:
            self.failed += 1
            return
        self.scored += 1
        self.distinct.add(game.digest)
        if self.pair_stats:
            self.pair_stats.add(game, outcomes[game.fixture.entrants.index(0)])

    def points(self, entrant: int) -> float:
        """A game is worth 1, shared out by the opponents beaten; a tie counts half."""
        return self.tallies[entrant].half_points / (WIN * (self.plan.seats - 1))

    def fit(self) -> StrengthFit:
        return fit_of(self.records, self.plan.seats)

    def ratings(self) -> list[Rating]:
        if not self.tallies:
            return []
        played = {number for number, tally in enumerate(self.tallies) if any(tally.outcomes)}
        return ratings_of(self.fit(), played & {*self.roster.current} or played, self.roster.anchor)


def add_game(
    game: GameRecord,
    tallies: Sequence[Tally] | Mapping[int, Tally],
    records: Sequence[Mapping[int, Record]] | Mapping[int, Mapping[int, Record]],
) -> list[int]:
    """Add a game to its entrants' totals. Returns each seat's outcome, if the game is scored."""
    entrants = game.fixture.entrants
    players = game.result.players if game.result else ()
    for entrant, player in zip(entrants, players, strict=False):
        _add_conduct(tallies[entrant], player, game.fixture.number)
    if game.error or not game.result:
        return []
    ranks, outcomes = [player.rank for player in players], []
    best, outcome_of_best = min(ranks), DRAW if game.result.winner is None else WIN
    for entrant, player in zip(entrants, players, strict=True):
        tally, met, own = tallies[entrant], records[entrant], player.rank
        outcomes.append(outcome := outcome_of_best if own == best else LOSS)
        tally.outcomes[outcome] += 1
        if player.score is not None:
            tally.score += player.score
            tally.games_with_score += 1
        for opponent, rank in zip(entrants, ranks, strict=True):
            if own < rank:
                met[opponent].wins += 1
                tally.half_points += WIN
            elif own > rank:
                met[opponent].losses += 1
            # Two that forfeit share the last rank, but have not earned a draw.
            elif opponent != entrant and not forfeited(player):
                met[opponent].draws += 1
                tally.half_points += DRAW
    return outcomes


def _add_conduct(tally: Tally, player: PlayerResult, number: int) -> None:
    tally.missed += player.missed
    tally.timed += player.timed
    tally.think_ms += player.think_ms
    tally.longest_ms = max(tally.longest_ms, player.longest_ms)
    if player.status != "ok":
        tally.faults[player.status] = tally.faults.get(player.status, 0) + 1
        tally.first_fault = tally.first_fault or f"game {number}: {player.fault or player.status}"
