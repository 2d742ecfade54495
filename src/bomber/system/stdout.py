"""Stdout as a wire."""

import os
import sys
from collections.abc import Callable
from typing import TypeVar

_T = TypeVar("_T")


def send(message: bytes) -> None:
    """Write a short message now. A host that has gone is noticed at the end of the input."""
    try:
        sys.stdout.flush()
        os.write(sys.stdout.fileno(), message)
    except BrokenPipeError:
        return


def call_quietly(function: Callable[..., _T], *arguments: object) -> _T:
    """What it prints goes to stderr, since stdout may be the wire."""
    stdout, sys.stdout = sys.stdout, sys.stderr
    try:
        return function(*arguments)
    finally:
        sys.stdout = stdout
