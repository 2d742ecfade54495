"""How many solved positions `bomber u3tp` finds a best move in.

Method: the argument is a file with one JSON object a line: `moves` from the empty board, such as
"55 51", and `best`, every move that keeps the position's value. Each position is searched from a
cleared table, on one core with default options, at 100 ms and at 5 s a move.

Targets: 95% at 100 ms, and all at 5 s.
"""

import json
import time
from typing import TextIO

import click
from measuring import judge
from u3tp_client import engine

TARGETS = {"100ms": 95, "5s": 100}  # per cent


@click.command(help=__doc__)
@click.argument("positions", type=click.File())
def main(positions: TextIO) -> None:
    cases = [json.loads(line) for line in positions]
    with engine() as (send, read_move):
        for limit, target in TARGETS.items():
            send(f"setconstraint -time move {limit}")
            started = time.perf_counter()
            found = 0
            for case in cases:
                send(f"position startpos moves {case['moves']}\ngo")
                found += read_move() in case["best"]
            what = f"{limit}: % of {len(cases)} solved, in {time.perf_counter() - started:.1f} s"
            judge(what, 100 * found / len(cases), at_least=target)


if __name__ == "__main__":
    main()
