"""Finds openings whose result is in doubt, since a foregone game tells no two bots apart."""

from collections.abc import Iterator
from itertools import count

from bomber._core import U3tSearch
from bomber.games.u3t.engine.book import book_key
from bomber.games.u3t.network import load_network
from bomber.games.u3t.openings import random_opening

_WIDTH = 0.1  # how far an expected result may lie from the border
_GUESS_WIDTH = 0.25  # the same for the network's guess, which spares most searches
_MOST_MISSES = 20_000  # random openings in a row that are of no use


def doubtful_openings(plies: int, codingame: bool, nodes: int, seed: int) -> Iterator[list[str]]:
    """Random openings, no two alike under a turn or a mirror. It ends when it finds no more."""
    # A level game is the likeliest to be drawn. The doubt lies between a draw and a win, which
    # takes a smaller lead under CodinGame's scoring.
    border = 0.3 if codingame else 0.5
    network = load_network()
    search, seen, last_found = U3tSearch(network), set[str](), 0
    for tried in count():
        if tried - last_found > _MOST_MISSES:
            return
        position, moves = random_opening(plies, codingame, seed << 32 | tried)
        if abs(abs(network.expected(position)) - border) > _GUESS_WIDTH:
            continue
        if (key := book_key(position)[0]) in seen:
            continue
        seen.add(key)
        best = search.run(position, nodes=nodes).lines[0]
        if not best.proved and abs(abs(best.expected) - border) <= _WIDTH:
            last_found = tried
            yield moves
