"""Takes the host's folders out of text that is to be published.

The folders that are known here are found whatever their names hold. But the text may have been
written on another system, or before a league was moved, so other paths are found by their form.
"""

import os
import re
import sys
import tempfile
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

_SLASH = r"[\\/]+"  # a `repr` doubles backslashes
# A path may directly follow a compiler's flag, an escaped newline or a terminal's colour code.
_BOUNDARY = r"(?:(?<![\w./~)-])|(?<=\W-[A-Z])|(?<=^-[A-Z])|(?<=\\[nrt])|(?<=\[K)|(?<=\dm))"
_POSIX_ROOT = rf"{_BOUNDARY}(?:file://|~[\w.-]*)?/(?=[\w.])"
_WINDOWS_ROOT = rf"(?:file:///)?(?:(?<!\w)[A-Za-z]:{_SLASH}|(?<![\w\\])\\{{2,4}}(?=[\w?]))"
_ROOT = f"(?:{_WINDOWS_ROOT}|{_POSIX_ROOT})"
_APOSTROPHE = r"""'"'"'|(?<=\w)'(?=\w)"""  # the first is as a shell quotes it

# What lies in one of these folders is named from there on, so that a traceback stays useful.
_LANDMARKS = (
    rf"entries{_SLASH}\d+-\w*",  # of a league's entrant
    rf"\.bomber-entries{_SLASH}[^\\/\n]+{_SLASH}bots{_SLASH}[^\\/\n\"']+",  # of a tournament's
    r"(?P<scratch>bomber-scratch-[\w-]+)",
    r"(?:site|dist)-packages",
)
_TO_LANDMARK = re.compile(
    rf"{_ROOT}(?:(?![\s'\"=:]{_ROOT}).){{0,400}}?(?<=[\\/])(?:{'|'.join(_LANDMARKS)})"
    rf"(?P<more>{_SLASH})?"
)

_QUOTED_FOLDERS = rf"""(?<="){_ROOT}[^"\n]*[\\/]|(?<='){_ROOT}(?:{_APOSTROPHE}|[^'\n])*[\\/]"""
# Outside quotes, a space ends a path, unless the folder whose name it is in exists here.
_WITH_SPACES = re.compile(
    rf"""(?:{_POSIX_ROOT}|(?<!\w)[A-Za-z]:[\\/])(?:(?!{_ROOT})[^\n"]){{1,400}}"""
)
_POSIX_FOLDER = rf"""(?:(?:{_APOSTROPHE}|\\ |[^\s/\\'":;<>|])++/+)"""
_WINDOWS_FOLDER = rf"""(?:[^\s\\/:*"<>|]++{_SLASH})"""
_COMMAND_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\S)+""")


def without_paths(text: str, folder: Path | None = None) -> str:
    """`text` with each absolute path cut down to its last part, or its place in an entry.

    `folder` is that of the run or the replay from which the text comes.
    """
    if "/" not in text and "\\" not in text:
        return text
    text = _TO_LANDMARK.sub(_from_landmark, text)
    text = _WITH_SPACES.sub(_without_spaces_in_folders, _whole_own_folder().sub("~", text))
    return _folders(folder).sub("", text)


def command_without_paths(command: str) -> str:
    """As `without_paths`, for a command line, in which only a quoted path can hold a space."""
    return _COMMAND_WORD.sub(lambda word: without_paths(word[0]), command)


def word_without_paths(word: str) -> str:
    """As `without_paths`, for one word of a command, which is a path to its end if it is one."""
    return without_paths(f'"{word}"')[1:-1]


def _from_landmark(path: re.Match[str]) -> str:
    if path["scratch"]:
        return f"scratch{path['more'] or ''}"
    return "" if path["more"] else "."


def _without_spaces_in_folders(start: re.Match[str]) -> str:
    """The same text, with `_` for each space in the existing folders with which it begins."""
    text, known = start[0], 0
    for slash in re.finditer(_SLASH, text) if " " in text else ():
        if not os.path.isdir(os.path.expanduser(text[: slash.end()].removeprefix("file://"))):
            break
        known = slash.end()
    return re.sub(r":? ", "_", text[:known]) + text[known:]


def _own_folders() -> list[str]:
    folders = [os.path.expanduser("~"), sys.prefix, sys.base_prefix]
    with suppress(OSError):
        folders += tempfile.gettempdir(), os.getcwd()
    return folders


@lru_cache(1)
def _whole_own_folder() -> re.Pattern[str]:
    """A path that ends at one of this process's folders, whose last part may name the user."""
    return re.compile(rf"""{_any_of(_own_folders())}(?=$|['"](?![\w"]))""")


@lru_cache(8)
def _folders(folder: Path | None) -> re.Pattern[str]:
    """The part of a path that comes before its last name."""
    known = _own_folders()
    if folder:
        known += os.path.abspath(folder), os.path.realpath(folder)
    known += [str(parent) for each in known for parent in Path(each).parents]
    forms = (
        _QUOTED_FOLDERS,
        rf"{_any_of(known)}(?:/+{_POSIX_FOLDER}*|\\+{_WINDOWS_FOLDER}*)",
        f"{_WINDOWS_ROOT}{_WINDOWS_FOLDER}*",
        f"{_POSIX_ROOT}{_POSIX_FOLDER}+",
    )
    return re.compile("|".join(forms))


def _any_of(folders: list[str]) -> str:
    longest_first = sorted({each for each in folders if len(each) > 3}, key=len, reverse=True)
    return f"{_BOUNDARY}(?:file://)?(?:{'|'.join(map(re.escape, longest_first))})"
