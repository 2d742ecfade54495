"""The order of a run's games. It depends on the plan and on earlier results alone."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, count

from bomber.contest.plan import Fixture, Gauntlet, Knockout, Plan, RoundRobin, Series, Swiss
from bomber.contest.schedules.pairing import Tablemates, knockout_tables, swiss_tables
from bomber.contest.seeds import set_seed
from bomber.contest.stats.scoreboard import WIN, Scoreboard

# Sets to play, each given as its round and its table.
_Batch = Iterable[tuple[int, Tablemates]]


def batches(board: Scoreboard) -> Iterator[Iterator[Fixture]]:
    """Runs of fixtures that may be played at once.

    Every game of a batch must be on the board before the next batch is asked for.
    """
    plan = board.plan
    firsts = count(1, plan.seats)
    last = plan.format.games if isinstance(plan.format, Series) else math.inf

    def fixtures(batch: _Batch) -> Iterator[Fixture]:
        for (round_number, table), first in zip(batch, firsts, strict=False):
            games = set_of(table, first, round_number, _seed(plan, first, round_number))
            yield from (game for game in games if game.number <= last)

    return map(fixtures, _batches(board))


def set_of(table: Tablemates, first: int, round_number: int, seed: int) -> list[Fixture]:
    """The games in which each of a table gets each seat, numbered from `first`."""
    shifts = range(len(table))
    return [Fixture(first + n, round_number, seed, table[n:] + table[:n]) for n in shifts]


def planned_games(plan: Plan) -> int:
    """How many games the schedule has, leaving out tie-breaks and an early verdict."""
    entrants, seats = len(plan.entrants), plan.seats
    match plan.format:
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
    return tables * plan.format.games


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
    everyone, seats = range(len(plan.entrants)), plan.seats
    sets = math.ceil(plan.format.games / seats)
    cycles = range(1, sets + 1)
    match plan.format:
        case Series() | RoundRobin():
            yield ((cycle, table) for cycle in cycles for table in combinations(everyone, seats))
        case Gauntlet(challengers=challengers):
            field = sorted(set(everyone) - set(challengers))
            yield (
                (cycle, (challenger, *others))
                for cycle in cycles
                for others in combinations(field, seats - 1)
                for challenger in challengers
            )
        case Swiss(rounds=rounds):
            yield from _swiss(board, rounds, sets)
        case Knockout(tiebreaks=tiebreaks):
            yield from _knockout(board, tiebreaks, sets)


def _round(number: int, tables: list[Tablemates], sets: int) -> _Batch:
    return ((number, table) for _ in range(sets) for table in tables)


def _swiss(board: Scoreboard, rounds: int, sets: int) -> Iterator[_Batch]:
    tallies, seats = board.tallies, board.plan.seats
    met: list[set[int]] = [set() for _ in tallies]
    for number in range(1, rounds + 1):
        order = sorted(range(len(tallies)), key=lambda each: -tallies[each].half_points)
        most_byes_first = sorted(order, key=lambda each: -tallies[each].byes)
        resting = most_byes_first[len(order) // seats * seats :]
        tables = swiss_tables([each for each in order if each not in resting], seats, met)
        for table in tables:
            for entrant in table:
                met[entrant].update(table)
        yield _round(number, tables, sets)
        for entrant in resting:
            tallies[entrant].byes += 1
            tallies[entrant].half_points += WIN * (seats - 1) * board.plan.format.games


def _knockout(board: Scoreboard, tiebreaks: int, sets: int) -> Iterator[_Batch]:
    tallies, seats = board.tallies, board.plan.seats
    alive = list(range(len(tallies)))
    number = 0

    def score(entrant: int) -> int:
        return tallies[entrant].half_points - before[entrant]

    def places(table: Tablemates) -> list[int]:
        return sorted(table, key=lambda entrant: (-score(entrant), entrant))

    def tied(table: Tablemates, through: int) -> bool:
        last_in, first_out = places(table)[through - 1 : through + 1]
        return score(last_in) == score(first_out)

    while len(alive) > 1:
        number += 1
        before = [tally.half_points for tally in tallies]
        drawn = knockout_tables(alive, seats)
        yield _round(number, [table for table, _ in drawn], sets)
        for _ in range(tiebreaks):
            yield _round(number, [table for table, through in drawn if tied(table, through)], 1)
        if len(alive) == seats:  # the final also orders its losers
            for entrant in alive:
                tallies[entrant].stage += sum(score(entrant) > score(other) for other in alive)
        playing = {entrant for table, _ in drawn for entrant in table}
        out = {entrant for table, through in drawn for entrant in places(table)[through:]}
        alive = [entrant for entrant in alive if entrant not in out]
        for entrant in alive:
            tallies[entrant].stage += 1
            tallies[entrant].byes += entrant not in playing
