"""What the u3tp benchmarks share: the real command, on one core, after its handshake."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from measuring import pin_to_one_core

from bomber.games.u3t.u3tp import is_handshake_reply, parse_reply


@contextmanager
def engine() -> Iterator[tuple[Callable[[str], None], Callable[[], str]]]:
    """Two functions: one sends commands, and one waits for the next move."""
    pin_to_one_core()
    command = [sys.executable, "-m", "bomber", "u3tp"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout
        lines = process.stdout

        def send(commands: str) -> None:
            print(commands, file=process.stdin, flush=True)

        send("u3tp")
        assert is_handshake_reply(lines.readline())
        yield send, lambda: next(filter(None, map(parse_reply, lines)))
