"""The instructions that a node of the u3t search takes, on CPUs that are only emulated.

Usage: u3t_instructions.py QEMU_PYTHON..., each such as "qemu-x86_64 -cpu Haswell python" or
"qemu-aarch64 -cpu neoverse-n1 -E PYTHONPATH=build/arm build/arm/python/bin/python3.12", which
`make arm` prepares.

Method: qemu logs each block of instructions that it translates, and each one that it runs. Two
searches from the empty grid differ only in their length, so the difference of their counts is the
search's alone. This is no timing: CPUs differ in how many instructions they finish in a cycle.

Target: with NEON, at most 1.6 times the count with AVX2.
"""

import re
import shlex
import subprocess
import sys

NODES = 10_000, 50_000
SEARCH = """
import os, sys
from bomber import _core
with open(os.path.dirname(_core.__file__) + "/games/u3t/u3t.net", "rb") as file:
    network = _core.U3tNetwork(file.read())
report = _core.U3tSearch(network).run(_core.U3t(codingame=True), nodes=int(sys.argv[1]))
print(network.vectors, report.nodes)
"""
# A long x86 instruction goes on in a line that has only bytes.
INSTRUCTION = re.compile(rb"0x([0-9a-f]+): +(?:[0-9a-f]{2,8} )+ +[a-z.]")


def count(command: str, nodes: int) -> tuple[str, int, int]:
    """The vector path, the nodes searched, and the instructions of the whole process."""
    qemu, *rest = shlex.split(command)
    words = [qemu, "-d", "in_asm,exec,nochain", "-E", "PYTHONHASHSEED=0", *rest]
    sizes: dict[int, int] = {}  # of the blocks, by their addresses
    start, total, pipe = None, 0, subprocess.PIPE
    with subprocess.Popen([*words, "-c", SEARCH, str(nodes)], stdout=pipe, stderr=pipe) as process:
        assert process.stdout
        assert process.stderr
        for line in process.stderr:
            if line.startswith(b"Trace"):
                total += sizes[int(line.split(b"/")[1], 16)]
                start = None
            elif found := INSTRUCTION.match(line):
                if start is None:
                    start = int(found[1], 16)
                    sizes[start] = 0
                sizes[start] += 1
        vectors, searched = process.stdout.read().split()
    return vectors.decode(), int(searched), total


def main() -> None:
    for command in sys.argv[1:]:
        (vectors, few, less), (_, many, more) = (count(command, nodes) for nodes in NODES)
        print(f"{(more - less) / (many - few):6.0f} instructions a node, {vectors}: {command}")


if __name__ == "__main__":
    main()
