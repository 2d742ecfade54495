"""The games that a newcomer to a league needs for a rating within ±30 Elo.

    python benchmarks/league_matchmaking.py [--seeds N]

Target: at most two thirds of the games that random opponents need.

Method: 50 entrants have hidden strengths, evenly spread over 800 Elo, which decide their games.
The league first plays 2,500 games for each. Then a newcomer joins, at each of ten strengths
evenly spread over the same range. Sets are played until the newcomer's 95% interval within the
field is ±30: once as the league chooses them, and once against opponents drawn at random. Every
game of the league counts, whether or not the newcomer is in it. How often the hidden strength then
lies within the interval shows that the interval is honest.

The gain is largest at the ends of the field, since in the middle random opponents are near rivals
anyway. By score there is none, since all rivals say as much.
"""

import argparse
import copy
import random
from statistics import fmean

from measuring import judge
from simulated import World, board_of, play_league, play_table, roster_of

from bomber.contest.plan import League
from bomber.contest.schedules.matchmaking import Matchmaker
from bomber.contest.stats.distinct import DistinctGames
from bomber.contest.stats.scoreboard import Scoreboard

ENTRANTS, SPREAD, GAMES_EACH, WANTED_ERROR = 50, 800, 2500, 30
NEWCOMERS = [SPREAD * (place + 0.5) / 10 for place in range(10)]


def settled_league(elos: list[float], dice: random.Random) -> Scoreboard:
    board = board_of(world := World([*elos, 0], dice), League(2), 2)
    board.roster = roster_of(ENTRANTS)
    play_league(board, world, ENTRANTS * GAMES_EACH // 2)
    board.distinct = DistinctGames()  # one that is in use cannot be copied
    return board


def admit(
    settled: Scoreboard, elos: list[float], dice: random.Random, at_random: bool
) -> tuple[int, bool]:
    """The games that it took, and whether the interval holds the hidden strength."""
    board, world = copy.deepcopy(settled), World(elos, dice)
    board.roster = roster_of(ENTRANTS + 1)
    matchmaker = Matchmaker(board, dice.getrandbits(32))
    while True:
        for _ in range(5):
            table = (ENTRANTS, dice.randrange(ENTRANTS)) if at_random else matchmaker.choose()
            play_table(board, world, matchmaker, table)
        ratings = matchmaker.refit().ratings()
        if ratings[-1].field_error95 <= WANTED_ERROR:
            lead = ratings[-1].value - fmean(rating.value for rating in ratings)
            return board.played - settled.played, abs(lead - elos[-1] + fmean(elos)) <= WANTED_ERROR


def main(seeds: int) -> None:
    runs = {(elo, at_random): [] for elo in NEWCOMERS for at_random in (False, True)}
    for seed in range(seeds):
        dice = random.Random(seed)
        elos = [SPREAD * place / (ENTRANTS - 1) for place in range(ENTRANTS)]
        dice.shuffle(elos)
        settled = settled_league(elos, dice)
        for (elo, at_random), outcomes in runs.items():
            outcomes.append(admit(settled, [*elos, elo], dice, at_random))
    games = {key: fmean(count for count, _ in outcomes) for key, outcomes in runs.items()}
    for elo in NEWCOMERS:
        chosen, drawn = games[elo, False], games[elo, True]
        print(f"at {elo:3.0f} Elo: {chosen:.0f} games, {drawn:.0f} at random, {chosen / drawn:.2f}")
    held = fmean(holds for elo in NEWCOMERS for _, holds in runs[elo, False])
    print(f"the hidden strength was within the interval in {held:.0%} of the runs")
    chosen, drawn = (fmean(games[elo, each] for elo in NEWCOMERS) for each in (False, True))
    judge(f"{chosen:.0f} games, {drawn:.0f} at random; the share", chosen / drawn, at_most=2 / 3)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=10)
    main(parser.parse_args().seeds)
