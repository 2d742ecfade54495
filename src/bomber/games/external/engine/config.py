"""A dispatch config: the engine's command, then one command for each bot."""

import os
from pathlib import Path

from bomber.errors import InputError
from bomber.match.spec import BotSpec
from bomber.system.programs import check_command, join_command, shell_word, split_command
from bomber.text import quoted, read_text


def read_config(path: Path, max_seats: int) -> tuple[tuple[str, ...], tuple[BotSpec, ...]]:
    """The engine's command and the bots. Every program is known to exist."""
    commands: list[tuple[str, ...]] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            if len(commands) > max_seats:
                raise InputError(f"more than {max_seats} bots; --max-seats raises the limit")
            command = split_command(line)
            _check_place(command, path.parent)
            check_command(command, None)
        except InputError as error:
            raise InputError(f"{path}:{number}: {error}") from None
        commands.append(command)
    if len(commands) < 2:
        found = "names no bot" if commands else "is empty"
        raise InputError(
            f"{path}: the config {found}; its first line is the engine's command,"
            " and each other line is a bot's"
        )
    engine, *bots = commands
    return engine, tuple(BotSpec(join_command(bot), "frames", bot) for bot in bots)


def _check_place(command: tuple[str, ...], folder: Path) -> None:
    for word in command:
        if ("." in word or os.path.dirname(word)) and _lies_only_in(folder, word):
            raise InputError(
                f"{quoted(word)} is not in the working directory, but it lies beside the config;"
                f" run from {shell_word(str(folder))},"
                f" or write {join_command([str(folder / word)])}"
            )


def _lies_only_in(folder: Path, word: str) -> bool:
    return not os.path.exists(word) and os.path.isfile(folder / word)
