"""A bot for the game in engine.py. Print your own notes with `file=sys.stderr`."""

import os
import random
import sys


def choose(prize: int, hand: list[int]) -> int:
    """Bid about what the prize is worth. A rival that expects this can do better."""
    worth = prize + random.uniform(-1, 2)
    return min(hand, key=lambda card: abs(card - worth))


def main() -> None:
    prize = 0
    hand: list[int] = []
    for line in sys.stdin:
        match line.split():
            case ["STOP", "player"] if os.environ.get("BOMBER_REUSE"):
                # The next game may follow this one. Forget the last one here.
                print("START ready\nSTOP ready", flush=True)
            case ["WINNER", _]:
                hand = []
            case ["PRIZE", value]:
                prize = int(value)
            case ["LEGAL", *cards]:
                hand = [int(card) for card in cards]
            case ["STOP", "turn"] if hand:
                print(f"START action\n{choose(prize, hand)}\nSTOP action", flush=True)


if __name__ == "__main__":
    main()
