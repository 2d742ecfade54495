"""Reads a replay a line at a time, up to its end or to where it was cut off."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from bomber.errors import InputError
from bomber.games.registry import decode_game
from bomber.replay.limits import lines_of
from bomber.replay.records import FORMAT, VERSION, Event, Header, Stamp
from bomber.text import printable

_EVENTS: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def read_records(path: Path) -> tuple[Header, Iterator[tuple[int, Event]]]:
    """The header, and each later record with its line number."""
    lines = lines_of(path)
    number, line = next(lines, (1, b""))
    line = line.removeprefix(b"\xef\xbb\xbf")
    try:
        stamp = msgspec.json.decode(line, type=Stamp)
    except _UNREADABLE:
        stamp = None
    if stamp is None or stamp.format != FORMAT:
        raise InputError(f"{path}:{number}: not a bomber replay")
    if stamp.version > VERSION:
        raise InputError(
            f"{path}:{number}: this replay is version {stamp.version}, and this bomber reads up to"
            f" version {VERSION}; upgrade bomber"
        )
    try:
        header = msgspec.json.decode(line, type=Header, dec_hook=decode_game)
    except _UNREADABLE as error:
        raise InputError(f"{path}:{number}: damaged header: {printable(str(error))}") from None
    return header, _events(path, lines)


def _events(path: Path, lines: Iterator[tuple[int, bytes]]) -> Iterator[tuple[int, Event]]:
    for number, line in lines:
        try:
            yield number, _EVENTS.decode(line)
        except _UNREADABLE as error:
            if line.endswith(b"\n"):
                raise InputError(
                    f"{path}:{number}: damaged line: {printable(str(error))}"
                ) from None
