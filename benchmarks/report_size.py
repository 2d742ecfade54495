"""`bomber report --by` on a million games, of a match and of a league of 1,000 entrants.

    python benchmarks/report_size.py [DIR [GAMES]]

Target: the whole command takes under 2 s.

Method: hidden strengths decide the games, and the store's own code keeps them. Each game has a
score, one of 8 maps, and a number that is never the same twice. Each bot gives its tokens. The
league's pairs are drawn among those within 100 places of each other. Filling takes a few minutes,
so DIR keeps both stores for the next run. Each figure is the median of five.
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from measuring import BOMBER, judge, median_rounds
from msgspec.structs import replace
from simulated import BOT, World

from bomber.contest.plan import GameRecord, League, Plan, Series
from bomber.contest.roster import Version
from bomber.contest.schedules.fixtures import set_of
from bomber.contest.store.opening import writing
from bomber.games.external.engine.game import EngineGame

ENTRANTS, NEAR = 1000, 100


def games_of(
    world: World, games: int, table: Callable[[], tuple[int, int]]
) -> Iterator[GameRecord]:
    dice = world.dice
    for first in range(1, games, 2):
        facts = {"map": f"map {dice.randrange(8)}", "density": dice.random()}
        for fixture in set_of(table(), first, first, first):
            game = world.play(fixture)
            players = [
                replace(player, facts={"tokens": dice.randrange(10**6)})
                for player in game.result.players
            ]
            result = replace(game.result, players=tuple(players), facts=facts)
            yield replace(game, result=result, replay=f"replays/{fixture.number:06}.jsonl")


def fill(directory: Path, games: int) -> None:
    dice, game = random.Random(1), EngineGame(("true",))

    def near_pair() -> tuple[int, int]:
        first = dice.randrange(ENTRANTS)
        return first, (first + dice.randint(1, NEAR)) % ENTRANTS

    bots = replace(BOT, name="new"), replace(BOT, name="old")
    match = Plan(game, bots, Series(games))
    with writing(directory / "match", match, print) as store, store.transaction():
        for record in games_of(World([50, 0], dice, True), games, lambda: (0, 1)):
            store.add(record)
    world = World([0.8 * number for number in range(ENTRANTS)], dice, True)
    with writing(directory / "league", Plan(game, (), League(2)), print) as league:
        for number in range(ENTRANTS):
            league.add_version(Version(f"entrant {number}", 0, "playing", 0, BOT))
        with league.transaction():
            for record in games_of(world, games, near_pair):
                league.add_game(record)


def seconds(directory: Path, *flags: str) -> float:
    start = time.perf_counter()
    done = subprocess.run([BOMBER, "report", directory, *flags], check=True, capture_output=True)
    assert done.stdout.count(b"\n") >= 4
    return time.perf_counter() - start


def main(directory: Path, games: int) -> None:
    if not directory.exists():
        fill(directory, games)
    runs = {
        " ".join([kind, "--by", by, *flags]): partial(seconds, directory / kind, "--by", by, *flags)
        for kind in ("match", "league")
        for by, *flags in (["seat"], ["map"], ["density"], ["tokens"], ["map", "--json"])
    }
    for what, figure in median_rounds(runs, 5).items():
        judge(f"{what}, s", figure, at_most=2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else f"{scratch}/stores")
        main(folder, int(sys.argv[2]) if sys.argv[2:] else 1_000_000)
