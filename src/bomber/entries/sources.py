"""An entry's source files, and what can be told from their text without running them."""

import re
from pathlib import Path

Sources = dict[str, str]  # the text of each file, by its relative path

_READ_BYTES, _ALL_READ_BYTES = 1 << 20, 16 << 20
_COMMENTS = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_SAMPLE = re.compile(r"(^|/)(baseline|opponent|sample|example|random)s?([-_]?(bot|ai|player))?[/.]")
_NOT_THE_BOT = re.compile(
    r"(^|/)(tests?[-/_.]|conftest|setup\.py|build\.rs|target/|obj/|v?env/|vendor/|cmakefiles/)"
    r"|[-_.](test|spec|config|d)\.|\.tests?/"
)


def read_start(path: Path, room: int = _READ_BYTES) -> str:
    with path.open("rb") as file:
        return file.read(min(_READ_BYTES, room)).decode("utf-8-sig", "replace")


def read_sources(folder: Path, names: list[str]) -> Sources:
    sources, room = {}, _ALL_READ_BYTES
    for name in names:
        sources[name] = read_start(folder / name, room)
        room = max(0, room - len(sources[name]))
    return sources


def is_auxiliary(name: str) -> bool:
    """Whether the file is a test, a tool's settings, a library or a build's output."""
    return bool(_NOT_THE_BOT.search(name.lower()))


def is_sample(name: str) -> bool:
    """Whether its name says that it is a bot to try one's own against."""
    return bool(_SAMPLE.search(name.lower()))


def code_of(text: str) -> str:
    """Without its comments, if they are written as in C."""
    return _COMMENTS.sub("", text)


def folder_of(name: str) -> str:
    """With a slash at its end, unless it is the entry's own."""
    return name[: name.rfind("/") + 1]
