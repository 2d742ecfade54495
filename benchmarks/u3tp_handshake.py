"""How soon `bomber u3tp` answers its handshake.

Usage: u3tp_handshake.py [EXECUTABLE]

Method: time from starting `bomber u3tp` to reading `u3tpok`, against the time from starting
`python -c "import click, msgspec"` to the end of those imports, which it marks by printing a
line. They run alternately on one core, and the medians are compared. Run it with the Python
of an installed wheel, since an editable install adds its import hook to both sides.

Targets: within 1.5 times; and the single executable within twice the wheel's time.
"""

import subprocess
import sys
import time
from functools import partial

from measuring import BOMBER, judge, median_rounds, pin_to_one_core

ROUNDS = 50


def first_line_ms(*command: str) -> float:
    started = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin
        assert process.stdout
        process.stdin.write(b"u3tp\n")
        process.stdin.flush()
        assert process.stdout.readline() == b"u3tpok\n"
        return (time.perf_counter() - started) * 1000


def main() -> None:
    pin_to_one_core()
    imports = "import click, msgspec; print('u3tpok')"
    runs = {
        "wheel": partial(first_line_ms, BOMBER, "u3tp"),
        "imports": partial(first_line_ms, sys.executable, "-u", "-c", imports),
    }
    if sys.argv[1:]:
        runs["executable"] = partial(first_line_ms, sys.argv[1], "u3tp")
    ms = median_rounds(runs, ROUNDS)
    for name, median in ms.items():
        print(f"{name:10} {median:6.1f} ms")
    judge("the wheel, against the imports", ms["wheel"] / ms["imports"], at_most=1.5)
    if "executable" in ms:
        judge("the executable, against the wheel", ms["executable"] / ms["wheel"], at_most=2)


if __name__ == "__main__":
    main()
