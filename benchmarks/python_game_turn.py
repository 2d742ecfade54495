"""What a turn of a Python game costs, beside another copy of bomber.

    python benchmarks/python_game_turn.py OTHER_BOMBER [CORES]

Both play the same matches with one worker, alternately, on one core or on CORES. A turn's cost is
the time that a long match takes more than a short one, over the turns that it has more. Each
figure is the median. `Count` does almost nothing, so it shows bomber's own part.

Target: a turn costs at most 10% more than in the release that ran games in the host's process.
"""

import json
import shlex
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from arena_runs import measure
from measuring import BOMBER, judge, median_rounds

COUNT = """
from bomber import GameState

class Count(GameState):
    def __init__(self, seats, random): self.turn, self.sums = 0, [0, 0]
    def acting(self): return [self.turn % 2] if self.turn < TURNS else []
    def view(self, seat): return f"TURN {self.turn}"
    def legal_moves(self, seat): return range(1, 8)
    def scores(self): return self.sums
    def play(self, actions):
        self.sums[self.turn % 2] += actions[self.turn % 2]
        self.turn += 1
"""
ANY_MOVE = """
import random, sys
for line in sys.stdin:
    if line.startswith("LEGAL"):
        sys.stdout.write(f"START action\\n{random.choice(line.split()[1:])}\\nSTOP action\\n")
"""


def turn_us(bomber: str, cores: int, game: Path, bot: str, games: int, *more: str) -> float:
    seconds, turns = [], []
    for count in 2, games:
        flags = "--games", count, "--seed", 1, "--workers", 1, "--json", *more
        cost = measure([bomber, "match", game, bot, bot, *flags], cores)
        *results, summary = map(json.loads, cost.output.splitlines())
        if summary["games"] != count or any(row["faults"] for row in summary["standings"]):
            sys.exit(f"the match went wrong: {summary}")
        seconds.append(cost.seconds)
        turns.append(sum(result["turns"] for result in results))
    return (seconds[1] - seconds[0]) / (turns[1] - turns[0]) * 1e6


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    other, cores = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 1
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run([BOMBER, "new", "game", folder], check=True, capture_output=True)
        (folder / "short.py").write_text(f"{COUNT}TURNS = 10")
        (folder / "long.py").write_text(f"{COUNT}TURNS = 4000")
        program = f"frames:{shlex.join([sys.executable, '-S', '-c', ANY_MOVE])}"
        matches = {
            "the starter game, random bots": (folder / "game.py", "random", 400),
            "Count for 4,000 turns, random bots": (folder / "long.py", "random", 12),
            "Count for 10 turns, random bots": (folder / "short.py", "random", 2000),
            "Count for 4,000 turns, programs": (folder / "long.py", program, 8),
        }
        runs = {"ours": partial(turn_us, BOMBER), "other": partial(turn_us, other)}
        for name, match in matches.items():
            ours, others = median_rounds(runs, 5, cores, *match).values()
            judge(f"{name}: {ours:.1f} / {others:.1f} µs a turn", ours / others, at_most=1.1)
        # Only this release freezes by default. Without that, the game's own part is left.
        runs["ours"] = lambda *match: turn_us(BOMBER, *match, "--no-freeze")
        ours, others = median_rounds(runs, 5, cores, *match).values()
        judge(f"the same, not frozen: {ours:.1f} / {others:.1f} µs", ours / others, at_most=1.1)


if __name__ == "__main__":
    main()
