"""Connect Four, as a start for a game of your own. Seats count from 0."""

import random

from bomber import GameState

COLUMNS, ROWS = 7, 6
MARKS = "XO"  # by seat
DIRECTIONS = (1, 0), (0, 1), (1, 1), (1, -1)


class ConnectFour(GameState):
    title = "Connect Four"
    seats = 2
    has_secrets = False  # so `search` can play it. Delete this line if anything is hidden.

    def __init__(self, seats: int, random: random.Random) -> None:
        """Take all chance from `random`, so that a seed always gives the same game."""
        self.discs: dict[tuple[int, int], int] = {}  # the seat at each (column, row), from (1, 1)
        self.mover = 0
        self.winner: int | None = None
        # A random first disc for each side, so that two bots do not always play the same game.
        for seat in range(seats):
            self.play({seat: random.randint(1, COLUMNS)})

    def acting(self) -> list[int]:
        """The seats that must act now; none once the game is over."""
        is_over = self.winner is not None or len(self.discs) == COLUMNS * ROWS
        return [] if is_over else [self.mover]

    def view(self, seat: int) -> str:
        """All that this seat may know. Leave out what is hidden from it."""
        marks = {place: MARKS[owner] for place, owner in self.discs.items()}
        rows = [
            "".join(marks.get((column, row), ".") for column in range(1, COLUMNS + 1))
            for row in range(ROWS, 0, -1)
        ]
        return "\n".join([*rows, f"YOU {MARKS[seat]}"])

    def scene(self, seat: int | None) -> str:
        """Optional: a picture for the viewer. Nothing is hidden here, so `seat` does not matter."""
        lines = [f"ROW {row}" for row in self.view(0).split()[:ROWS]]
        lines += ["PIECE X 1", "PIECE O 2"]  # discs in the colours of the first and second seats
        lines += [f"CLICK {column - 1} 0 1 {ROWS} {column}" for column in range(1, COLUMNS + 1)]
        return "\n".join(lines)

    def legal_moves(self, seat: int) -> list[int]:
        """Optional. With it, bomber lists the moves, refuses others, and has a `random` bot."""
        return [column for column in range(1, COLUMNS + 1) if (column, ROWS) not in self.discs]

    def play(self, actions: dict[int, int]) -> None:
        """Play a turn. `actions` has one of the legal moves for each acting seat."""
        column = actions[self.mover]
        row = 1 + sum((column, row) in self.discs for row in range(1, ROWS + 1))
        self.discs[column, row] = self.mover
        for dx, dy in DIRECTIONS:
            line = [self.discs.get((column + step * dx, row + step * dy)) for step in range(-3, 4)]
            if any(line[start : start + 4] == [self.mover] * 4 for start in range(4)):
                self.winner = self.mover
        self.mover = 1 - self.mover

    def scores(self) -> list[int]:
        """A number for each seat, at the end. Higher is better, and equal scores draw."""
        return [int(seat == self.winner) for seat in range(2)]
