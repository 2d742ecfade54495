"""How soon `bomber u3tp` answers its handshake.

Method: time from starting `bomber u3tp` to reading `u3tpok`, against the time from starting
`python -c "import click, msgspec"` to the end of those imports, which it marks by printing a
line. The two run alternately on one core, and the medians are compared. Run it with the Python
of an installed wheel, since an editable install adds its import hook to both sides.

Target: within 1.5 times.
"""

import statistics
import subprocess
import sys
import time

from measuring import BOMBER, pin_to_one_core, verdict

ROUNDS = 50
TARGET = 1.5


def first_line_ms(command: list[str]) -> float:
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
    engine = [BOMBER, "u3tp"]
    imports = [sys.executable, "-u", "-c", "import click, msgspec; print('u3tpok')"]
    rounds = [(first_line_ms(engine), first_line_ms(imports)) for _ in range(ROUNDS)]
    ours, floor = map(statistics.median, zip(*rounds, strict=True))
    met = ours <= TARGET * floor
    print(f"bomber u3tp handshake  {ours:.1f} ms")
    print(f"import click, msgspec  {floor:.1f} ms")
    print(f"ratio {ours / floor:.2f}, target at most {TARGET}: {verdict(met)}")


if __name__ == "__main__":
    main()
