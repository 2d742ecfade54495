"""An engine for a game of one turn: the highest bid wins, and the bid `crash` ends the engine."""

import sys


def read():
    input()
    return list(iter(lambda: (line := input()).startswith("STOP") or line, True))


def send(label, body):
    print(f"START {label}\n{body}\nSTOP {label}", flush=True)


seats = range(1, int(read()[0]) + 1)
send("settings", "AUCTION")
bids = {}
for seat in seats:
    send(f"turn 1 {seat}", "BID")
    (bid,) = read()
    if bid == "crash":
        sys.exit("the auctioneer fainted")
    bids[seat] = int(bid) if bid.isdigit() else -1
best = [seat for seat in seats if bids[seat] == max(bids.values())]
for seat in seats:
    send(f"turn 2 {seat}", f"WINNER {best[0] if len(best) == 1 else -1}")
    read()
