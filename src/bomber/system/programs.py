"""Commands as users write them: how they split into words, and whether they can start."""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from bomber.errors import InputError
from bomber.system.installation import own_command
from bomber.text import quoted

if sys.platform == "win32":
    from bomber.system.windows import commands
else:
    from bomber.system.posix import commands

LONGEST_COMMAND = 1 << 16
CANNOT_START = commands.CANNOT_START  # the exit codes with which a shell or `env` says so
SHELL = commands.SHELL  # takes one more word, which is a line for it

find_program = commands.find_program
is_program = commands.is_program
line_buffering = commands.line_buffering
join_command = commands.join_words  # gives what `split_command` reads back
shell_line, shell_word = commands.shell_line, commands.shell_word  # give what a user can type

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
    try:
        words = commands.split_words(text)
    except ValueError as error:
        raise InputError(f"{str(error).lower()} in {quoted(text.strip())}") from None
    if not words:
        raise InputError("the command is empty")
    return tuple(words)


def runnable(command: Sequence[str]) -> Sequence[str]:
    """`command`, made to find this `bomber` even when its environment is not activated."""
    if command[0] == "bomber" and not find_program("bomber", None):
        return (*own_command(), *command[1:])
    return command


def is_installed(path: str) -> bool:
    """Whether `path` is on PATH or in a virtual environment, as interpreters are."""
    folder = Path(path).parent
    in_environment = folder.name in ("bin", "Scripts") and (folder.parent / "pyvenv.cfg").exists()
    return in_environment or folder in map(Path, os.get_exec_path())


def missing_files(command: Sequence[str], cwd: str | None) -> list[str]:
    """The words of `command` that look like a file's name, and name none."""
    words = filter(_FILE_NAME.fullmatch, command)
    return [word for word in words if not os.path.exists(os.path.join(cwd or "", word))]


def check_command(command: Sequence[str], cwd: str | None) -> None:
    program = runnable(command)[0]
    if not find_program(program, cwd):
        why = commands.why_not_found(program, os.path.join(cwd or "", program))
        raise InputError(f"cannot start {quoted(program)}: {why}")


def why_not_for_this_machine(program: Program) -> str | None:
    """Why a program from elsewhere cannot run: no interpreter, or built for another system."""
    first = runnable(program.command)[0]
    path = os.path.join(program.cwd or "", first)
    if not os.path.dirname(first):
        return None if find_program(first, program.cwd) else f"{quoted(first)} is not on PATH"
    with suppress(OSError):
        if os.path.isfile(path) and commands.is_of_another_system(path):
            return f"{quoted(first)} is a program for another system"
    return None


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
