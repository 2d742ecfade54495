"""A game with all that Connect Four lacks: more seats, chance, secrets and simultaneous moves."""

from bomber import GameState


class SealedBids(GameState):
    seats = range(2, 6)
    simultaneous = True

    def __init__(self, seats, random):
        self.worth = [random.randint(100, 999) for _ in range(seats)]
        self.points = [0] * seats
        self.round = 1

    def acting(self):
        return range(len(self.points)) if self.round <= 4 else ()

    def view(self, seat):
        return f"ROUND {self.round}\nWORTH {self.worth[seat]}"

    def legal_moves(self, seat):
        return {"low", "middle", "high"}

    def play(self, actions):
        for seat, bid in actions.items():
            self.points[seat] += self.worth[seat] * (list(actions.values()).count(bid) == 1)
        self.round += 1

    def scores(self):
        return self.points
