"""A hand-written TOML file whose mistakes are named with their line."""

import difflib
import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TypeVar, get_args

import msgspec

from bomber.errors import InputError
from bomber.text import printable, read_text

Place = tuple[str | int, ...]  # the keys and indexes that lead to a value
Shape = TypeVar("Shape", bound=msgspec.Struct)

_HEADER = re.compile(r"""\s*\[(\[?)[\s"']*([\w-]+)[\s"']*\]\]?\s*(#.*)?$""")
_KEY = re.compile(r"""[\s"']*([\w-]+)["']?\s*[=.]""")
# tomllib's time and memory grow with the square of the parts in a dotted key.
_MOST_DOTS = 32
_DOTTED_PART = r"""\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*')[ \t]*"""
_DEEP_KEY = re.compile(rf"(?:{_DOTTED_PART}){{{_MOST_DOTS + 1}}}")
# A comment or a string. Only the last kind is of one line, and has escapes.
_TOKEN = re.compile(
    r"#.*|'{3}[\s\S]*?'{3,5}|'[^']*'"
    r'|"{3}(?:[^\\]|\\[\s\S])*?"{3,5}|"(?P<escaped>(?:[^"\\]|\\.)*+)"'
)
_LOST_BACKSLASHES = {*"bfnrt"} if os.sep == "\\" else {*"bf"}
_BACKSLASH_ADVICE = "in double quotes a backslash is an escape, so write / or use 'single quotes'"


class TomlFile:
    def __init__(self, path: Path) -> None:
        self._path, self.stem = path, path.stem
        self._text = read_text(path)

    def read(self, shape: type[Shape]) -> Shape:
        """The file as a struct. Keys may be in any letter case, with `-` for `_`."""
        table = self._parse()
        self._refuse_lost_backslashes()
        return self._convert(self._with_known_keys(table, shape, ()), shape)

    def read_known(self, shape: type[Shape]) -> Shape:
        """The part of another program's file that the struct has keys for."""
        return self._convert(self._parse(), shape)

    def _convert(self, table: object, shape: type[Shape]) -> Shape:
        try:
            return msgspec.convert(table, shape)
        except msgspec.ValidationError as error:
            problem, _, where = str(error).partition(" - at `$")
            steps = re.findall(r"\w+", where)
            place = tuple(int(step) if step.isdecimal() else step for step in steps)
            raise self.error(place, problem.replace(" | null", "")) from None

    def error(self, place: Place, problem: str) -> InputError:
        known = (place[:length] for length in range(len(place), 0, -1))
        line = next((self._lines[start] for start in known if start in self._lines), 1)
        words = [f"#{step + 1}" if isinstance(step, int) else step for step in place]
        label = f"{' '.join(words)}: " if place else ""
        return InputError(printable(f"{self._path}:{line}: {label}{problem}"))

    @contextmanager
    def locating(self, *place: str | int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.error(place, str(error)) from None

    def _parse(self) -> dict[str, object]:
        if deep := _DEEP_KEY.search(self._text):
            line = self._text.count("\n", 0, deep.start()) + 1
            raise InputError(f"{self._path}:{line}: a name has more than {_MOST_DOTS} dots")
        try:
            return tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            found = re.search(r"\(at line (\d+), column \d+\)$", str(error))
            line = int(found[1]) if found else self._text.rstrip().count("\n") + 1
            is_bad_escape = re.search("hex value|Unescaped", str(error))  # tomllib has one class
            advice = f"; {_BACKSLASH_ADVICE}" if is_bad_escape else ""
            raise InputError(f"{self._path}:{line}: not valid TOML: {error}{advice}") from None

    def _refuse_lost_backslashes(self) -> None:
        """Refuse a path such as "bots\\best", which TOML reads as having a backspace in it."""
        for token in _TOKEN.finditer(self._text):
            if _LOST_BACKSLASHES & {*re.findall(r"\\(.)", token["escaped"] or "")}:
                line = self._text.count("\n", 0, token.start()) + 1
                raise InputError(printable(f"{self._path}:{line}: {token[0]}: {_BACKSLASH_ADVICE}"))

    def _with_known_keys(self, value: object, shape: type[msgspec.Struct], place: Place) -> object:
        if isinstance(value, list) and not isinstance(place[-1], int):
            return [self._with_known_keys(item, shape, (*place, n)) for n, item in enumerate(value)]
        if not isinstance(value, dict):
            return value
        fields = {field.name: field.type for field in msgspec.structs.fields(shape)}
        table = {}
        for written, item in value.items():
            key = _spelled(written)
            if key not in fields:
                close = difflib.get_close_matches(key, fields, n=1)
                hint = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(fields)}"
                raise self.error((*place, key), f"unknown key; {hint}")
            if key in table:
                raise self.error((*place, key), "set twice")
            for inner in (fields[key], *get_args(fields[key])):
                if isinstance(inner, type) and issubclass(inner, msgspec.Struct):
                    item = self._with_known_keys(item, inner, (*place, key))
            table[key] = item
        return table

    @cached_property
    def _lines(self) -> dict[Place, int]:
        lines: dict[Place, int] = {}
        table: Place = ()
        seen = Counter[str]()
        for number, line in enumerate(self._text.split("\n"), 1):
            if header := _HEADER.match(line):
                name = _spelled(header[2])
                table = (name, seen[name]) if header[1] else (name,)
                seen[name] += 1
                lines.setdefault((name,), number)
                lines[table] = number
            elif key := _KEY.match(line):
                lines[*table, _spelled(key[1])] = number
        return lines


def _spelled(key: str) -> str:
    return key.lower().replace("-", "_")
