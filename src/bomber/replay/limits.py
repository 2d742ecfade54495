"""Refuses a replay that is larger than any game makes, before any of it is decoded."""

import gzip
import io
import zlib
from contextlib import suppress
from pathlib import Path

from bomber.errors import InputError

LINE_BYTES = 256 << 20
LINE_VALUES = 1_000_000  # so also the actions of a turn
MOST_LINES = 50_000_000
# A compressed file may grow to so much, and by so much more for each of its own bytes.
FREE_BYTES, EXPANSION = 256 << 20, 500
FREE_LINES, LINES_PER_BYTE = 300_000, 1

_CHUNK = 1 << 19  # a line within one chunk is within every limit


def check_size(path: Path) -> None:
    """Damage is left for the reader, which can name its line."""
    lines, size, line = 1, 0, _Line()
    with suppress(OSError, EOFError, zlib.error), path.open("rb") as raw:
        file: io.BufferedIOBase = gzip.GzipFile(fileobj=raw) if path.suffix == ".gz" else raw
        while chunk := file.read1(_CHUNK):
            line.add(chunk.partition(b"\n")[0])
            size, taken = size + len(chunk), raw.tell()
            if why := line.excess() or _excess(lines, size, taken):
                raise InputError(f"{path}:{lines}: {why}")
            if ended := chunk.count(b"\n"):
                lines, line = lines + ended, _Line()
                line.add(chunk[chunk.rindex(b"\n") + 1 :])


def _excess(lines: int, size: int, taken: int) -> str | None:
    if lines > MOST_LINES:
        return f"more than the limit of {MOST_LINES:,} lines"
    if lines > FREE_LINES + LINES_PER_BYTE * taken:
        return f"more lines than the limit of {FREE_LINES:,} and one for each compressed byte"
    if size > FREE_BYTES + EXPANSION * taken:
        return f"expands past the limit of {FREE_BYTES >> 20} MiB and {EXPANSION} times its size"
    return None


class _Line:
    """Measures a line of JSON that comes in parts."""

    def __init__(self) -> None:
        self._size = self._commas = self._quotes = 0
        self._is_escaping = False

    def add(self, part: bytes) -> None:
        self._size += len(part)
        if self._is_escaping or b"\\" in part:
            part = part[self._is_escaping :].replace(b"\\\\", b"").replace(b'\\"', b"")
            self._is_escaping = part.endswith(b"\\")
        pieces = part.split(b'"')
        self._commas += b"".join(pieces[self._quotes % 2 :: 2]).count(b",")
        self._quotes += len(pieces) - 1

    def excess(self) -> str | None:
        if self._size >= LINE_BYTES:
            return f"longer than {LINE_BYTES >> 20} MiB"
        if max(self._commas, self._quotes // 2) > LINE_VALUES:
            return f"more than the limit of {LINE_VALUES:,} actions and other values in a line"
        return None
