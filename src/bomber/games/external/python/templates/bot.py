"""A bot for the game in game.py. Print your own notes with `file=sys.stderr`."""

import os
import sys

DIRECTIONS = (1, 0), (0, 1), (1, 1), (1, -1)


def choose(rows: list[str], me: str, legal: list[int]) -> int:
    """Win if that is possible, else block, else play near the middle. `rows[0]` is the top."""
    for mark in me, "O" if me == "X" else "X":
        for column in legal:
            if makes_four(rows, column, mark):
                return column
    return min(legal, key=lambda column: abs(column - 4))


def makes_four(rows: list[str], column: int, mark: str) -> bool:
    cells = {(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row, 1)}
    y = max(y for y in range(len(rows)) if cells[column, y] == ".")
    cells[column, y] = mark
    return any(
        mark * 4 in "".join(cells.get((column + n * dx, y + n * dy), ".") for n in range(-3, 4))
        for dx, dy in DIRECTIONS
    )


def main() -> None:
    rows: list[str] = []
    me, legal = "", []
    for line in sys.stdin:
        match line.split():
            case ["START", "turn"]:
                rows = []
            case ["YOU", mark]:
                me = mark
            case ["LEGAL", *columns]:
                legal = [int(column) for column in columns]
            case ["STOP", "player"] if os.environ.get("BOMBER_REUSE"):
                # The next game may follow this one. Forget the last one here.
                print("START ready\nSTOP ready", flush=True)
            case ["WINNER", _]:
                legal = []
            case ["STOP", "turn"] if legal:
                print(f"START action\n{choose(rows, me, legal)}\nSTOP action", flush=True)
            case [row]:
                rows.append(row)


if __name__ == "__main__":
    main()
