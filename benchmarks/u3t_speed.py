"""Random playouts and search nodes a second in Ultimate Tic-Tac-Toe, beside a peer.

Method: ours and the peer take turns on one core, from the empty board, and the medians are
compared. PEER is a command that works for about a second and prints its rate a second as one
number. Our playouts choose evenly among the legal moves and go on until the rules end the game.
Our search has one thread, an empty table and CodinGame's scoring, and a node is a move made.

Targets: 4 times the playouts of SoftHeart's faster branch; twice the nodes of crossfish 0c3637c.
"""

import shlex
import subprocess
import time

import click
from measuring import judge, median_rounds, pin_to_one_core

from bomber._core import Random, U3t, U3tSearch
from bomber.games.u3t.network import load_network

ROUNDS = 7
PLAYOUTS = 1_000_000


def playout_rate() -> float:
    started = time.perf_counter()
    U3t().playouts(PLAYOUTS, Random(1))
    return PLAYOUTS / (time.perf_counter() - started)


def node_rate() -> float:
    report = U3tSearch(load_network()).run(U3t(codingame=True), hard_ms=1000)
    return report.nodes / report.elapsed_ms * 1000


SUBJECTS = {"playouts": (playout_rate, 4), "nodes": (node_rate, 2)}


@click.command(help=__doc__)
@click.argument("subject", type=click.Choice(list(SUBJECTS)))
@click.argument("peer")
def main(subject: str, peer: str) -> None:
    pin_to_one_core()
    rate, target = SUBJECTS[subject]
    runs = {"bomber": rate, "peer": lambda: float(subprocess.check_output(shlex.split(peer)))}
    rates = median_rounds(runs, ROUNDS)
    for name, median in rates.items():
        print(f"{name:7} {median:12,.0f} {subject}/s")
    judge("bomber / peer", rates["bomber"] / rates["peer"], at_least=target)


if __name__ == "__main__":
    main()
