"""Reads a replay's lines, and refuses one that is larger than any game makes."""

import gzip
import zlib
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from bomber.errors import InputError

LINE_BYTES = 256 << 20
LINE_VALUES = 1_000_000  # so also the actions of a turn
MOST_LINES = 50_000_000
# A compressed file may grow to so much, and by so much more for each of its own bytes.
FREE_BYTES, EXPANSION = 128 << 20, 500
FREE_LINE_BYTES, LINE_EXPANSION = 20 << 20, 20
FREE_LINES, LINES_PER_BYTE = 300_000, 1


def lines_of(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number. A gzip stream may have been cut off."""
    number = size = 0
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if path.suffix == ".gz" else raw
            own = path.stat().st_size if path.is_file() else None  # a pipe has no size
            longest = min(LINE_BYTES, FREE_LINE_BYTES + LINE_EXPANSION * (own or LINE_BYTES))
            for number in count(1):
                if not (line := file.readline(longest)):
                    return
                size += len(line)
                if len(line) > LINE_VALUES or number > FREE_LINES or size > FREE_BYTES:
                    taken = raw.tell() if own and file is not raw else size
                    if why := _excess(line, longest, number, size, taken):
                        raise InputError(f"{path}:{number}: {why}")
                if not line.isspace():
                    yield number, line
    except EOFError:
        return
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path}:{number}: damaged gzip data: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _excess(line: bytes, longest: int, lines: int, size: int, taken: int) -> str | None:
    """The limit that is passed, if `size` bytes in `lines` lines came from `taken` of the file."""
    if len(line) == LINE_BYTES:
        return f"longer than {LINE_BYTES >> 20} MiB"
    if len(line) == longest:
        most = f"{FREE_LINE_BYTES >> 20} MiB and {LINE_EXPANSION} times the file's size"
        return f"a line expands past the limit of {most}"
    if lines > MOST_LINES:
        return f"more than the limit of {MOST_LINES:,} lines"
    if lines > FREE_LINES + LINES_PER_BYTE * taken:
        return f"more lines than the limit of {FREE_LINES:,} and one for each compressed byte"
    if size > FREE_BYTES + EXPANSION * taken:
        return f"expands past the limit of {FREE_BYTES >> 20} MiB and {EXPANSION} times its size"
    if line.count(b",") > LINE_VALUES and _values_in(line) > LINE_VALUES:
        return f"more than the limit of {LINE_VALUES:,} actions and other values in a line"
    return None


def _values_in(line: bytes) -> int:
    """The commas of a line of JSON that are in no string, or its strings if those are too many."""
    plain = line.replace(b"\\\\", b"").replace(b'\\"', b"")
    if (strings := plain.count(b'"') // 2) > LINE_VALUES:
        return strings
    return sum(part.count(b",") for part in plain.split(b'"')[::2])
