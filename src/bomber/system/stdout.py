"""Stdout as a wire."""

import os
import sys
from contextlib import suppress


def send(message: bytes) -> None:
    """Write a short message now. A host that has gone is noticed at the end of the input."""
    with suppress(BrokenPipeError):
        sys.stdout.flush()
        os.write(sys.stdout.fileno(), message)
