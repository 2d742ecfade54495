"""Ready-made games, bots and plans for the arena's tests."""

import shlex
import sys
from pathlib import Path

import psutil

from bomber.contest.plan import GameRecord, Plan
from bomber.contest.schedules.fixtures import batches
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.opening import reading
from bomber.games.u3t.game import U3tGame
from bomber.match.result import PlayerResult, Result
from bomber.match.spec import BotSpec
from harness import bomber, json_lines, wait_until

PROGRAMS = Path(__file__).parent / "programs"
BIDDER = PROGRAMS / "bidder.sh"
AUCTION = f"engine:{shlex.join([sys.executable, '-IS', str(PROGRAMS / 'auction.py')])}"


def bidder(*arguments):
    return f"frames:{shlex.join(map(str, [BIDDER, *arguments]))}"


class Ledger:
    """A bidder that notes each game it is asked to play, and stalls after `quota` of them."""

    def __init__(self, directory, quota):
        self._prefix = directory / "bidder"
        self._prefix.with_suffix(".ledger").touch()
        self.bot = bidder(2, self._prefix)
        self.allow(quota)

    def allow(self, quota):
        self._prefix.with_suffix(".quota").write_text(str(quota))

    def pids(self):
        return [int(pid) for pid in self._prefix.with_suffix(".ledger").read_text().split()]

    def wait_for_stalled(self, count):
        def stalled():
            sleepers = [pid for pid in self.pids() if _name(pid) == "sleep"]
            return sleepers if len(sleepers) == count else None

        return wait_until(stalled)


def _name(pid):
    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else process.name()
    except psutil.NoSuchProcess:
        return None


def wait_for_end(pids):
    wait_until(lambda: not any(map(_name, pids)))


def summary_of(*arguments, **options):
    """Of a match or a tournament, with one worker unless it is told otherwise."""
    if not {"--workers", "--scheduler"} & {*map(str, arguments)}:
        arguments += "--workers", 1
    done = bomber(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json_lines(done.stdout)[-1]


def stored_numbers(directory):
    with reading(directory) as store:
        return [game.fixture.number for game in store.games()]


def untimed(value):
    """JSON output without the figures that depend on the machine."""
    if isinstance(value, list):
        return [untimed(item) for item in value]
    if isinstance(value, dict):
        return {key: untimed(item) for key, item in value.items() if not key.endswith("_ms")}
    return value


def plan_of(format, entrants, seats=2):
    bots = tuple(BotSpec(f"bot{number}", "builtin", ("random",)) for number in range(entrants))
    return Plan(U3tGame(), bots, format, seats)


def decided(fixture, strengths):
    """The fixture as a game whose seats finish in the order of their `strengths`."""
    ranks = [1 + sum(other > own for other in strengths) for own in strengths]
    players = tuple(
        PlayerResult(seat, f"bot{entrant}", rank, "ok", 0, moves=1)
        for seat, (entrant, rank) in enumerate(zip(fixture.entrants, ranks, strict=True), 1)
    )
    winner = ranks.index(1) + 1 if ranks.count(1) == 1 else None
    return GameRecord(fixture, Result(winner, 1, "test", fixture.seed, players))


def simulate(plan, strength):
    """Play the whole schedule with `strength(entrant)` deciding each game."""
    board, fixtures = Scoreboard(plan), []
    for batch in batches(board):
        for fixture in list(batch):
            fixtures.append(fixture)
            board.add(decided(fixture, [strength(entrant) for entrant in fixture.entrants]))
    return board, fixtures
