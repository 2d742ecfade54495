"""How soon `bomber u3tp` answers `stop`, and what a `go` costs beside its search.

Method: on one core shared with this client, ponder on the empty board for 5 to 50 ms, then time
from writing `stop` to reading the move, with one thread and with two. Then time `go` with a limit
of one node, from writing it to reading the move.

Target: `stop` is answered within 5 ms at the median.
"""

import random
import statistics
import time

from measuring import judge
from u3tp_client import engine

ROUNDS = 200
TARGET_MS = 5


def main() -> None:
    rng = random.Random(0)
    with engine() as (send, read_move):

        def answer_ms(command: str) -> float:
            started = time.perf_counter()
            send(command)
            read_move()
            return (time.perf_counter() - started) * 1000

        for threads in (1, 2):
            send(f"setoption -Threads {threads}")
            times = []
            for _ in range(ROUNDS):
                send("ponder")
                time.sleep(rng.uniform(0.005, 0.05))
                times.append(answer_ms("stop"))
            what = f"stop, Threads {threads}, longest {max(times):.2f} ms, median ms"
            judge(what, statistics.median(times), at_most=TARGET_MS)
        send("setoption -Threads 1\nsetconstraint -node count 1")
        median = statistics.median(answer_ms("go") for _ in range(10 * ROUNDS))
        print(f"go of one node: median {median * 1000:.0f} us")


if __name__ == "__main__":
    main()
