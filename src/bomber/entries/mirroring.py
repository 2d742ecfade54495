"""Copies the files of a command, keeping their places, and gives the command that runs the copy."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from bomber.entries.intake import fresh_writer
from bomber.errors import InputError
from bomber.system.disks import portable_path


def mirror(
    command: Sequence[str], paths: Sequence[str], folder: Path
) -> tuple[tuple[str, ...], Path]:
    """Fill `folder` anew with `paths`. Returns the command, and the directory to run it in."""
    try:
        root = Path(os.path.commonpath([os.getcwd(), *map(os.path.dirname, paths)]))
    except ValueError:
        raise InputError("its files are on another drive; give this command from there") from None
    fresh_writer(Path(command[0]), folder).copy(map(Path, paths), root, follow_links=True)
    cwd = folder / Path.cwd().relative_to(root)
    for place in Path.cwd(), *map(Path, filter(os.path.isdir, paths)):
        (folder / place.relative_to(root)).mkdir(parents=True, exist_ok=True)
    copied = {*paths, *(str(parent) for path in paths for parent in Path(path).parents)}

    def moved(word: str) -> str:
        path = os.path.abspath(word)
        if not word or path not in copied or not Path(path).is_relative_to(root):
            # An interpreter in a virtual environment stays where its libraries are.
            return path if os.path.dirname(word) and os.path.isfile(path) else word
        # With forward slashes, a league can move to another system.
        return f"./{portable_path(path)}" if os.path.isabs(word) else word.replace(os.sep, "/")

    def moved_word(word: str) -> str:
        if os.path.exists(word):
            return moved(word)
        # A path may also be in a shell's line, a flag's value or a class path.
        return "".join(map(moved, re.split(rf"([\s={os.pathsep}])", word)))

    return tuple(map(moved_word, command)), cwd
