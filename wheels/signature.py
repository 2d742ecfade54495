"""Checks that each vector path of this CPU searches exactly as every other machine does.

Usage: signature.py [PATH...], which also checks that the CPU's paths are just those.
"""

import sys
import zlib
from pathlib import Path

from bomber import _core

SIGNATURE = 0xA5BC54AD  # changes with the network or the search


def signature(vectors: str) -> int:
    weights = Path(_core.__file__).with_name("games") / "u3t" / "u3t.net"
    network = _core.U3tNetwork(weights.read_bytes(), vectors)
    search, found = _core.U3tSearch(network), []
    for seed in range(4):
        position, rng = _core.U3t(codingame=seed % 2 == 1), _core.Random(seed)
        while position.result is None:
            report = search.run(position, nodes=1000)
            found.append((report.nodes, report.lines[0].score, report.lines[0].pv))
            position.play(report.move if rng.below(4) else position.random_move(rng))
    return zlib.crc32(repr(found).encode())


def main(expected: list[str]) -> None:
    found = {vectors: signature(vectors) for vectors in _core.vector_paths()}
    print(*(f"{vectors} {number:#x}" for vectors, number in found.items()), sep=", ")
    if set(found.values()) != {SIGNATURE}:
        sys.exit(f"every signature should be {SIGNATURE:#x}")
    if expected and expected != list(found):
        sys.exit(f"the paths should be {', '.join(expected)}")


if __name__ == "__main__":
    main(sys.argv[1:])
