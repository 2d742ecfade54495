"""Random playouts and search nodes a second in Ultimate Tic-Tac-Toe, beside a peer.

Method: ours and the peer take turns on one core, from the empty board, and the medians are
compared. PEER is a command that works for about a second and prints its rate a second as one
number. Our playouts choose evenly among the legal moves and go on until the rules end the game.
Our search has one thread, an empty table and CodinGame's scoring, and a node is a move made.

Targets: 4 times the playouts of SoftHeart's faster branch; twice the nodes of crossfish 0c3637c.
Beside 8aa2764, 1.3 times its nodes on the best path, and twice on the portable one.
"""

import shlex
import subprocess
import time
from functools import partial
from pathlib import Path

import click
from measuring import judge, median_rounds, pin_to_one_core

from bomber._core import Random, U3t, U3tNetwork, U3tSearch, vector_paths
from bomber.games import u3t

ROUNDS = 7
PLAYOUTS = 1_000_000


def playout_rate() -> float:
    started = time.perf_counter()
    U3t().playouts(PLAYOUTS, Random(1))
    return PLAYOUTS / (time.perf_counter() - started)


def node_rate(vectors: str) -> float:
    network = U3tNetwork(Path(u3t.__file__).with_name("u3t.net").read_bytes(), vectors)
    report = U3tSearch(network).run(U3t(codingame=True), hard_ms=1000)
    return report.nodes / report.elapsed_ms * 1000


TARGETS = {"playouts": 4, "nodes": 2}


@click.command(help=__doc__)
@click.argument("subject", type=click.Choice(list(TARGETS)))
@click.argument("peer")
@click.option("--vectors", type=click.Choice(vector_paths()), default=vector_paths()[-1])
@click.option("--target", type=float, help="The least ratio, beside another peer.")
def main(subject: str, peer: str, vectors: str, target: float | None) -> None:
    pin_to_one_core()
    rate = playout_rate if subject == "playouts" else partial(node_rate, vectors)
    runs = {"bomber": rate, "peer": lambda: float(subprocess.check_output(shlex.split(peer)))}
    rates = median_rounds(runs, ROUNDS)
    for name, median in rates.items():
        print(f"{name:7} {median:12,.0f} {subject}/s")
    judge("bomber / peer", rates["bomber"] / rates["peer"], at_least=target or TARGETS[subject])


if __name__ == "__main__":
    main()
