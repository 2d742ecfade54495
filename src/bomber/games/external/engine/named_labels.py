"""The action labels that an engine's code names. They spare it the trials only if beyond doubt."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from bomber.match.dialect import OTHER_LABEL, PUBLISHED_LABEL
from bomber.system.installation import own_engine_words
from bomber.system.program_files import is_code, is_source, named_paths
from bomber.system.programs import Program

_MOST_FILES, _MOST_BYTES = 200, 16 << 20
_MOST_DATA_BYTES = 1 << 16  # of a file that may hold settings
_SHELL_SCRIPTS = ".sh", ".bat", ".cmd"  # whose text needs no quotes
_PACKAGE_FILES = "__init__", "__main__", "index"
_LABEL = rb"actions?\b"
_IN_A_HEAD = rb"(?:START|STOP)(?:\\s|[ (+*]){1,4}\Z"
_IN_TEXT = rb"""(?:["'`] ?|[\^|]|[ (]/|\(\?:|\\b)\Z"""  # a string or a regular expression
_IN_A_PROGRAM = rb"[^ -~]\Z"  # where a compiler has left no quotes
_PAIR = rb"""["'](?:action["'], ?["']actions|actions["'], ?["']action)["']"""
_EITHER_LABEL = rb"\bin [(\[{]%b|%b\]\.includes|action(?:s\?|\|actions|s\|action\b)" % (
    _PAIR,
    _PAIR,
)
_LONE_S = rb"""["'`]s["'`]|(?:}|%s)s["'` ]"""  # which may be joined to `action`
# Strings from which a program could put `actions` together.
_FIRST_PART = rb"""(?:["'`]|START |STOP )ac(?:t|tion)?["'`{$%]"""
_LAST_PART = rb"""["'`](?:t?ion|(?:START |STOP )?(?:\$?{[\w.]{0,60}}|%s))?s ?["'`{$%]"""
# Nothing is joined to a string that is compared, is a key, or is in a list of letters.
_NO_PART = (
    rb"""(?:[=!]=|case|\w\[) ?["'`]\w{1,9}["'`](?! ?[+%.("'`])"""
    rb"""|[{,]\s{0,40}["']\w{1,9}["']:|["']\w["'](?:, ?["']\w["'])+"""
)
_OTHER_IN_A_SHELL = rb"(?m)^[^#\n]*(?<![\w${%!])actions(?![\w=\[+])"  # but not as a variable
_OTHER_FUNCTION = rb"actions(?: ?\(|(?::| =) ?(?:function|lambda|async|\(|\w+ =>))"
_CALL_BY_NAME = rb"getattr\(|globals\(\)|\](?:\?\.)?\("
_FILE_NAME = rb"""["'`]([\w./-]{1,200})["'`]"""
_LOADS = rb"""\b(?:import|require|include|use\s|from\s*["'])"""


class NamedLabels(NamedTuple):
    labels: frozenset[str]  # which may also be a key of JSON, or a word of a message
    is_whole: bool  # whether all the code is source, and the part that writes frames is in it
    spells_other: bool = False  # whether it holds `START actions`
    may_hide_other: bool = False  # whether it holds that word in any way, or its parts

    @property
    def only(self) -> str | None:
        """The label, if the code leaves no doubt. A compiler may have hidden either."""
        if self.labels == {OTHER_LABEL} and self.spells_other:
            return OTHER_LABEL
        return PUBLISHED_LABEL if self.labels and not self.may_want_other else None

    @property
    def may_want_other(self) -> bool:
        return OTHER_LABEL in self.labels or self.may_hide_other or not self.is_whole

    @property
    def doubt(self) -> str | None:
        """Why the code is no ground for the published label, so that the engine must show it."""
        if OTHER_LABEL in self.labels:
            return "its code may name both"
        return None if self.labels or self.is_whole else "its code shows neither"

    @property
    def likeliest(self) -> str:
        return OTHER_LABEL if self.is_whole and self.labels == {OTHER_LABEL} else PUBLISHED_LABEL


def named_labels(program: Program) -> NamedLabels:
    if own_engine_words(program.command):
        return NamedLabels(frozenset([PUBLISHED_LABEL]), True)
    labels = {OTHER_LABEL} & set(program.command)
    is_plain, writes_frames, spells_other, may_hide_other = True, False, False, False
    files, parts, may_call_other = set(named_paths(program)), set[bytes](), False
    for path, code in _code_of(program):
        is_plain &= code is not None and _is_plain(path)
        if not code:
            continue
        writes_frames |= b"STOP" in code and b"settings" in code
        if b"actions" in code:
            code = re.sub(_EITHER_LABEL, b"'action '", code)
        for label, is_in_a_head in _labels_in(code, is_source(path)):
            labels.add(label)
            spells_other |= is_in_a_head and label == OTHER_LABEL
        if is_source(path):
            if not _is_plain(path) and re.search(_OTHER_IN_A_SHELL, code):
                labels.add(OTHER_LABEL)
            may_call_other |= all(re.search(x, code) for x in (_OTHER_FUNCTION, _CALL_BY_NAME))
            free = re.sub(_NO_PART, b" ", code)
            parts.update(part for part in (_FIRST_PART, _LAST_PART) if re.search(part, free))
            may_hide_other |= bool(re.search(rb"\bactions\b|" + _LONE_S, code))
            names = {*map(os.fsdecode, re.findall(_FILE_NAME, code))}
            names |= {name.lstrip("/") for name in names}  # which may follow a folder's path
            folders = os.path.dirname(path), program.cwd or ""
            files.update(os.path.join(folder, name) for name in names for folder in folders)
    # It may call the function that a label names. In data, the word may be a setting, or a key.
    if len(parts) == 2 or (
        OTHER_LABEL not in labels and (may_call_other or _is_other_in_data(files))
    ):
        labels |= {PUBLISHED_LABEL, OTHER_LABEL}
    return NamedLabels(frozenset(labels), is_plain and writes_frames, spells_other, may_hide_other)


def _labels_in(code: bytes, is_text: bool) -> Iterator[tuple[str, bool]]:
    """Each with whether it follows START or STOP."""
    for found in re.finditer(_LABEL, code):
        before = code[max(found.start() - 16, 0) : found.start()]
        if re.search(_IN_A_HEAD, before):
            yield found[0].decode(), True
        elif re.search(_IN_TEXT, before) or (not is_text and re.search(_IN_A_PROGRAM, before)):
            yield found[0].decode(), False


def _is_other_in_data(paths: set[str]) -> bool:
    data = (path for path in paths if os.path.isfile(path) and not _is_code(path))
    texts = (_read(path, _MOST_DATA_BYTES) or b"" for path in data)
    return any(re.search(rb"\bactions\b", text) for text in texts)


def _is_plain(path: str) -> bool:
    return is_source(path) and not path.lower().endswith(_SHELL_SCRIPTS)


def _code_of(program: Program) -> Iterator[tuple[str, bytes | None]]:
    """The code that the command names, and the code beside it that this loads in turn."""
    named = list(named_paths(program))
    tops = [path if os.path.isdir(path) else os.path.dirname(path) for path in named]
    paths = list(filter(_is_code, named))
    if not paths:  # as in `java Engine`
        paths = _named_in(os.fsencode(" ".join(program.command)), [program.cwd or ".", *tops])
    room = _MOST_BYTES
    for number, path in enumerate(paths):  # which grows meanwhile
        code = _read(path, room) if number < _MOST_FILES else None
        yield path, code
        if code is None:
            return
        room -= len(code)
        if _is_plain(path):
            code = b" ".join(filter(re.compile(_LOADS).search, code.splitlines()))
        if is_source(path) or path.endswith(".class"):
            found = _named_in(code, [os.path.dirname(path), *tops])
            paths += [each for each in found if each not in paths]


def _named_in(text: bytes, folders: list[str]) -> list[str]:
    """The code that `text` names, in these folders or in those below them that it names."""
    words = {*map(os.fsdecode, re.findall(rb"[\w-]+", text)), *_PACKAGE_FILES}
    folders, found = list(dict.fromkeys(map(os.path.abspath, folders))), set()
    for folder in folders:  # which grows meanwhile
        with suppress(OSError), os.scandir(folder) as listing:
            for each in (each for each in listing if each.name.partition(".")[0] in words):
                if each.is_dir(follow_symlinks=False):
                    folders.append(each.path)
                elif _is_code(each.path):
                    found.add(each.path)
    return sorted(found)


def _is_code(path: str) -> bool:
    return is_code(path) or (path.endswith((".class", ".jar")) and os.path.isfile(path))


def _read(path: str, most: int) -> bytes | None:
    """None if it is larger, or cannot be read."""
    with suppress(OSError):
        if os.path.getsize(path) > most:
            return None
        if path.endswith(".jar"):
            return _read_classes(path, most)
        with open(path, "rb") as file:
            return file.read(most)
    return None


def _read_classes(path: str, most: int) -> bytes | None:
    import zipfile
    import zlib

    with suppress(zipfile.BadZipFile, zlib.error, RuntimeError), zipfile.ZipFile(path) as jar:
        classes = [each for each in jar.infolist() if each.filename.endswith(".class")]
        if sum(each.file_size for each in classes) <= most:
            return b"".join(map(jar.read, classes))
    return None
