"""A game engine for `bomber dispatch`. Replace the rules with your own.

Each round, a prize card is turned up, and all players bid one card of their hand at the same time.
The highest bid that nobody else made takes the prize. Only frames may go to stdout, so print your
own notes with `file=sys.stderr`.
"""

import os
import random
from contextlib import suppress

CARDS = range(1, int(os.environ.get("BOMBER_OPTION_CARDS", "9")) + 1)  # `--option cards=5`


class Game:
    """Seats count from 1."""

    def __init__(self, seats: int, seed: int) -> None:
        """Take all chance from the seed, so that bots that swap seats get the same deal."""
        self.prizes = random.Random(seed).sample(CARDS, len(CARDS))
        self.hands = {seat: list(CARDS) for seat in range(1, seats + 1)}
        self.scores = dict.fromkeys(self.hands, 0)

    def view(self, seat: int) -> list[str]:
        """What a bot sees. With the LEGAL line, a person can choose a move in `bomber play`."""
        return [f"PRIZE {self.prizes[0]}", f"LEGAL {' '.join(map(str, self.hands[seat]))}"]

    def scene(self, viewer: int | None) -> list[str]:
        """A picture for a person in the seat `viewer`, or for spectators, who see every hand."""
        lines = [f"CARD 3 0 {prize}" for prize in self.prizes[:1]] + ["TEXT 0 0.2 Prize"]
        for seat, hand in self.hands.items():
            y = 1.6 * seat
            lines.append(f"CIRCLE 0.3 {y + 0.7} 0.25 {seat}")
            lines.append(f"TEXT 0.7 {y + 0.2} has {self.scores[seat]}")
            for x, card in enumerate(hand, 3):
                lines.append(f"CARD {x} {y} {card if viewer in (None, seat) else '?'}")
                lines += [f"CLICK {x} {y} 1 1.4 {card}"] if viewer == seat else []
        return lines

    def play(self, bids: dict[int, int]) -> None:
        prize = self.prizes.pop(0)
        for seat, bid in bids.items():
            self.hands[seat].remove(bid)
        alone = [seat for seat in bids if list(bids.values()).count(bids[seat]) == 1]
        if alone:
            self.scores[max(alone, key=lambda seat: bids[seat])] += prize


def send(label: str, lines: list[str]) -> None:
    print("\n".join([f"START {label}", *lines, f"STOP {label}"]), flush=True)


def receive() -> str:
    """The body of the next frame."""
    input()
    lines = []
    while not (line := input()).startswith("STOP"):
        lines.append(line)
    return "\n".join(lines).strip()


def referee(game: Game) -> None:
    seats = list(game.hands)  # those that are still in
    send("options", ["cards"])
    send("settings", [f"PLAYERS {len(seats)}"])
    send("facts", [f"first_prize {game.prizes[0]}"])
    for turn in range(1, len(CARDS) + 1):
        send("scene", game.scene(None))
        for seat in seats:
            send(f"scene {seat}", game.scene(seat))
        # These go out before any action is read, so the bots think at the same time.
        for seat in seats:
            send(f"turn {turn} {seat}", game.view(seat))
        bids = {seat: receive() for seat in seats}
        # Expect any text here. A bot that gave no answer has the action NOACTION.
        for seat, action in bids.items():
            if action not in map(str, game.hands[seat]):
                send(f"fault {seat}", [f"bid {action[:20]!r}, which is not in its hand"])
                game.scores[seat] = -1
                seats.remove(seat)
        game.play({seat: int(bids[seat]) for seat in seats})
    send("scene", game.scene(None))
    send("result", ["SCORES", *map(str, game.scores.values())])


def main() -> None:
    seats, seed = int(receive()), int(os.environ.get("BOMBER_SEED", "0"))
    if not os.environ.get("BOMBER_REUSE"):
        referee(Game(seats, seed))
        return
    with suppress(EOFError):  # with `--reuse`, game follows game until the input ends
        while True:
            send("ready", [])
            referee(Game(seats, seed))
            seed, seats = int(receive()), int(receive())


if __name__ == "__main__":
    main()
