"""Takes the host's folders out of text that is to be published.

The text may have been written on another system, or before a league was moved. So a path is known
by its form, and not by what is on this disk.
"""

import os
import re
import sys
import tempfile
from contextlib import suppress
from functools import cache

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

# Outside quotes a folder's name may hold spaces, but the path ends at a space that follows a
# file's ending or a comma, or that comes before a flag.
_POSIX_WORD = rf"""(?:{_APOSTROPHE}|\\ |[^\s/\\'":;<>|])++"""
_POSIX_SPACE = r"(?<!,)(?<!\.[a-z])(?<!\.[a-z]{2})(?<!\.[a-z]{3})(?<!\.[a-z]{4}) (?!-\w|\w+=)"
_FOLDERS = re.compile(
    "|".join(
        [
            rf'(?<="){_ROOT}[^"\n]*[\\/]',
            rf"(?<='){_ROOT}(?:{_APOSTROPHE}|[^'\n])*[\\/]",
            rf"{_WINDOWS_ROOT}(?:[^\\/:*\"<>|\n]++{_SLASH})*",
            rf"{_POSIX_ROOT}(?:{_POSIX_WORD}(?:{_POSIX_SPACE}{_POSIX_WORD}){{0,9}}/+)+",
        ]
    )
)
_COMMAND_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\S)+""")


def without_paths(text: str) -> str:
    """`text` with each absolute path cut down to its last part, or its place in an entry."""
    if "/" not in text and "\\" not in text:
        return text
    text = _TO_LANDMARK.sub(_from_landmark, text)
    return _FOLDERS.sub("", _own_folders().sub("~", text))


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


@cache
def _own_folders() -> re.Pattern[str]:
    """This process's folders, which are found whatever characters their names hold."""
    folders = {os.path.expanduser("~"), sys.prefix, sys.base_prefix}
    with suppress(OSError):
        folders |= {tempfile.gettempdir(), os.getcwd()}
    longest_first = sorted((each for each in folders if len(each) > 3), key=len, reverse=True)
    return re.compile(rf"{_BOUNDARY}(?:{'|'.join(map(re.escape, longest_first))})(?=/|$|['\"])")
