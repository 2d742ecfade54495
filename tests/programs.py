"""Small engines and bots, written out as real programs, and a game between them."""

import json
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from textwrap import dedent

import psutil

from harness import IS_WINDOWS, bomber

# On Windows, an environment's python.exe only starts the real one, and holds its pipes too.
PYTHON = sys._base_executable if IS_WINDOWS else sys.executable

PRELUDE = """
import os, sys, time

def frame():
    start = sys.stdin.readline().split()
    if not start:
        sys.exit()
    label = " ".join(start[1:])
    return label, list(iter(lambda: sys.stdin.readline().rstrip("\\n"), "STOP " + label))

def send(label, *lines):
    sys.stdout.write("".join(f"{line}\\n" for line in ("START " + label, *lines, "STOP " + label)))
    sys.stdout.flush()

def turns():
    frame(), frame()
    while True:
        body = frame()[1]
        if body[0].startswith("WINNER"):
            return
        yield int(body[0])

# Its turns count what it has heard, so that one copy of it settles the label.
def referee(turns=3, label="action", ending=lambda seat: "WINNER 1"):
    seats = range(1, int(frame()[1][0]) + 1)
    send("settings")
    heard, count = open("heard", "w", buffering=1), 0
    for turn in range(1, turns + 2):
        for seat in seats:
            send(f"turn {turn} {seat}", *([turn, count] if turn <= turns else [ending(seat)]))
            came, body = frame()
            if came != f"{label} {turn} {seat}":
                print("expected another label")
                sys.exit("complaint on stderr")
            count += body != ["NOACTION"]
            if turn <= turns:
                print(seat, "|".join(body), file=heard)
"""

GOOD = "for turn in turns(): send('action', f'a{turn}')"
ANSWERS = ["a1", "a2", "a3"]


def program(path: Path, code: str) -> str:
    path.parent.mkdir(exist_ok=True)
    # These two take as long to import as Python does to start.
    imports = "".join(f"import {name}\n" for name in ("signal", "subprocess") if name in code)
    path.write_text(imports + PRELUDE + dedent(code), "utf-8")
    return shlex.join([PYTHON, "-S", str(path)])


def write_config(folder: Path, *bots: str, engine: str = "referee()") -> Path:
    lines = [program(folder / "engine.py", engine)]
    lines += [program(folder / f"bot{n}" / "bot.py", code) for n, code in enumerate(bots, 1)]
    config = folder / "game.cfg"
    config.write_text("\n".join(lines) + "\n", "utf-8")
    return config


class Game:
    """One finished `bomber dispatch --json`, which must have left nothing running."""

    def __init__(self, folder, *bots, engine="referee()", flags=(), config=None):
        config = config or write_config(folder, *bots, engine=engine)
        # Deadlines are far off unless a test is about them, so a slow machine changes nothing.
        run = bomber("dispatch", config, "--json", "--timeout-ms", 30_000, *flags, cwd=folder)
        self.folder, self.exit_code, self.log = folder, run.returncode, run.stderr
        self.result = json.loads(run.stdout) if run.stdout else None
        assert running_in(folder) == []

    @property
    def statuses(self):
        assert self.exit_code == 0, self.log
        return [player["status"] for player in self.result["players"]]

    def player(self, seat):
        return self.result["players"][seat - 1]

    def heard(self, seat):
        """The actions that reached the engine from this seat."""
        lines = (self.folder / "heard").read_text().splitlines()
        return [line.partition(" ")[2] for line in lines if line.startswith(f"{seat} ")]


def running_in(folder: Path) -> list[psutil.Process]:
    return [process for process in psutil.process_iter() if live_cwd(process) == str(folder)]


def live_cwd(process: psutil.Process) -> str:
    # Another test's program may be in a folder so deep that its path cannot be read.
    with suppress(psutil.Error, OSError):
        return "" if process.status() == psutil.STATUS_ZOMBIE else process.cwd()
    return ""
