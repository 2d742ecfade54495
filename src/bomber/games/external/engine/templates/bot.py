"""A bot for the game in engine.py. Print your own notes with `file=sys.stderr`."""

import random
import sys


def choose(sticks: int, most: int) -> int:
    """Win at once if that is possible. Between two players, there is a perfect strategy to find."""
    return sticks if sticks <= most else random.randint(1, most)


def main() -> None:
    facts: dict[str, str] = {}
    for line in sys.stdin:
        match line.split():
            case ["WINNER", _]:
                return
            case ["STOP", "turn"]:
                action = choose(int(facts["STICKS"]), int(facts["MOST"]))
                print(f"START action\n{action}\nSTOP action", flush=True)
            case [name, value]:
                facts[name] = value


if __name__ == "__main__":
    main()
