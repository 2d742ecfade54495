"""Commands as users write them: how they split into words, and whether they can start."""

import io
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from bomber.errors import InputError
from bomber.system.installation import own_command

LONGEST_COMMAND = 1 << 16
CANNOT_START = 126, 127  # the exit codes with which a shell or `env` says so

_COMMENT = re.compile(r"\s*#")
_FILE_NAME = re.compile(r"[^-=\n][^=\n]*\.[A-Za-z]\w{0,4}")


class Program(msgspec.Struct, frozen=True):
    command: tuple[str, ...]
    cwd: str | None = None  # None is the host's working directory


def split_command(text: str) -> tuple[str, ...]:
    """The words of a command, quoted as in a shell. A word that starts with # starts a comment."""
    if "\0" in text:
        raise InputError("a command cannot hold a NUL character")
    if len(text) > LONGEST_COMMAND:
        raise InputError(f"the command is longer than the limit of {LONGEST_COMMAND:,} characters")
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        raise InputError(f"this locale cannot spell {text.strip()!a}; use a UTF-8 one") from None
    stream = io.StringIO(text)
    lexer = shlex.shlex(stream, posix=True)
    lexer.whitespace_split = True
    lexer.whitespace += "\xa0"
    lexer.commenters = ""  # shlex would also cut `C#/bot` short
    words = []
    try:
        while not _COMMENT.match(text, stream.tell()):
            if (word := lexer.get_token()) is None:
                break
            words.append(word)
    except ValueError as error:
        raise InputError(f"{str(error).lower()} in {text.strip()!r}") from None
    if not words:
        raise InputError("the command is empty")
    return tuple(words)


def runnable(command: Sequence[str]) -> Sequence[str]:
    """`command`, made to find this `bomber` even when its environment is not activated."""
    if command[0] == "bomber" and not shutil.which("bomber"):
        return (*own_command(), *command[1:])
    return command


def find_program(program: str, cwd: str | None) -> Path | None:
    found = shutil.which(os.path.join(cwd or "", program) if os.sep in program else program)
    return Path(found).absolute() if found else None


def missing_files(command: Sequence[str], cwd: str | None) -> list[str]:
    """The words of `command` that look like a file's name, and name none."""
    words = filter(_FILE_NAME.fullmatch, command)
    return [word for word in words if not os.path.exists(os.path.join(cwd or "", word))]


def check_command(command: Sequence[str], cwd: str | None) -> None:
    program = runnable(command)[0]
    if find_program(program, cwd):
        return
    path = os.path.join(cwd or "", program)
    if os.sep not in program:
        why = "no such program on PATH"
        if os.path.isfile(path):
            why += f"; write ./{program} to run the file of that name"
    elif os.path.isdir(path):
        why = "it is a directory"
    elif os.path.exists(path):
        why = "it is not executable; run chmod +x on it, or name its interpreter first"
    else:
        why = "no such file"
    raise InputError(f"cannot start {program!r}: {why}")


def why_unrunnable(program: Program) -> str | None:
    """As `check_command`, but it also looks for the interpreter on a script's first line."""
    try:
        check_command(program.command, program.cwd)
        path = find_program(runnable(program.command)[0], program.cwd)
        with suppress(OSError), open(path or "", "rb") as script:
            first = os.fsdecode(script.readline(256))
            words = first[2:].split() if first.startswith("#!") else []
            if words[1:] and words[0].endswith("/env") and not re.match(r"-|.*=", words[1]):
                check_command(words[1:], program.cwd)
            if words:
                check_command(words, program.cwd)
    except InputError as error:
        return str(error)
    return None
