"""Leagues and hand-ins for the tests."""

import copy
import json
import shutil
import sys
import zipfile

from harness import bomber

_FLAGS = () if sys.platform == "linux" else ("--no-sandbox",)

# Plays u3t over CodinGame's turns, with the first or the last legal move.
BOT = """
import sys
while True:
    input()
    valid_actions = [input() for _ in range(int(input()))]
    print({says!r}, file=sys.stderr, flush=True)
    print(valid_actions[{pick}], flush=True)
"""
SHELL_BOT = """#!/bin/sh
# For CodinGame.
while read last; do
    read count; read move
    while [ $((count -= 1)) -gt 0 ]; do read other; done
    echo $move
done
"""


def bot_text(pick=0, says="thinking"):
    return BOT.format(pick=pick, says=says)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


class League:
    def __init__(self, folder, *arguments):
        self.folder, self.path = folder, folder / "league"
        self.ok("init", *(arguments or ("u3t", "--opening-plies", 0, "--move-ms", 5000)), *_FLAGS)

    def copied_to(self, folder):
        other = copy.copy(self)
        other.folder, other.path = folder, shutil.copytree(self.path, folder / "league")
        return other

    def command(self, verb, *arguments):
        if verb == "run" and not {"--workers", "--scheduler"} & {*map(str, arguments)}:
            arguments += "--workers", 1  # Workers are slow to start, and have tests of their own.
        return bomber("league", verb, self.path, *arguments, cwd=self.folder)

    def ok(self, verb, *arguments):
        done = self.command(verb, *arguments)
        assert done.returncode == 0, done.stderr
        return done

    def summary(self):
        return json.loads(self.ok("show", "--json").stdout)

    def standings(self):
        return {row["name"]: row for row in self.summary()["standings"]}
