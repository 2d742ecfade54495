"""A game engine for `bomber dispatch`. Replace the class `Game` with your own game.

The players take turns to remove 1 to 3 sticks from a pile, and whoever takes the last one wins.
Only frames may go to stdout, so print your own notes with `file=sys.stderr`.
"""

import random
import sys
from itertools import count

MOST = 3


class Game:
    """Seats count from 1."""

    def __init__(self, seats: int) -> None:
        self.sticks = random.randint(10 * seats, 15 * seats)
        self.winner: int | None = None  # -1 is a draw

    def settings(self) -> list[str]:
        """What every bot is told once, before its first turn."""
        return [f"MOST {MOST}"]

    def view(self, seat: int) -> list[str]:
        """What the bot in `seat` sees on its turn."""
        return [f"STICKS {self.sticks}"]

    def play(self, seat: int, action: str) -> None:
        """Expect any text here. A bot that gave no answer has the action NOACTION."""
        legal = {str(number): number for number in range(1, min(MOST, self.sticks) + 1)}
        if action not in legal:
            print(f"seat {seat} played {action[:20]!r}, so it takes 1", file=sys.stderr)
        self.sticks -= legal.get(action, 1)
        if self.sticks == 0:
            self.winner = seat


def send(label: str, lines: list[str]) -> None:
    print("\n".join([f"START {label}", *lines, f"STOP {label}"]), flush=True)


def receive() -> str:
    """The body of the next frame."""
    input()
    lines = []
    while not (line := input()).startswith("STOP"):
        lines.append(line)
    return "\n".join(lines).strip()


def main() -> None:
    seats = int(receive())
    game = Game(seats)
    send("settings", game.settings())
    for turn in count(1):
        # Every seat gets a frame in every turn, and the last turn tells them all who won.
        is_last = game.winner is not None
        for seat in range(1, seats + 1):
            lines = game.view(seat) if game.winner is None else [f"WINNER {game.winner}"]
            send(f"turn {turn} {seat}", lines)
            action = receive()
            if game.winner is None:
                game.play(seat, action)
        if is_last:
            return


if __name__ == "__main__":
    main()
