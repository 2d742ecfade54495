"""A league of 1,000 entrants and a million games: `show`, the page, and choosing a set.

    python benchmarks/league_size.py [DIR]

Targets: `show` and the page's first view take under 2 s, and choosing the next set under 10 ms.

Method: the league's own matchmaking chooses the sets, hidden strengths spread over 800 Elo decide
the games, and the league's own code stores them. That takes some minutes, so DIR keeps the league
for the next run. `show` is timed as a whole command. The first view runs from the start of
`bomber view` until Chromium, which is already running, has drawn the leaderboard. Each is the
median of five.
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from measuring import BOMBER, judge, median_rounds
from playwright.sync_api import Page, sync_playwright
from simulated import BOT, World
from viewer import new_page

from bomber.contest.record import Recorder
from bomber.contest.roster import Version
from bomber.contest.schedules.ladder import sets_at
from bomber.contest.schedules.matchmaking import Matchmaker
from bomber.contest.store.opening import editing_league, reading_league

ENTRANTS, SPREAD, GAMES, BATCH = 1000, 800, 1_000_000, 5000


def fill(directory: Path) -> None:
    subprocess.run([BOMBER, "league", "init", directory, "u3t"], check=True, capture_output=True)
    dice = random.Random(1)
    world = World([dice.uniform(0, SPREAD) for _ in range(ENTRANTS)], dice)
    with editing_league(directory) as league:
        for number in range(ENTRANTS):
            league.add_version(Version(f"entrant {number}", 0, "playing", 0, BOT))
        recorder = Recorder(board := league.board(), league, print)
        matchmaker = Matchmaker(board, 1)
        recorder.refit = matchmaker.refit
        while board.played < GAMES:
            with league.transaction():
                for _ in range(BATCH // 2):
                    for fixture in sets_at(league.plan, matchmaker.choose(), board.played):
                        matchmaker.expect(fixture.entrants)
                        matchmaker.learn(game := world.play(fixture))
                        recorder.keep(game)
                        board.add(game)
            recorder.note_ratings()


def show(directory: Path) -> float:
    start = time.perf_counter()
    shown = subprocess.run([BOMBER, "league", "show", directory], check=True, capture_output=True)
    assert f"Games: {GAMES:,}".encode() in shown.stdout
    return time.perf_counter() - start


def first_view(page: Page, directory: Path) -> float:
    page.goto("about:blank")
    start = time.perf_counter()
    with subprocess.Popen([BOMBER, "view", directory, "--no-open"], stderr=subprocess.PIPE) as view:
        try:
            page.goto(view.stderr.readline().split()[-1].decode())
            page.wait_for_function("() => document.querySelector('.standings')?.offsetHeight")
            page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            return time.perf_counter() - start
        finally:
            view.terminate()


def choosing_ms(directory: Path) -> list[float]:
    with reading_league(directory) as league:
        matchmaker = Matchmaker(league.board(), 1)
    times = []
    for _ in range(1000):
        start = time.perf_counter()
        matchmaker.expect(matchmaker.choose())
        times.append(1000 * (time.perf_counter() - start))
    return times


def main(directory: Path) -> None:
    if not directory.exists():
        fill(directory)
    with sync_playwright() as playwright:
        page = new_page(playwright)
        runs = {"show": show, "the first view": partial(first_view, page)}
        for what, seconds in median_rounds(runs, 5, directory).items():
            judge(f"{what}, s", seconds, at_most=2)
    times = choosing_ms(directory)
    judge(f"choosing a set (median {statistics.median(times):.2f}), ms", max(times), at_most=10)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else f"{scratch}/league"))
