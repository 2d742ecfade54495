"""A bot that plays a random legal move. Print your own notes with `file=sys.stderr`."""

import random
import sys


def choose(seat: int, settings: list[str], view: list[str], legal: list[str]) -> str:
    """`view` has the lines that your seat sees. Return one of `legal`."""
    return random.choice(legal)


def main() -> None:
    seat, settings, lines = 0, [""], [""]
    for line in sys.stdin:
        words = line.split()
        if words[:1] == ["START"]:
            lines = []
        elif words == ["STOP", "player"]:
            seat = int(lines[0])
        elif words == ["STOP", "settings"]:
            settings = lines
        elif words != ["STOP", "turn"]:
            lines.append(line.rstrip("\n"))
        elif lines[-1].startswith("LEGAL"):  # the last turn only names the winner
            legal = lines[-1].split()[1:]
            move = choose(seat, settings, lines[:-1], legal) if legal else ""
            print(f"START action\n{move}\nSTOP action", flush=True)


if __name__ == "__main__":
    main()
