"""Whether ratings, their intervals and SPRT's verdicts mean what they say.

    python benchmarks/calibration.py [WORD] [--intervals N] [--tests N]

Targets: in each cell, the 95% intervals hold the truth 93% to 98% of the time, and true strength
rises by 0.9 to 1.1 for each point of rating. SPRT's false verdicts stay within alpha and beta.

Method: simulated.py plays a cell's contest again and again, each time with a new field, until it
has N intervals that rest on 30 N games. The rows are those that a user gets. WORD picks the cells
whose line has it. The output is the same in every run, and is the table in
docs/maintainers/calibration.md. It takes about 20 minutes on two cores.
"""

import argparse
import math
import random
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean
from typing import NamedTuple

from simulated import World, board_of, play_league, play_schedule

from bomber.contest.plan import (
    MOST_GAMES,
    Gauntlet,
    Knockout,
    League,
    RoundRobin,
    Series,
    Sprt,
    Swiss,
)
from bomber.contest.stats.sprt import verdict
from bomber.contest.stats.summary import rows_of

COVERAGE, SLOPE = (0.93, 0.98), (0.9, 1.1)


class Cell(NamedTuple):
    format: str = "league"
    seats: int = 2
    ranked_by: str = "wins"
    entrants: int = 30
    spread: int = 200  # the standard deviation of the strengths, in Elo
    games: int = 40  # of an entrant, as nearly as the format allows
    kind: str = ""  # one of World's, `skewed`, or `weak anchor`


def cells() -> list[Cell]:
    listed = []
    for usual in Cell(), Cell(ranked_by="score"):
        vary = usual._replace
        for seats in 2, 4:
            listed += [
                vary(format=format, seats=seats) for format in ("league", "swiss", "knockout")
            ]
            listed += [
                vary(format="gauntlet", seats=seats),
                vary(format="round-robin", seats=seats, entrants=10),
                vary(format="match", seats=seats, entrants=seats, games=100),
            ]
        for entrants in 10, 2000:
            listed += [
                vary(entrants=entrants, spread=spread, games=games)
                for spread in (50, 200, 600)
                for games in (10, 200)
            ]
        listed += [vary(seats=4, entrants=200, spread=spread) for spread in (50, 600)]
        listed += [vary(format="swiss", entrants=2000, games=22)]
        listed += [vary(kind=kind) for kind in ("skewed", "weak anchor", "alike")]
    listed += [Cell(kind=kind) for kind in ("draws", "deals", "few ways")]
    listed += [Cell(seats=4, kind="deals"), Cell("round-robin", entrants=10, kind="draws")]
    for kind in "not zero-sum", "wild":
        vary = Cell(ranked_by="score", kind=kind)._replace
        listed += [vary(), vary(seats=4), vary(format="round-robin", entrants=10)]
        listed += [vary(format="gauntlet")]
    listed += [Cell(format, ranked_by="score", kind="dead") for format in ("league", "swiss")]
    return listed


def field_of(cell: Cell, dice: random.Random) -> list[float]:
    if cell.kind == "skewed":  # a long tail of weak bots
        return [cell.spread * (1 - dice.expovariate(1)) for _ in range(cell.entrants)]
    elos = [dice.gauss(0, cell.spread) for _ in range(cell.entrants)]
    return [-4 * cell.spread, *elos[1:]] if cell.kind == "weak anchor" else elos


