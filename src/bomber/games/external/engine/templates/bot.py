"""A bot for the game in engine.py. Print your own notes with `file=sys.stderr`."""

import random
import sys


def choose(prize: int, hand: list[int]) -> int:
    """Bid about what the prize is worth. A rival that expects this can do better."""
    worth = prize + random.uniform(-1, 2)
    return min(hand, key=lambda card: abs(card - worth))


def main() -> None:
    prize, hand = 0, []
    for line in sys.stdin:
        match line.split():
            case ["WINNER", _]:
                return
            case ["PRIZE", value]:
                prize = int(value)
            case ["LEGAL", *cards]:
                hand = [int(card) for card in cards]
            case ["STOP", "turn"]:
                print(f"START action\n{choose(prize, hand)}\nSTOP action", flush=True)


if __name__ == "__main__":
    main()
