"""What another build of the core costs, such as one for Python's stable ABI.

Usage: core_builds.py PYTHON OTHER_PYTHON, each with one build and the `envs` extra installed.

Method: the two take turns on one core at `bomber bench` and at three loops that cross from Python
into the core on every step. The medians of their rates are compared.
"""

import json
import statistics
import subprocess
import sys

from measuring import pin_to_one_core

ROUNDS = 15
LOOPS = {
    "U3tState copy, legal_moves, step": (
        "import bomber; start = bomber.U3tState()",
        "state = start.copy(); state.step(state.legal_moves()[0])",
    ),
    "BombermanState step, players": (
        "import bomber; state = bomber.BombermanState(size=(11, 11)); moves = [0] * 4",
        "state.step(moves); state.players",
    ),
    "PettingZoo step": (
        "from bomber.envs import bomberman; "
        "env = bomberman.parallel_env(rules='classic', max_turns=10**6); env.reset(seed=1); "
        "actions = dict.fromkeys(env.agents, 0)",
        "env.step(actions)",
    ),
}


def rates(python: str) -> dict[str, float]:
    bench = subprocess.check_output([python, "-m", "bomber", "bench", "--json"])
    found = {row["name"]: row["per_second"] for row in map(json.loads, bench.splitlines())}
    for name, (setup, step) in LOOPS.items():
        code = f"import timeit; print(timeit.timeit({step!r}, {setup!r}, number=50_000))"
        found[name] = 50_000 / float(subprocess.check_output([python, "-c", code]))
    return found


def main() -> None:
    pin_to_one_core()
    rounds = [[rates(python) for python in sys.argv[1:3]] for _ in range(ROUNDS)]
    for name in rounds[0][0]:
        first, other = (statistics.median(row[side][name] for row in rounds) for side in (0, 1))
        print(f"{name:34} {first:14,.0f}/s {other:14,.0f}/s  ratio {other / first:.2f}")


if __name__ == "__main__":
    main()
