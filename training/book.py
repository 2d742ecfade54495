"""python -m training.book: makes the opening book with the engine's own search."""

import heapq
import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click

from bomber._core import U3t, U3tSearch
from bomber.games.u3t.engine.book import BOOK_PATH, book_key
from bomber.games.u3t.network import load_network

REPLY_SHARE = 20  # a position's replies are scored with this share of the nodes
REPLY_SPREAD = 0.02  # a reply whose expected result is this much worse is e times less likely


def after(position: U3t, move: int) -> U3t:
    child = position.copy()
    child.play(move)
    return child


def make_book(positions: int, nodes: int, codingame: bool) -> dict[str, int]:
    """A move for each of the positions that are likeliest when one side follows the book."""
    search = U3tSearch(load_network(), 64)
    book: dict[str, int] = {}
    waiting: list[tuple[float, str, U3t]] = []  # the negative of the chance comes first
    seen: set[str] = set()

    def add(position: U3t, chance: float) -> None:
        key = book_key(position)[0]
        if key not in seen and position.result is None:
            seen.add(key)
            heapq.heappush(waiting, (-chance, key, position))

    def add_replies(position: U3t, chance: float) -> None:
        distinct = {book_key(after(position, move))[0]: move for move in position.legal_moves()}
        lines = search.run(
            position, nodes=nodes // REPLY_SHARE, multipv=81, moves=distinct.values()
        ).lines
        weights = [math.exp((line.expected - lines[0].expected) / REPLY_SPREAD) for line in lines]
        for line, weight in zip(lines, weights, strict=True):
            add(after(position, line.pv[0]), chance * weight / sum(weights))

    add(U3t(codingame), 1)
    add_replies(U3t(codingame), 1)
    while len(book) < positions:
        negative_chance, key, position = heapq.heappop(waiting)
        move = search.run(position, nodes=nodes).move
        book[key] = book_key(position)[1][move]
        if (child := after(position, move)).result is None:
            add_replies(child, -negative_chance)
    return book


@click.command(help=__doc__)
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path), default=BOOK_PATH)
@click.option("--positions", type=click.IntRange(1), default=150, help="For each scoring.")
@click.option("--nodes", type=click.IntRange(REPLY_SHARE), default=6_000_000, help="For each.")
def main(path: Path, positions: int, nodes: int) -> None:
    with ThreadPoolExecutor(2) as pool:
        books = list(pool.map(partial(make_book, positions, nodes), (False, True)))
    path.write_text("".join(f"{key} {move}\n" for book in books for key, move in book.items()))


if __name__ == "__main__":
    main()
