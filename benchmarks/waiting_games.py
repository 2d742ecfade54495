"""How well games of bots that only wait overlap, and what each costs in memory.

A bot that sleeps for 0.2 s at each move plays u3t against `random`, in 50 games at once, on two
cores. It is a function, or a shell script, whose own memory is small. The time is that of
`run_series`, against that of the longest game alone. The memory is the peak of the proportional set
sizes of all processes, less that before the run.

Targets: at most 1.25 times the longest game, and 5 MB for each game.
"""

import os
import shlex
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil
from measuring import judge

import bomber

GAMES, SECONDS = 50, 0.2
SCRIPT = f"""
while read -r word move rest; do
    [ "$word" = LEGAL ] && [ "$move" ] && sleep {SECONDS} &&
        printf 'START action\\n%s\\nSTOP action\\n' "$move"
done
"""


def sleeper(seen: bomber.U3tObservation) -> int:
    time.sleep(SECONDS)
    return seen.legal[0]


def megabytes() -> float:
    total, own = 0, psutil.Process()
    for process in own, *own.children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e6


def measure(what: str, bot: str | Callable[[bomber.U3tObservation], int]) -> None:
    samples, is_over = [megabytes()], threading.Event()

    def sample() -> None:
        while not is_over.wait(1):
            samples.append(megabytes())

    with tempfile.TemporaryDirectory() as out:
        threading.Thread(target=sample, daemon=True).start()
        began = time.perf_counter()
        options = {"workers": GAMES, "oversubscribe": True, "move_ms": 60_000, "out": out}
        bomber.run_series("u3t", [bot, "random"], games=GAMES, **options)
        seconds = time.perf_counter() - began
        is_over.set()
        results = [bomber.read_replay(path).result for path in Path(out).rglob("*.jsonl")]
    seats = [seat for result in results for seat in result.players if seat.name != "random"]
    assert [seat.status for seat in seats] == ["ok"] * GAMES
    sleeps = [SECONDS * seat.moves for seat in seats]
    print(f"{what}: {sum(sleeps):.0f} s of waiting in {seconds:.1f} s")
    judge("  times the longest game", seconds / max(sleeps), at_most=1.25)
    judge("  MB for each game", (max(samples) - samples[0]) / GAMES, at_most=5)


def main() -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    bomber.run_series("u3t", ["random", "random"], games=2, workers=1)  # loads the modules
    measure("a function", sleeper)
    measure("a program", "frames:" + shlex.join(["sh", "-c", SCRIPT]))


if __name__ == "__main__":
    main()
