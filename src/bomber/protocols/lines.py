"""Cuts a stream into lines of a limited length."""

from bomber.errors import ProtocolError


class LineReader:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._unfinished = bytearray()

    def feed(self, data: bytes) -> list[bytes]:
        """The lines that `data` completes, without their newlines."""
        lines = data.split(b"\n")
        size = len(self._unfinished)
        if size + len(data) > self._limit and (
            max(size + len(lines[0]), *map(len, lines)) > self._limit
        ):
            raise ProtocolError(f"sent a line longer than {self._limit:,} bytes")
        rest = lines.pop()
        if size and lines:
            lines[0] = b"".join((self._unfinished, lines[0]))
            self._unfinished.clear()
        if rest:
            self._unfinished += rest
        return lines
