"""The totals of a run, to which games are added in schedule order."""

from collections import defaultdict

import msgspec

from bomber._core import PlackettLuce
from bomber.contest.plan import GameRecord, League, Plan, Series
from bomber.contest.stats.distinct import DistinctGames
from bomber.contest.stats.pair_stats import PairStats
from bomber.contest.stats.ratings import Rating, Record, bradley_terry, plackett_luce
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
    def __init__(self, plan: Plan) -> None:
        count = len(plan.entrants)
        self.plan = plan
        self.tallies = [Tally() for _ in range(count)]
        self.records = [defaultdict[int, Record](Record) for _ in range(count)]  # by opponent
        self.pair_stats = (
            PairStats(plan.sprt) if isinstance(plan.format, Series) and count == 2 else None
        )
        self.distinct = DistinctGames()
        self.scored = 0
        self.failed = 0  # games scored for nobody
        self.finished = False
        # A league's ratings are anchored, which these cannot be.
        has_skills = plan.seats > 2 and not isinstance(plan.format, League)
        self._skills = PlackettLuce(count) if has_skills else None

    @property
    def played(self) -> int:
        return self.scored + self.failed

    @property
    def test_has_ended(self) -> bool:
        return bool(self.pair_stats and self.pair_stats.has_ended)

    def add(self, game: GameRecord) -> None:
        entrants = game.fixture.entrants
        players = game.result.players if game.result else ()
        for entrant, player in zip(entrants, players, strict=False):
            _add_conduct(self.tallies[entrant], player, game.fixture.number)
        if game.error:
            self.failed += 1
            return
        self.scored += 1
        self.distinct.add(game.digest)
        ranks = [player.rank for player in players]
        best = min(ranks)
        drawn = game.result is not None and game.result.winner is None
        for entrant, player in zip(entrants, players, strict=True):
            tally, records, own = self.tallies[entrant], self.records[entrant], player.rank
            outcome = LOSS if own > best else DRAW if drawn else WIN
            tally.outcomes[outcome] += 1
            if player.score is not None:
                tally.score += player.score
                tally.games_with_score += 1
            for opponent, rank in zip(entrants, ranks, strict=True):
                if own < rank:
                    records[opponent].wins += 1
                    tally.half_points += WIN
                elif own > rank:
                    records[opponent].losses += 1
                # Two that forfeit share the last rank, but have not earned a draw.
                elif opponent != entrant and not forfeited(player):
                    records[opponent].draws += 1
                    tally.half_points += DRAW
            if self.pair_stats and entrant == 0:
                self.pair_stats.add(game, outcome)
        if self._skills:
            self._skills.add(entrants, ranks)

    def points(self, entrant: int) -> float:
        """A game is worth 1, shared out by the opponents beaten; a tie counts half."""
        return self.tallies[entrant].half_points / (WIN * (self.plan.seats - 1))

    def ratings(self) -> list[Rating]:
        return plackett_luce(self._skills) if self._skills else bradley_terry(self.records)


def _add_conduct(tally: Tally, player: PlayerResult, number: int) -> None:
    tally.missed += player.missed
    tally.timed += player.timed or (player.moves + player.missed if player.think_ms else 0)
    tally.think_ms += player.think_ms
    tally.longest_ms = max(tally.longest_ms, player.longest_ms)
    if player.status != "ok":
        tally.faults[player.status] = tally.faults.get(player.status, 0) + 1
        tally.first_fault = tally.first_fault or f"game {number}: {player.fault or player.status}"
