"""Commands as people write them on Windows, and as its programs and shells read them."""

import errno
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from subprocess import list2cmdline

NOT_FOUND = 9009  # cmd's exit code, and that of the Store's stand-in for Python
CANNOT_START = NOT_FOUND, 0xC0000135  # the latter for a missing DLL
PROGRAM_SUFFIXES = ".exe", ".com", ".bat", ".cmd"
_CMD = os.path.join(os.getenv("SYSTEMROOT", ""), "System32", "cmd.exe")
SHELL = _CMD, "/d", "/q", "/s", "/c"  # with /q, a batch file does not print its commands

_WHERE_TO_FIND = {
    "python3": "; on Windows it is named python",
    **dict.fromkeys(("gcc", "g++", "c++"), "; install MinGW-w64, which MSYS2 and WinLibs offer"),
}
_SINGLY_QUOTED = r"(?<![^\s=])'(.*?)'(?!\S)"  # not the apostrophe in C:\Users\O'Hara
_DOUBLY_QUOTED = r'"((?:[^"]|"")*+)"'
_PART = re.compile(rf"""{_SINGLY_QUOTED}|{_DOUBLY_QUOTED}|((?<![^\s=])'|")|(\s+)|(.)""", re.DOTALL)
_PLAIN_IN_SHELLS = re.compile(r"[\w./\\:+=-]+")


def split_words(text: str) -> list[str]:
    """The words of a command, in which a backslash is no escape. ValueError says what is wrong."""
    words: list[list[str]] = []
    is_inside = False
    for part in _PART.finditer(text):
        singly, doubly, unclosed, space, plain = part.groups()
        if unclosed:
            raise ValueError("no closing quotation")
        if plain == "#" and not is_inside:
            break
        if not space and not is_inside:
            words.append([])
        if is_inside := not space:
            words[-1].append(singly or plain or (doubly or "").replace('""', '"'))
    return list(map("".join, words))


def join_words(words: Iterable[str]) -> str:
    """What `split_words` reads back. Single quotes can stand inside a shell's double ones."""

    def quoted(word: str) -> str:
        if re.fullmatch(r"""[^\s'"#][^\s'"]*""", word):
            return word
        return '"{}"'.format(word.replace('"', '""')) if re.search(r"'\s", word) else f"'{word}'"

    return " ".join(map(quoted, words))


def shell_line(words: Sequence[str]) -> str:
    """A line for both cmd and PowerShell, which takes one that starts with a quote for text."""
    program, *arguments = words
    if program == "cd" and os.path.splitdrive(arguments[0])[0]:
        program = "pushd"  # cmd's `cd` stays on its drive
    line = " ".join(map(shell_word, [program.replace("/", "\\"), *arguments]))
    return f"cmd /c call {line}" if line.startswith('"') else line


def shell_word(word: str) -> str:
    return word if _PLAIN_IN_SHELLS.fullmatch(word) else _in_quotes(word)


def find_program(program: str, cwd: str | None) -> Path | None:
    """A bare name is sought in `cwd` too, but last, so that a file there replaces no tool."""
    folders = [] if os.path.dirname(program) else [each.strip('"') for each in os.get_exec_path()]
    suffixes = [""] if program.lower().endswith(PROGRAM_SUFFIXES) else PROGRAM_SUFFIXES
    for folder in *filter(os.path.isabs, folders), cwd or "":
        for suffix in suffixes:
            path = os.path.join(folder, program + suffix)
            # A program from the Store is a link that cannot be followed.
            if os.path.lexists(path) and not os.path.isdir(path):
                return Path(os.path.abspath(path))
    return None


def why_not_found(program: str, path: str) -> str:
    """Why `program` cannot be started. `path` is the file that it would name."""
    if os.path.isfile(path):
        return "it is no .exe or .bat; name its interpreter first, as in `python bot.py`"
    if not os.path.dirname(program):
        return "no such program on PATH" + _WHERE_TO_FIND.get(program, "")
    advice = "; put a path that has spaces in quotes" if os.path.isabs(program) else ""
    return "it is a directory" if os.path.isdir(path) else f"no such file{advice}"


def line_buffering() -> tuple[str, ...]:
    """Windows has no way to make a C program flush."""
    return ()


def is_program(path: Path) -> bool:
    return path.suffix.lower() in PROGRAM_SUFFIXES


def is_of_another_system(path: str) -> bool:
    return not find_program(path, None)


def launch_of(command: Sequence[str], cwd: str | None) -> tuple[str, str]:
    """The program to start, and its command line. OSError says why there are none."""
    if tuple(command[:-1]) == SHELL:
        return _CMD, f'{" ".join(SHELL)} "{command[-1]}"'
    if not (program := find_program(command[0], cwd)):
        raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
    words = [str(program), *command[1:]]
    if program.suffix.lower() not in (".bat", ".cmd"):
        return words[0], list2cmdline(words)
    if any(re.search(r'["%\r\n]', word) for word in words):
        raise OSError(errno.EINVAL, 'cmd would not pass a " or % to a batch file as it is')
    # In quotes, & and | are text. At =, a batch file would cut a word in two.
    line = " ".join(w if re.fullmatch(r"[\w./\\:-]+", w) else _in_quotes(w) for w in words)
    return _CMD, f'{" ".join(SHELL)} "{line}"'


def _in_quotes(word: str) -> str:
    """`word` in quotes. Its last backslashes are doubled, or they would escape the quote."""
    return '"{}"'.format(word + word[len(word.rstrip("\\")) :])
