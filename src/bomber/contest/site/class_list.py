"""Reads a class list, as gradebooks and spreadsheets export one."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bomber.contest.roster import LONGEST_NAME
from bomber.errors import InputError
from bomber.text import folded, printable

MOST_PEOPLE = 10_000
MOST_BYTES = 32 << 20

# Titles, without case, spaces or marks. Of those that a file has for one thing, the first counts.
_TITLES = {
    "name": ("name", "fullname", "studentname", "student"),
    "first": ("firstname", "givenname"),
    "last": ("lastname", "surname", "familyname"),
    "id": ("sisuserid", "idnumber", "studentid", "id", "userid"),
    "team": ("team", "teamname", "groupname", "group", "groups"),
    "email": ("email", "emailaddress"),
}
_HEADER_ROWS = 20  # among which the header is looked for, since a title may stand above it
_TEST_STUDENT = "student, test", "test student"  # whom Canvas adds for a teacher's preview
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")  # as a spreadsheet saves a long number


class Listed(NamedTuple):
    place: str  # its file and line
    name: str
    id: str
    team: str
    email: str


class ClassList(NamedTuple):
    people: list[Listed]
    titles: list[str]  # of the columns that were read


def read_class_list(path: Path) -> ClassList:
    text = _text_of(path)
    separator, header_line, header = _find_header(path, text)
    columns, titles = _columns_in(header), list(map(_plain, header))
    for column in columns.values():
        if titles.count(titles[column]) > 1:
            raise InputError(f"{path}:{header_line}: two columns are named {header[column]!r}")
    is_canvas = {"id", "sisloginid"} <= set(titles)
    people: dict[tuple[str, str], Listed] = {}
    for line, cells in _rows(path, text, separator):
        if line <= header_line or cells == header:
            continue
        place = f"{path}:{line}"
        if any(cells[len(header) :]):
            raise InputError(
                f"{place}: it has more cells than the header; put quotes around a name that has"
                f" {separator!r} in it"
            )
        cells += [""] * (len(header) - len(cells))
        row = {key: cells[column] for key, column in columns.items()}
        name = " ".join(filter(None, map(row.get, ("name", "first", "last"))))
        person = Listed(place, name, *(row.get(key, "") for key in ("id", "team", "email")))
        if is_canvas:
            has_id = person.id or cells[titles.index("id")]
            if folded(name) in _TEST_STUDENT or not (has_id or people):  # as is "Points Possible"
                continue
            if not has_id:
                raise InputError(f"{place}: {name!r:.60} has no ID; give it one, or remove the row")
        _check(person, is_in_groups="team" in columns and titles[columns["team"]] == "groups")
        first = people.setdefault((person.id, "" if person.id else folded(name)), person)
        if first is not person:
            _check_repeat(first, person)
        if len(people) > MOST_PEOPLE:
            raise InputError(f"{place}: more than the limit of {MOST_PEOPLE:,} people")
    if not people:
        raise InputError(f"{path}: it lists nobody")
    for person in people.values():
        if person.id and (namesake := people.get(("", folded(person.name)))):
            _check_repeat(person, namesake)
    return ClassList(list(people.values()), [header[column] for column in columns.values()])


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{path}: larger than the limit of {MOST_BYTES >> 20} MiB")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f'{path}:{line}: not UTF-8 text; save it as "CSV UTF-8"') from None


def _find_header(path: Path, text: str) -> tuple[str, int, list[str]]:
    """The separator, line and cells of the first row that has the most known titles."""
    stated = re.match(r'"?sep=(.)"?[,;\s]*?[\r\n]', text, re.IGNORECASE)
    found = []
    for separator in stated[1] if stated else ",;\t":
        with suppress(InputError):  # under another separator, its quotes make no sense
            for line, cells in islice(_rows(path, text, separator), _HEADER_ROWS):
                if {"name", "first"} & (columns := _columns_in(cells)).keys():
                    found.append(((len(columns), -line, len(cells)), (separator, line, cells)))
    if not found:
        raise InputError(
            f"{path}:1: no column is named `name`, or `first name` and `last name`; a class list"
            " starts with a line such as: name,team,id"
        )
    return max(found, key=lambda each: each[0])[1]


def _rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Those that are not blank, each with its first line."""
    # Being strict finds a quote that is left open, but allows no space after a closed one.
    spaces = re.compile(rf'" +(?={re.escape(separator)}|$)')
    lines = (spaces.sub('"', line) for line in io.StringIO(text, newline=None))
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for row in reader:
            if any(cells := [" ".join(cell.lstrip("\ufeff").split()) for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except (csv.Error, ValueError) as error:
        raise InputError(f"{path}:{line}: not CSV, so check its quotes: {error}") from None


def _plain(title: str) -> str:
    return re.sub(r"[\W_]", "", title).casefold()


def _columns_in(header: Sequence[str]) -> dict[str, int]:
    titles = list(map(_plain, header))
    columns = {
        key: titles.index(title)
        for key, known in _TITLES.items()
        for title in reversed(known)
        if title in titles
    }
    # Beside a surname and no first name, `name` is the first name.
    if "name" in columns and ("first" in columns or titles[columns["name"]] != "name"):
        columns.pop("last", None)
    if "last" not in columns:
        columns.pop("first", None)
    return columns


def _check(person: Listed, is_in_groups: bool) -> None:
    if not person.name:
        raise InputError(f"{person.place}: it has no name")
    for cell in person[1:]:
        if len(cell) > LONGEST_NAME or printable(cell) != cell:
            raise InputError(
                f"{person.place}: {cell!r:.60} has control characters, or is longer than the limit"
                f" of {LONGEST_NAME}"
            )
    if _ROUNDED.fullmatch(person.id):
        raise InputError(
            f"{person.place}: a spreadsheet has rounded the id to {person.id}; use the file as it"
            " was exported"
        )
    if is_in_groups and "," in person.team:
        raise InputError(
            f"{person.place}: {person.name} is in several groups, {person.team!r}; leave one, or"
            " add a column `team`"
        )


def _check_repeat(first: Listed, again: Listed) -> None:
    """One who is in two sections may be listed twice, alike."""
    if not again.id:
        raise InputError(
            f"{again.place}: {again.name} is also at {first.place}; give each an id, or remove one"
        )
    if (folded(first.name), folded(first.team)) != (folded(again.name), folded(again.team)):
        raise InputError(
            f"{again.place}: the id {again.id} is also at {first.place}, with another name or team"
        )
