"""Small games and bots, for the tests of what a user's game can declare."""

import shlex
from textwrap import dedent

from harness import json_lines

# Each seat in turn takes 1 to 3 of nine counters, and scores what it has taken.
PILE = """\
from bomber import GameState

class Pile(GameState):
    def __init__(self, seats, random):
        self.random, self.taken, self.turn = random, [0] * seats, 0
    def acting(self):
        return [self.turn % len(self.taken)] if sum(self.taken) < 9 else []
    def view(self, seat):
        return f"TAKEN {self.taken}"
    def legal_moves(self, seat):
        return [1, 2, 3]
    def play(self, actions):
        for seat, count in actions.items():
            self.taken[seat] += count
        self.turn += 1
    def scores(self):
        return self.taken
"""


def pile(folder, more="", name="game.py"):
    """The path of that game, with `more` at the end of its class."""
    lines = "".join(f"    {line}\n" for line in dedent(more).splitlines())
    (folder / name).write_text(PILE + lines)
    return str(folder / name)


def says(text):
    """A bot that gives `text` as each action."""
    answer = shlex.join(["printf", r"START action\n%s\nSTOP action\n", text])
    script = f'while read line; do [ "$line" = "STOP turn" ] && {answer}; done'
    return f"frames:{shlex.join(['sh', '-c', script])}"


def header(replay):
    return json_lines(replay.read_text())[0]
