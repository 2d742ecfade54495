"""Users' text on its way in from a file and on its way out to a terminal."""

from __future__ import annotations

from collections.abc import Container, Iterable

from bomber.errors import InputError

TYPE_CHECKING = False  # importing `typing` would lengthen a bot's start
if TYPE_CHECKING:
    from pathlib import Path

FILE_LIMIT = 1 << 20

_ESCAPES = {
    code: repr(chr(code))[1:-1]
    for code in (*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
    if chr(code) != "\t"
}


def read_text(path: Path) -> str:
    """The text of a config, map or other hand-written file, with `\\n` line endings."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(FILE_LIMIT + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except ValueError:
        raise InputError(f"{str(path)!r} cannot be the name of a file") from None
    if len(text) > FILE_LIMIT:
        raise InputError(f"{path}: longer than the limit of {FILE_LIMIT:,} characters")
    return text


def printable(line: str) -> str:
    """`line` with its control characters spelled out, so that it cannot steer a terminal."""
    return line.translate(_ESCAPES)


def printable_lines(text: str) -> str:
    """As `printable`, but it keeps the newlines."""
    return "\n".join(map(printable, text.split("\n")))


def as_utf8(text: str) -> str:
    """With `?` for each byte of a file name or an argument that was not UTF-8."""
    return text.encode(errors="replace").decode()


def is_utf8(text: str) -> bool:
    return as_utf8(text) == text


def check_utf8(texts: Iterable[str], holder: str) -> None:
    """Refuse an argument that `holder`, such as "the league", could not store."""
    for text in texts:
        if not is_utf8(text):
            raise InputError(f"{text!a} is not UTF-8, so {holder} could not hold it")


def folded(name: str) -> str:
    """The same for names that a person would take for the same."""
    import unicodedata

    return unicodedata.normalize("NFC", name.strip()).casefold()


def unused_name(name: str, taken: Container[str]) -> str:
    """`name`, or else the first of `name#2`, `name#3` and so on that is not taken."""
    unused, copy = name, 1
    while unused in taken:
        copy += 1
        unused = f"{name}#{copy}"
    return unused


def quoted(text: str) -> str:
    """As `repr`, but a path keeps its single backslashes."""
    return repr(text).replace("\\\\", "\\")


def columns_of(line: str) -> int:
    """How wide a printable line is on a terminal."""
    if line.isascii():
        return len(line)
    from wcwidth import width  # slow to import

    return width(line)
