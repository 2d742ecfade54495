"""START/STOP frames: the wire between a dispatcher, its engine and its bots. The core cuts them."""

import re

from bomber._core import excerpt
from bomber.errors import ProtocolError

NO_ACTION = "NOACTION"

# An engine may split lines at characters where we do not, such as a lone carriage return.
_BREAKS = "\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
_FORGERY = re.compile(rf"(?:^|[{_BREAKS}])[^\S{_BREAKS}]*(?:START|STOP)")
_WINNER = re.compile(rb"^[ \t]*WINNER[ \t]+(-?[0-9]{1,9})[ \t]*$", re.MULTILINE)


def encode_frame(label: bytes, body: bytes) -> bytes:
    """`body` is whole lines, each with its newline."""
    return b"START %b\n%bSTOP %b\n" % (label, body, label)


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
