"""Refuses a replay that is larger than any game makes, before any of it is decoded."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bomber.errors import InputError

LINE_BYTES = 256 << 20
LINE_VALUES = 1_000_000  # so also the actions of a turn
MOST_LINES = 50_000_000
# A compressed file may grow to so much, and by so much more for each of its own bytes.
FREE_BYTES, EXPANSION = 128 << 20, 500
FREE_LINE_BYTES, LINE_EXPANSION = 20 << 20, 20
FREE_LINES, LINES_PER_BYTE = 300_000, 1

_CHUNK = 1 << 19  # a line within one chunk is within every limit


def check_size(path: Path) -> None:
    """Damage is left for the reader, which can name its line."""
    longest = length = size = 0
    for number, is_new, part, passed, taken in _parts(path):
        length, size = len(part) + (0 if is_new else length), size + passed
        longest = max(longest, length)
        if why := _excess(number, length, size, taken):
            raise InputError(f"{path}:{number}: {why}")
    # Counting values is slower, and only a long line can hold too many.
    values = _Values()
    for number, is_new, part, _, _ in _parts(path) if longest > LINE_VALUES else ():
        values = _Values() if is_new else values
        if values.add(part) > LINE_VALUES:
            raise InputError(
                f"{path}:{number}: more than the limit of {LINE_VALUES:,} actions and other values"
                " in a line"
            )


class _Part(NamedTuple):
    number: int  # of its line
    is_new: bool  # whether it starts that line
    data: bytes
    passed: int  # bytes since the last part's end
    taken: int  # of the file's own bytes, so far


def _parts(path: Path) -> Iterator[_Part]:
    """The parts of each line that reaches the edge of a chunk."""
    number = 1
    with suppress(OSError, EOFError, zlib.error), path.open("rb") as raw:
        file: io.BufferedIOBase = gzip.GzipFile(fileobj=raw) if path.suffix == ".gz" else raw
        while chunk := file.read1(_CHUNK):
            head, newline, rest = chunk.partition(b"\n")
            yield _Part(number, False, head, len(head), raw.tell())
            if newline:
                number += 1 + rest.count(b"\n")
                yield _Part(number, True, rest.rpartition(b"\n")[2], 1 + len(rest), raw.tell())


def _excess(lines: int, length: int, size: int, taken: int) -> str | None:
    if length >= LINE_BYTES:
        return f"longer than {LINE_BYTES >> 20} MiB"
    if length > FREE_LINE_BYTES + LINE_EXPANSION * taken:
        most = f"{FREE_LINE_BYTES >> 20} MiB and {LINE_EXPANSION} times the file's size"
        return f"a line expands past the limit of {most}"
    if lines > MOST_LINES:
        return f"more than the limit of {MOST_LINES:,} lines"
    if lines > FREE_LINES + LINES_PER_BYTE * taken:
        return f"more lines than the limit of {FREE_LINES:,} and one for each compressed byte"
    if size > FREE_BYTES + EXPANSION * taken:
        return f"expands past the limit of {FREE_BYTES >> 20} MiB and {EXPANSION} times its size"
    return None


class _Values:
    """Counts those of a line of JSON that comes in parts."""

    def __init__(self) -> None:
        self._commas = self._quotes = 0
        self._is_escaping = False

    def add(self, part: bytes) -> int:
        if self._is_escaping or b"\\" in part:
            part = part[self._is_escaping :].replace(b"\\\\", b"").replace(b'\\"', b"")
            self._is_escaping = part.endswith(b"\\")
        pieces = part.split(b'"')
        self._commas += b"".join(pieces[self._quotes % 2 :: 2]).count(b",")
        self._quotes += len(pieces) - 1
        return max(self._commas, self._quotes // 2)