def format_of(cell: Cell):
    def at_each_of(tables: float) -> int:
        return cell.seats * max(1, round(cell.games / tables / cell.seats))

    rounds = min(cell.games // cell.seats, (cell.entrants - 1).bit_length())
    return {
        "league": League(cell.seats),
        "match": Series(cell.games),
        "round-robin": RoundRobin(at_each_of(math.comb(cell.entrants - 1, cell.seats - 1))),
        "gauntlet": Gauntlet(
            at_each_of(math.comb(5, cell.seats - 1)), tuple(range(5, cell.entrants))
        ),
        "swiss": Swiss(at_each_of(rounds), rounds),
        "knockout": Knockout(at_each_of(cell.seats / (cell.seats - 1)), 3),
    }[cell.format]


class Findings(NamedTuple):
    games: float
    in_field: float  # the share of the intervals that hold the truth
    to_anchor: float | None
    mean_score: float | None
    slope: float

    @property
    def misses(self) -> list[bool]:
        limits = COVERAGE, COVERAGE, COVERAGE, SLOPE
        pairs = zip(self[1:], limits, strict=True)
        return [figure is not None and not low <= figure <= high for figure, (low, high) in pairs]


def measure(cell: Cell, intervals: int) -> Findings:
    dice = random.Random(repr(cell))
    games, in_field, to_anchor, of_score, products, squares = [], [], [], [], 0.0, 0.0
    while len(in_field) < intervals or sum(games) < 30 * intervals:
        world = World(field_of(cell, dice), dice, cell.ranked_by == "score", cell.kind)
        board = board_of(world, format_of(cell), cell.seats)
        if cell.format == "league":
            play_league(board, world, cell.games * cell.entrants // cell.seats)
        else:
            play_schedule(board, world)
        rows = rows_of(board)
        assert board.fit().strengths.has_settled
        truths = (
            world.mean_scores(cell.seats, board.totals.scores) if world.by_score else world.elos
        )
        mean_rating, mean_truth = fmean(row.rating for row in rows), fmean(truths)
        for row, truth in zip(rows, truths, strict=True):
            lead, true_lead = row.rating - mean_rating, truth - mean_truth
            games.append(row.games)
            in_field.append(abs(lead - true_lead) <= row.field_error95)
            products, squares = products + lead * true_lead, squares + lead**2
            if cell.format == "league" and row.number:
                to_anchor.append(abs(row.rating - truth + truths[0]) <= row.error95)
            if world.by_score:
                of_score.append(abs(row.mean_score - truth) <= row.score_error95)
    shares = (fmean(held) if held else None for held in (in_field, to_anchor, of_score))
    return Findings(fmean(games), *shares, products / squares)


def line_of(cell: Cell, found: Findings) -> str:
    styles = ".1%", ".1%", ".1%", ".2f"
    figures = [
        "" if figure is None else f"**{figure:{style}}**" if misses else f"{figure:{style}}"
        for figure, style, misses in zip(found[1:], styles, found.misses, strict=True)
    ]
    return f"| {' | '.join(map(str, [*cell[:5], round(found.games), cell.kind, *figures]))} |"


class SprtCase(NamedTuple):
    ranked_by: str
    kind: str
    holds: str  # the hypothesis
    elo: int = 30  # of H1, on the logistic scale by wins, and else on the normalized one


TESTS = [
    SprtCase(ranked_by, kind, holds)
    for ranked_by, kinds in [("wins", ("", "draws", "alike")), ("score", ("", "alike", "wild"))]
    for kind in kinds
    for holds in ("H0", "H1")
]


def false_verdicts(test: SprtCase, runs: int) -> float:
    by_score, dice = test.ranked_by == "score", random.Random(repr(test))
    lead = test.elo if test.holds == "H1" else 0
    if by_score:  # so many deviations of a game's lead, of which a pair's games may share most
        variance = math.pi**2 / 6 * {"": 2, "alike": 2 * 1.8, "wild": 17}[test.kind]
        lead *= math.sqrt(variance) / 2
    sprt, wrong = Sprt(0, test.elo, "normalized" if by_score else "logistic"), 0
    for _ in range(runs):
        world = World([lead, 0], dice, by_score, test.kind)
        play_schedule(board := board_of(world, Series(MOST_GAMES, sprt), 2), world)
        wrong += verdict(sprt, board.pair_stats.llr()) != test.holds
    return wrong / runs


def main(word: str, intervals: int, runs: int) -> None:
    chosen = [cell for cell in cells() if word in " ".join(map(str, cell))] if intervals else []
    tests = TESTS if runs else []
    with ProcessPoolExecutor() as pool:
        missed = 0
        for cell, found in zip(
            chosen, pool.map(partial(measure, intervals=intervals), chosen), strict=True
        ):
            print(line_of(cell, found), flush=True)
            missed += any(found.misses)
        print(f"cells that miss a target, in bold: {missed} of {len(chosen)}")
        shares = pool.map(partial(false_verdicts, runs=runs), tests)
        for test, share in zip(tests, shares, strict=True):
            doubt = 1.96 * math.sqrt(0.05 * 0.95 / runs)
            print(f"| {test.ranked_by} | {test.kind} | {test.holds} | {share:.1%} ± {doubt:.1%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--intervals", type=int, default=4000, metavar="N")
    parser.add_argument("--tests", type=int, default=1000, metavar="N")
    main(*vars(parser.parse_args()).values())
