"""What `bomber dispatch` costs, beside the original dispatcher and bare relays in Python and C.

    python benchmarks/dispatch.py [--peer COMMAND]

Targets: exchanges at 85 times the peer's rate and 0.85 of the Python relay's; a four-bot game
starts within twice the time that its programs alone need; under 1% of a core while waiting; under
60 MB with a flooding bot; memory flat over a million turns.

Method: all on one core. An exchange is engine to bot to engine, between the C programs of
dispatch_programs.c; the engine times them, in alternating rounds, and the median counts. The start
is a whole one-turn game, against starting the same five programs together with their input ready.
COMMAND is the peer's dispatcher, which gets a config as its last argument.
"""

import argparse
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil
from measuring import BOMBER, judge, median_rounds, pin_to_one_core

HERE = Path(__file__).parent
DISPATCH = [BOMBER, "dispatch"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

PYTHON_ENGINE = """
import random
for _ in range(3): input()
print("START settings\\nSTOP settings")
for turn, body in (1, "state"), (2, "WINNER 1"):
    for seat in 1, 2, 3, 4:
        print(f"START turn {turn} {seat}\\n{body}\\nSTOP turn {turn} {seat}")
        for _ in range(3): input()
"""
PYTHON_BOT = """
import random, sys
for line in sys.stdin:
    if line == "STOP turn\\n": print("START action\\nU\\nSTOP action")
"""
ENGINE_INPUT = "START players\n4\nSTOP players\n" + "".join(
    f"START action {turn} {seat}\nU\nSTOP action {turn} {seat}\n"
    for turn in (1, 2)
    for seat in (1, 2, 3, 4)
)


def config(*commands: str) -> str:
    Path("game.cfg").write_text("\n".join(commands) + "\n")
    return "game.cfg"


def exchange_rate(dispatcher: list[str], turns: int) -> float:
    report = Path("rate")
    report.write_text("")
    game = config(f"./trivial engine {turns} rate", "./trivial bot", "./trivial bot")
    with subprocess.Popen([*dispatcher, game], start_new_session=True, **QUIET) as host:
        deadline = time.monotonic() + 60
        while not report.read_text() and time.monotonic() < deadline:
            time.sleep(0.1)
        os.killpg(host.pid, signal.SIGKILL)  # the original does not always end by itself
    return float(report.read_text())


def game_ms(engine: str, bot: str) -> float:
    command = [*DISPATCH, config(engine, *[bot] * 4)]
    start = time.perf_counter()
    subprocess.run(command, check=True, **QUIET)
    return (time.perf_counter() - start) * 1000


def alone_ms(engine: str, bot: str) -> float:
    start = time.perf_counter()
    programs = [
        subprocess.Popen(shlex.split(command), stdin=subprocess.PIPE, text=True, **QUIET)
        for command in (engine, *[bot] * 4)
    ]
    for program, text in zip(programs, [ENGINE_INPUT, *[""] * 4], strict=True):
        program.communicate(text)
    return (time.perf_counter() - start) * 1000


def watch(bot: str, turns: int, *flags: str) -> list[tuple[float, float, float]]:
    """The host's clock time, CPU time and megabytes, ten times a second once it has started."""
    command = [*DISPATCH, config(f"./trivial engine {turns} rate", bot), *flags]
    samples = []
    with psutil.Popen(command, **QUIET) as host:
        time.sleep(1)
        while host.status() != psutil.STATUS_ZOMBIE:
            samples.append(
                (time.monotonic(), sum(host.cpu_times()[:2]), host.memory_info().rss / 1e6)
            )
            time.sleep(0.1)
    return samples[:-2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", metavar="COMMAND")
    peer = parser.parse_args().peer
    pin_to_one_core()
    subprocess.run(["cc", "-O2", "-o", "trivial", HERE / "dispatch_programs.c"], check=True)

    runs = {
        "bomber": partial(exchange_rate, DISPATCH, 10_000),
        "relay": partial(exchange_rate, [sys.executable, str(HERE / "dispatch_relay.py")], 10_000),
        "C relay": partial(exchange_rate, ["./trivial", "relay"], 10_000),
    }
    if peer:
        runs["peer"] = partial(exchange_rate, shlex.split(peer), 75)
    rates = median_rounds(runs, 15)
    for name, rate in rates.items():
        print(f"{name:8} {rate:9,.0f} exchanges/s")
    judge("bomber / relay", rates["bomber"] / rates["relay"], at_least=0.85)
    if peer:
        judge("bomber / peer", rates["bomber"] / rates["peer"], at_least=85)

    Path("engine.py").write_text(PYTHON_ENGINE)
    Path("bot.py").write_text(PYTHON_BOT)
    for kind, programs in {
        "built-in": (f"{BOMBER} engine bomberman --max-turns 1", f"{BOMBER} bot random"),
        "small Python": (f"{sys.executable} engine.py", f"{sys.executable} bot.py"),
    }.items():
        runs = {"game": partial(game_ms, *programs), "alone": partial(alone_ms, *programs)}
        game, alone = median_rounds(runs, 9).values()
        judge(f"start, {kind} programs: {game:.0f} ms / {alone:.0f} ms", game / alone, at_most=2)

    first, *_, last = watch("sleep 60", 1, "--startup-ms", "5000")
    judge("% of a core while waiting", 100 * (last[1] - first[1]) / (last[0] - first[0]), at_most=1)
    flood = "sh -c 'yes >&2 & echo START action; head -c 16000000 /dev/zero; wait'"
    judge("MB with a flood", max(s[2] for s in watch(flood, 1, "--startup-ms", "3000")), at_most=60)
    first, *_, last = watch("./trivial bot", 1_000_000)
    judge(f"MB gained over a million turns, from {first[2]:.1f}", last[2] - first[2], at_most=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
