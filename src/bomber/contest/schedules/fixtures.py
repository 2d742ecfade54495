"""The order of a run's games. It depends on the plan and on earlier results alone."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, count
from operator import sub

from bomber.contest.plan import (
    Final,
    Fixture,
    Gauntlet,
    Knockout,
    Plan,
    RoundRobin,
    Series,
    Swiss,
    Tuning,
)
from bomber.contest.schedules.final_tables import final_tables
from bomber.contest.schedules.pairing import Tablemates, knockout_tables, swiss_tables
from bomber.contest.schedules.seatings import cycle_sets, seated, sets_per_table
from bomber.contest.seeds import set_seed
from bomber.contest.stats.counts import WIN
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.spsa import steps

# Sets to play, each given as its round and its table.
_Batch = Iterable[tuple[int, Tablemates]]


def batches(board: Scoreboard) -> Iterator[Iterator[Fixture]]:
    """Runs of fixtures that may be played at once.

    Every game of a batch must be on the board before the next batch is asked for.
    """
    plan = board.plan
    firsts = count(1, plan.set_size)
    last = plan.format.games if isinstance(plan.format, Series) else math.inf

    def fixtures(batch: _Batch) -> Iterator[Fixture]:
        for (round_number, table), first in zip(batch, firsts, strict=False):
            seed = _seed(plan, first, round_number)
            games = set_of(table, first, round_number, seed, plan.seats)
            yield from (game for game in games if game.number <= last)

    return map(fixtures, _batches(board))


def set_of(
    table: Tablemates, first: int, round_number: int, seed: int, seats: int | None = None
) -> list[Fixture]:
    """The games in which each of a table gets each seat, numbered from `first`.

    With more `seats` than entrants, the last entrant fills them. With one, each plays alone.
    """
    order = table + table[-1:] * ((seats or 0) - len(table))
    shifts = range(len(order))
    return [Fixture(first + n, round_number, seed, (order[n:] + order[:n])[:seats]) for n in shifts]


def planned_games(plan: Plan) -> int:
    """How many games the schedule has, leaving out tie-breaks and an early verdict."""
    entrants, seats = len(plan.entrants), plan.table_size
    match plan.format:
        case Final():
            return sum(seats for _ in final_tables(plan))
        case Series() | RoundRobin():
            tables = math.comb(entrants, seats)
        case Gauntlet(challengers=challengers):
            tables = len(challengers) * math.comb(entrants - len(challengers), seats - 1)
        case Swiss(rounds=rounds):
            tables = rounds * (entrants // seats)
        case Knockout():
            tables = 0
            while entrants > 1:
                drawn = knockout_tables(list(range(entrants)), seats)
                tables += len(drawn)
                entrants -= sum(seats - through for _, through in drawn)
    is_match = isinstance(plan.format, Series)
    return plan.format.games if is_match else tables * sets_per_table(plan) * seats


def _seed(plan: Plan, first_game: int, round_number: int) -> int:
    if isinstance(plan.format, Series) and plan.format.game_seed is not None:
        return plan.format.game_seed
    seed, starts = set_seed(plan, first_game), plan.game.starts
    if not starts or isinstance(plan.format, (Swiss, Knockout)):
        return seed
    # A round is one set at each table, so each table goes through the starts in order.
    return max(0, seed // starts - 1) * starts + (round_number - 1) % starts


def _batches(board: Scoreboard) -> Iterator[_Batch]:
    plan = board.plan
    everyone, seats = range(len(plan.entrants)), plan.table_size
    sets = sets_per_table(plan)
    match plan.format:
        case Tuning():
            for step in steps(sets):
                yield ((index + 1, (0, 1)) for index in step)
        case Series() | RoundRobin():
            yield (
                (index + 1, seated(plan, table, index + place))
                for index in range(sets)
                for place, table in enumerate(combinations(everyone, seats))
            )
        case Gauntlet(challengers=challengers):
            field = sorted(set(everyone) - set(challengers))
            yield (
                (index + 1, seated(plan, (challenger, *others), index + place))
                for index in range(sets)
                for place, others in enumerate(combinations(field, seats - 1))
                for challenger in challengers
            )
        case Final():
            yield final_tables(plan)
        case Swiss(rounds=rounds):
            yield from _swiss(board, rounds, sets)
        case Knockout(tiebreaks=tiebreaks):
            yield from _knockout(board, tiebreaks, sets)


def _round(plan: Plan, number: int, tables: list[Tablemates], sets: int) -> _Batch:
    indexes = range((number - 1) * sets, number * sets)
    return ((number, seated(plan, table, index)) for index in indexes for table in tables)


def _swiss(board: Scoreboard, rounds: int, sets: int) -> Iterator[_Batch]:
    plan, tallies, seats = board.plan, board.tallies, board.plan.table_size

    def merit(entrant: int) -> float:
        if plan.ranked_by == "wins":
            return tallies[entrant].half_points
        # Ratings for one know only the leads. Pairing by more would make them miss the truth.
        if plan.seats == 1:
            leads = board.sets.tallies[entrant].score_leads
            return board.totals.scores.value(leads.mean) if leads else math.inf
        mean_score = board.mean_score(entrant)
        return math.inf if mean_score is None else mean_score

    met: list[set[int]] = [set() for _ in tallies]
    for number in range(1, rounds + 1):
        order = sorted(range(len(tallies)), key=merit, reverse=True)
        most_byes_first = sorted(order, key=lambda each: -tallies[each].byes)
        resting = most_byes_first[len(order) // seats * seats :]
        tables = swiss_tables([each for each in order if each not in resting], seats, met)
        for table in tables:
            for entrant in table:
                met[entrant].update(table)
        yield _round(plan, number, tables, sets)
        for entrant in resting:
            tallies[entrant].byes += 1
            tallies[entrant].half_points += WIN * (plan.seats - 1) * sets * seats


def _knockout(board: Scoreboard, tiebreaks: int, sets: int) -> Iterator[_Batch]:
    plan, tallies, seats = board.plan, board.tallies, board.plan.table_size
    alive = list(range(len(tallies)))
    number = 0

    def score(entrant: int) -> tuple[float, int]:
        """In this round. By score, the points only break a tie."""
        tally, (parts, half_points) = tallies[entrant], before[entrant]
        gained = board.totals.scores.value(list(map(sub, tally.score_parts, parts)))
        by_score = float(f"{gained:.9g}") if plan.ranked_by == "score" else 0.0
        return by_score, tally.half_points - half_points

    def places(table: Tablemates) -> list[int]:
        return sorted(sorted(table), key=score, reverse=True)

    def tied(table: Tablemates, through: int) -> bool:
        last_in, first_out = places(table)[through - 1 : through + 1]
        return score(last_in) == score(first_out)

    while len(alive) > 1:
        number += 1
        before = [(tally.score_parts, tally.half_points) for tally in tallies]
        drawn = knockout_tables(alive, seats)
        yield _round(plan, number, [table for table, _ in drawn], sets)
        for _ in range(tiebreaks):
            level = [table for table, through in drawn if tied(table, through)]
            yield _round(plan, number, level, cycle_sets(plan))
        if len(alive) == seats:  # the final also orders its losers
            for entrant in alive:
                tallies[entrant].stage += sum(score(entrant) > score(other) for other in alive)
        playing = {entrant for table, _ in drawn for entrant in table}
        out = {entrant for table, through in drawn for entrant in places(table)[through:]}
        alive = [entrant for entrant in alive if entrant not in out]
        for entrant in alive:
            tallies[entrant].stage += 1
            tallies[entrant].byes += entrant not in playing
