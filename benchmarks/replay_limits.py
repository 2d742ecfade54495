"""How soon `verify` and `view` refuse a compressed replay that is past a limit. Linux only.

Each file is a real game's header, then one part repeated. The figures are the whole command's.

Target: within 2 s and 200 MB.
"""

import gzip
import os
import subprocess
import tempfile
import time
from pathlib import Path

from measuring import BOMBER, judge

SAMPLE = Path(__file__).parents[1] / "tests/replay/version-1/u3t.jsonl"
NOTE = b'{"type":"note","seat":0,"text":"%b"}\n'
FILES = {
    "50 million actions in a turn": (b'{"type":"turn","actions":[', b"null," * 10**6, 50),
    "a billion blank lines": (b"", b"\n" * 10**7, 100),
    "40 million empty notes": (b"", NOTE % b"" * 10**5, 400),
    "4 GB of long notes": (b"", NOTE % (b"x" * 10**7), 400),
    "4 GB of backslashes": (b"", NOTE % (b"\\" * 10**7), 400),
    "one line of 1 GB": (b"", b"x" * 10**7, 100),
}


def refusal(command: list[str]) -> tuple[float, float]:
    start = time.perf_counter()
    with subprocess.Popen([BOMBER, *command], stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != 2:
        raise SystemExit(f"{command} was not refused")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    header, costs = SAMPLE.read_bytes().partition(b"\n")[0] + b"\n", []
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "replay.jsonl.gz")
        for name, (start, part, times) in FILES.items():
            path.write_bytes(gzip.compress(header + start) + gzip.compress(part) * times)
            for command in ["verify"], ["view", "--export", f"{scratch}/page.html"]:
                costs.append(cost := refusal([*command, str(path)]))
                print(f"{name}, {command[0]}: {cost[0]:.2f} s, {cost[1]:.0f} MB")
    judge("seconds", max(seconds for seconds, _ in costs), at_most=2)
    judge("MB", max(peak for _, peak in costs), at_most=200)


if __name__ == "__main__":
    main()
