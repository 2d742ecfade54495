"""START/STOP frames: the wire between a dispatcher, its engine and its bots."""

import re
from collections.abc import Callable

from bomber.errors import ProtocolError

NO_ACTION = "NOACTION"

_OPENING = re.compile(rb"^[ \t]*(START)(?![^ \t\r\n])([^\n]*)\n", re.MULTILINE)
_MARKER = re.compile(_OPENING.pattern.replace(b"START", b"START|STOP"), re.MULTILINE)
# An engine may split lines at characters where we do not, such as a lone carriage return.
_BREAKS = "\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
_FORGERY = re.compile(rf"(?:^|[{_BREAKS}])[^\S{_BREAKS}]*(?:START|STOP)")
# Nearly every read is exactly one tidy frame. Branches match much faster than repeated groups.
_TIDY_LINE = rb"(?!ST)\S[^\r\n]*\n"
_TIDY_FRAME = re.compile(
    rb"START ([a-z]+(?:| \d+ \d+| \d+))\n(%b(?:|(?:%b)+))STOP \1\n" % (_TIDY_LINE, _TIDY_LINE)
)
_WINNER = re.compile(rb"^[ \t]*WINNER[ \t]+(-?[0-9]{1,9})[ \t]*$", re.MULTILINE)
_BLANK_LINES = re.compile(rb"^[ \t\r]*\n", re.MULTILINE)


def encode_frame(label: bytes, body: bytes) -> bytes:
    """`body` is whole lines, each with its newline."""
    return b"START %b\n%bSTOP %b\n" % (label, body, label)


def excerpt(data: bytes) -> str:
    return repr(data[:80].decode(errors="replace"))


def winner_in(body: bytes) -> int | None:
    """The k of a `WINNER k` line; -1 and 0 mean a draw."""
    # `in` would be slower: on bytes it first tries its operand as an integer, and raises.
    found = body.find(b"WINNER") >= 0 and _WINNER.search(body)
    return int(found[1]) if found else None


def decode_action(body: bytes) -> str | None:
    """A bot's action as text that is safe to pass on inside another frame."""
    try:
        action = body[:-1].decode()
    except UnicodeDecodeError:
        raise ProtocolError(f"sent an action that is not UTF-8: {excerpt(body)}") from None
    if ("START" in action or "STOP" in action) and _FORGERY.search(action):
        raise ProtocolError("put a START or STOP line inside its action")
    return action or None


class FrameReader:
    """Cuts a stream into frames, and hands lines outside any frame to `on_stray`.

    A label comes with single spaces, and a body with `\\n` endings and no blank lines.
    """

    def __init__(
        self,
        on_frame: Callable[[bytes, bytes], None],
        on_stray: Callable[[bytes], None],
        limit: int,
    ) -> None:
        self.label: bytes | None = None  # of the open frame
        self.unfinished = bytearray()  # the line whose newline has not come yet
        self._on_frame = on_frame
        self._on_stray = on_stray
        self._limit = limit
        self._body = bytearray()
        self._size = 0  # of all that came since the last frame

    def feed(self, data: bytes) -> None:
        """Take the next bytes; b"" is the end of the stream."""
        if not self._size and len(data) <= self._limit and (tidy := _TIDY_FRAME.fullmatch(data)):
            label, body = tidy.groups()
            self._on_frame(label, body)
            return
        if not data and self.unfinished:
            data = b"\n"
        whole = data.rfind(b"\n") + 1
        if whole:
            self._size -= len(self.unfinished)
            lines = b"".join((self.unfinished, data[:whole]))
            self.unfinished.clear()
            self._take_lines(lines)
        self._count(len(data) - whole)
        self.unfinished += data[whole:]

    def _count(self, size: int) -> None:
        self._size += size
        if self._size > self._limit:
            raise ProtocolError(
                f"wrote more than {self._limit / (1 << 20):g} MiB (--frame-mb)"
                " without finishing a frame"
            )

    def _take_lines(self, lines: bytes) -> None:
        start = 0
        has_markers = b"START" in lines or (self.label and b"STOP" in lines)
        while has_markers and (
            marker := (_MARKER if self.label else _OPENING).search(lines, start)
        ):
            self._take_text(lines[start : marker.start()])
            start = marker.end()
            self._take_marker(marker[0], marker[1], b" ".join(marker[2].split(maxsplit=8)).strip())
        self._take_text(lines[start:])

    def _take_text(self, text: bytes) -> None:
        if text:
            self._count(len(text))
            if self.label is None:
                self._on_stray(text)
            else:
                self._body += _BLANK_LINES.sub(b"", text).replace(b"\r\n", b"\n")

    def _take_marker(self, line: bytes, word: bytes, label: bytes) -> None:
        self._count(len(line))
        if self.label is None:
            if not label:
                raise ProtocolError("wrote START with no label")
            self.label = label
        elif word == b"STOP" and label in (self.label, b""):
            label, body = self.label, bytes(self._body)
            self.label, self._size = None, 0
            self._body.clear()
            self._on_frame(label, body)
        else:
            raise ProtocolError(
                f"wrote {excerpt(line.strip())} where {excerpt(b'STOP ' + self.label)} was due"
            )
