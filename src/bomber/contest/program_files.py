"""Which files make up the programs of a plan."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bomber.contest.plan import Plan
from bomber.system.programs import Program, find_program, is_installed

_SOURCE_SUFFIXES = (
    *(".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".lua", ".sh", ".jl", ".r"),
    *(".bat", ".cmd"),
    *(".c", ".h", ".cc", ".cpp", ".hpp", ".rs", ".go", ".java", ".kt", ".cs", ".hs"),
)
_MODULE_SUFFIXES = (*_SOURCE_SUFFIXES, ".class")
_READ_CHARACTERS = 1 << 20
_IMPORT = re.compile(
    r"^\s*(?:from|import|use|mod|require|exec .*-m)\b.*|\brequire\(.*", re.MULTILINE
)
_PATH = re.compile(r"[\w./-]{1,200}")
_NAME = re.compile(r"[\w-]+")


def programs_of(plan: Plan) -> list[Program | None]:
    """Each entrant's, then the game's. What is built in has none."""
    return [*(bot.program for bot in plan.entrants), plan.game.program]


def named_paths(program: Program) -> Iterator[str]:
    """The files and the relative directories that its command names, as absolute paths."""
    first, *rest = program.command
    found = find_program(first, program.cwd)
    # On Windows, ./bot names bot.exe.
    for word in str(found) if found and found.name != Path(first).name else first, *rest:
        path = os.path.abspath(os.path.join(program.cwd or "", word))
        wanted = os.path.isfile(path) or (word and not os.path.isabs(word) and os.path.isdir(path))
        if wanted and not is_installed(path):
            yield path


def is_source(path: str) -> bool:
    return path.lower().endswith(_SOURCE_SUFFIXES)


def files_of(program: Program, out: Path | None) -> Iterator[str]:
    """Its folder, what its command names, and what those files name or import in turn."""
    base = os.path.abspath(program.cwd or "")
    words = " ".join(program.command[1:]).replace(os.sep, "/")
    # Each is a path, and whether only the modules in it are wanted.
    waiting = deque((path, False) for path in named_paths(program))
    # The folders on the way to a file are no modules of it, and may hold other bots.
    modules = " ".join(
        os.path.basename(word.rstrip("/"))
        for word in words.split()
        if "/" not in word or os.path.isdir(word)
    )
    waiting += [(base, False)] if program.cwd else _mentions([base], words, modules)
    # A program on PATH is taken for an interpreter if it is given a file, and else for the bot.
    if not waiting and (found := find_program(program.command[0], program.cwd)):
        waiting.append((str(found), False))
    seen = set(waiting)
    given: set[str] = set()
    while waiting:
        root, only_modules = waiting.popleft()
        for path in _within(root, out, only_modules):
            if path not in given:
                given.add(path)
                yield path
        if not os.path.isfile(root):
            continue
        with suppress(OSError), open(root, errors="replace", encoding="utf-8") as file:
            text = file.read(_READ_CHARACTERS)
            if is_source(root) or text.startswith("#!"):
                text = text.replace(os.sep, "/")
                folders = [os.path.dirname(root), base]
                new = [*{*_mentions(folders, text, " ".join(_IMPORT.findall(text)))} - seen]
                seen.update(new)
                waiting += sorted(new)


def _mentions(folders: list[str], text: str, imports: str) -> list[tuple[str, bool]]:
    """The files whose relative paths stand in `text`, and the modules that `imports` name."""
    paths = {word for word in _PATH.findall(text) if "." in word or "/" in word}
    names, found = set(_NAME.findall(imports)), []
    for folder in dict.fromkeys(folders):
        for word in sorted(paths):
            path = os.path.normpath(os.path.join(folder, word))
            if word[0] != "/" and os.path.isfile(path) and not is_installed(path):
                found.append((path, False))
        with suppress(OSError):
            for name in sorted(os.listdir(folder)):
                path, stem = os.path.join(folder, name), name.partition(".")[0]
                if stem in names and (name.endswith(_MODULE_SUFFIXES) or os.path.isdir(path)):
                    found.append((path, True))
    return found


def _within(root: str, out: Path | None, only_modules: bool) -> Iterator[str]:
    if os.path.isfile(root) and not (out and Path(root).is_relative_to(out)):
        yield root
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "__pycache__")) and Path(folder, name) != out
        )
        for name in sorted(names) if Path(folder) != out else ():
            is_wanted = name.endswith(_MODULE_SUFFIXES) or not only_modules
            if is_wanted and name[0] != "." and os.path.isfile(path := os.path.join(folder, name)):
                yield path
