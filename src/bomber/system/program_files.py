"""Which files make up a program, by rules that a user can predict from its command."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from bomber.system.programs import Program, find_program, is_installed, is_program

_SCRIPT_SUFFIXES = (
    *(".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".lua", ".sh", ".jl", ".r"),
    *(".bat", ".cmd"),
)
_SOURCE_SUFFIXES = (
    *_SCRIPT_SUFFIXES,
    *(".c", ".h", ".cc", ".cpp", ".hpp", ".rs", ".go", ".java", ".kt", ".cs", ".hs"),
)


def named_paths(program: Program) -> Iterator[str]:
    """The files and folders that its command names, as absolute paths.

    A folder such as /usr/share, which is named in full and lies elsewhere, is not the program's.
    """
    first, *rest = program.command
    found = find_program(first, program.cwd)
    # On Windows, ./bot names bot.exe.
    words = [str(found) if found and found.name != Path(first).name else first, *rest]
    # A shell's line, a flag's value and a class path each hold more words.
    words += [
        part for word in rest for part in re.split(rf"[\s={os.pathsep}]", word) if part != word
    ]
    words += [f"{name.replace('.', '/')}.py" for flag, name in pairwise(rest) if flag == "-m"]
    base = Path(os.path.abspath(program.cwd or ""))
    for word in words:
        path = os.path.normpath(base / word)
        is_near = word and (not os.path.isabs(word) or base in Path(path).parents)
        if (os.path.isfile(path) or (is_near and os.path.isdir(path))) and not is_installed(path):
            yield path


def is_source(path: str) -> bool:
    return path.lower().endswith(_SOURCE_SUFFIXES)


def own_files(program: Program, avoided: Path | None = None) -> Iterator[str]:
    """The files of its folder, and those that its command names. Some may come twice."""
    roots = [*named_paths(program), *([os.path.abspath(program.cwd)] if program.cwd else [])]
    for root in roots:
        yield from files_under(root, avoided)


def files_beside_scripts(program: Program, avoided: Path | None = None) -> Iterator[str]:
    """The source files and programs beside each script that it names, or a folder below."""
    scripts = (path for path in named_paths(program) if path.lower().endswith(_SCRIPT_SUFFIXES))
    caller = getattr(sys.modules["__main__"], "__file__", "")  # a script that runs the match
    for folder in map(Path, dict.fromkeys(map(os.path.dirname, scripts))):
        for path in sorted([*folder.glob("[!.]*"), *folder.glob("[!.]*/[!.]*")]):
            if os.path.isfile(path / "__init__.py"):  # A package counts whole.
                yield from filter(is_source, files_under(str(path), avoided))
            elif path.parent != avoided and str(path) != caller and is_code(str(path)):
                yield str(path)


def files_under(root: str, avoided: Path | None = None, hidden: bool = False) -> Iterator[str]:
    """`root` if it is a file, and else all files in it. Python's caches are left out."""
    skipped = ("__pycache__",) if hidden else ("__pycache__", ".")
    if os.path.isfile(root) and not (avoided and Path(root).is_relative_to(avoided)):
        yield root
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(skipped) and Path(folder, name) != avoided
        )
        for name in sorted(names) if Path(folder) != avoided else ():
            if not name.startswith(skipped) and os.path.isfile(path := os.path.join(folder, name)):
                yield path


def is_code(path: str) -> bool:
    """Whether it is a source file or a program."""
    with suppress(OSError):
        return os.path.isfile(path) and (
            is_source(path) or (os.access(path, os.X_OK) and is_program(Path(path)))
        )
    return False
