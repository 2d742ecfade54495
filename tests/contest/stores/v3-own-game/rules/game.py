"""Each seat picks a chest."""

from pathlib import Path

from bomber import GameState


class Treasure(GameState):
    def __init__(self, seats, random):
        [path] = Path(__file__).parent.glob("maps/*.txt")
        self.chests, self.picked = path.read_text().split(), []

    def acting(self):
        return [len(self.picked)] if len(self.picked) < 2 else []

    def view(self, seat):
        return ""

    def legal_moves(self, seat):
        return self.chests

    def play(self, actions):
        self.picked += actions.values()

    def scores(self):
        return [int(chest) for chest in self.picked] if len(self.picked) == 2 else [0, 0]
