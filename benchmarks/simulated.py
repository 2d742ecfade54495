"""Contests between bots of known strength, run by the real schedules and statistics."""

import math
import random
from dataclasses import dataclass
from statistics import fmean

from msgspec.structs import replace

from bomber.contest.plan import Fixture, GameRecord, League, Plan
from bomber.contest.roster import Roster, Version
from bomber.contest.schedules.fixtures import batches
from bomber.contest.schedules.ladder import sets_at
from bomber.contest.schedules.matchmaking import Matchmaker
from bomber.contest.stats.elo import ELO_PER_LOGIT
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.scores import ScoreRange
from bomber.games.external.engine.game import EngineGame
from bomber.games.u3t.game import U3tGame
from bomber.match.result import PlayerResult, Result
from bomber.match.spec import builtin

BOT = builtin("random")
DRAWS = 0.7  # of the games between equals, in the kind `draws`
_STATUSES = "ok", "crashed"


@dataclass
class World:
    """In a game, each bot's form is its strength plus Gumbel noise, and the best form wins.

    So any two follow Bradley-Terry exactly. By score, a bot gets its form less the table's mean,
    plus the luck of its seat's deal, which is three times as wide as the noise. The kinds:

    - `draws`: most games between near rivals are drawn, with the expected points unchanged.
    - `deals`: in four sets of five, the noise goes with the seat, as a hand of cards does.
    - `alike`: in four sets of five, the noise goes with the bot, so all their games end alike.
    - `few ways`: nothing but its result tells one game from another, so sets repeat by chance.
    - `not zero-sum`: each bot also adds a gift of its own to its rivals' scores.
    - `wild`: the noise of every fifth bot is four times as wide.
    - `dead`: every tenth bot crashes at once.
    """

    elos: list[float]
    dice: random.Random
    by_score: bool = False
    kind: str = ""

    def __post_init__(self) -> None:
        self.strengths = [elo / ELO_PER_LOGIT for elo in self.elos]
        self.gifts = self.dice.sample(self.strengths, len(self.elos))
        self._set = None

    def mean_scores(self, seats: int, scores: ScoreRange) -> list[float]:
        """Each bot's, in an endless round robin that has this range of scores."""
        if self.kind == "dead":
            everyone = range(len(self.elos))
            return [fmean(self._duel(a, b, scores) for b in everyone if b != a) for a in everyone]
        others, gifts, total = len(self.elos) - 1, sum(self.gifts), sum(self.strengths)
        if self.kind == "not zero-sum":
            pairs = zip(self.strengths, self.gifts, strict=True)
            return [own + (gifts - gift) / others for own, gift in pairs]
        return [(own - (total - own) / others) * (seats - 1) / seats for own in self.strengths]

    def play(self, fixture: Fixture) -> GameRecord:
        table, dice, kind = fixture.entrants, self.dice, self.kind
        noise = [-math.log(dice.expovariate(1)) - 0.5772 for _ in table]
        if self._set != (key := (fixture.seed, frozenset(table))):
            self._set, self._is_shared = key, dice.random() < 0.8
            self._first_noise = noise, dict(zip(table, noise, strict=True))
            self._luck = [dice.gauss(0, 3 * 1.28) for _ in table]
        if self._is_shared and kind in ("deals", "alike"):
            by_seat, by_bot = self._first_noise
            noise = by_seat if kind == "deals" else [by_bot[each] for each in table]
        if kind == "wild":
            noise = [own * (1 if each % 5 else 4) for each, own in zip(table, noise, strict=True)]
        form = [self.strengths[each] + own for each, own in zip(table, noise, strict=True)]
        if kind == "draws":
            form = self._with_draws(table)
        scores = self._scores(table, form) if self.by_score else [None] * len(table)
        form = scores if self.by_score else form
        ranks = [1 + sum(other > own for other in form) for own in form]
        dead = [self._is_dead(each) for each in table]
        if any(dead):
            ranks, scores = [1 + each * dead.count(False) for each in dead], [None] * len(table)
        players = tuple(
            PlayerResult(seat + 1, "", ranks[seat], _STATUSES[dead[seat]], 0, score=scores[seat])
            for seat in range(len(table))
        )
        winner = ranks.index(1) + 1 if ranks.count(1) == 1 else None
        digest = hash((table, *ranks)) if kind == "few ways" else dice.getrandbits(56)
        return GameRecord(fixture, Result(winner, 1, "", 0, players), digest=digest)

    def _is_dead(self, bot: int) -> bool:
        return self.kind == "dead" and bot % 10 == 9

    def _duel(self, own: int, other: int, scores: ScoreRange) -> float:
        if self._is_dead(own) or self._is_dead(other):
            return scores.worst if self._is_dead(own) else scores.best
        return (self.strengths[own] - self.strengths[other]) / 2

    def _with_draws(self, table: tuple[int, ...]) -> list[float]:
        points = 1 / (1 + math.exp(self.strengths[table[1]] - self.strengths[table[0]]))
        half, roll = DRAWS * min(points, 1 - points), self.dice.random()
        return [1, 0] if roll < points - half else [0, 0] if roll < points + half else [0, 1]

    def _scores(self, table: tuple[int, ...], form: list[float]) -> list[float]:
        lucky = [own + luck for own, luck in zip(form, self._luck, strict=True)]
        if self.kind != "not zero-sum":
            return [own - fmean(lucky) for own in lucky]
        gifts = sum(self.gifts[each] for each in table)
        pairs = zip(table, lucky, strict=True)
        return [own + (gifts - self.gifts[each]) / (len(table) - 1) for each, own in pairs]


def board_of(world: World, format, seats: int) -> Scoreboard:
    count, measure = len(world.elos), "score" if world.by_score else "wins"
    game = EngineGame(("true",)) if world.by_score else U3tGame()
    bots = tuple(replace(BOT, name=str(number)) for number in range(count))
    plan = Plan(game, bots, format, seats, world.dice.getrandbits(32), ranked_by=measure)
    return Scoreboard(plan, roster_of(count) if isinstance(format, League) else None)


def roster_of(count: int) -> Roster:
    return Roster([Version(str(number), 1, "playing", 0, BOT) for number in range(count)])


def play_schedule(board: Scoreboard, world: World) -> None:
    for batch in batches(board):
        for fixture in batch:
            board.add(world.play(fixture))
            if board.test_has_ended:
                return


def play_table(
    board: Scoreboard, world: World, matchmaker: Matchmaker, table: tuple[int, ...]
) -> list[GameRecord]:
    games = list(map(world.play, sets_at(board.plan, table, board.played)))
    for game in games:
        matchmaker.expect(game.fixture.entrants)
        matchmaker.learn(game)
        board.add(game)
    return games


def play_league(board: Scoreboard, world: World, games: int) -> None:
    """The ratings are fitted anew whenever the games have grown by a fifth."""
    matchmaker, due = Matchmaker(board, world.dice.getrandbits(32)), board.played
    while board.played < games:
        play_table(board, world, matchmaker, matchmaker.choose())
        if board.played > 1.2 * due + len(world.elos):
            matchmaker.refit()
            due = board.played
