"""The files of a first bot or game, and the commands that play it."""

import json
import os
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bomber.entries import bot_file
from bomber.errors import BomberError, InputError
from bomber.system.compilers import LINK_FLAGS
from bomber.system.installation import BOT_PYTHON, PROGRAM_SUFFIX, typed_command
from bomber.system.programs import shell_line

_BOT = f"bot{PROGRAM_SUFFIX}"


@dataclass(frozen=True)
class Language:
    main: str  # the file that speaks the protocol
    strategy: str  # the file that holds the strategy, where that is kept apart
    run: tuple[str, ...]
    build: tuple[str, ...] = ()
    built: str | None = None

    @property
    def tool(self) -> str:
        return (self.build or self.run)[0]


LANGUAGES = {
    "python": Language("bot.py", "bot.py", (BOT_PYTHON, "bot.py")),
    "javascript": Language("main.mjs", "bot.mjs", ("node", "main.mjs")),
    "cpp": Language(
        "main.cpp",
        "bot.hpp",
        (f"./{_BOT}",),
        ("c++", "-std=c++17", "-O2", "-o", _BOT, "main.cpp", *LINK_FLAGS),
        _BOT,
    ),
    "java": Language(
        "Main.java",
        "Bot.java",
        ("java", "-cp", "classes", "Main"),
        ("javac", "-d", "classes", "Main.java"),
        "classes",
    ),
    "rust": Language(
        "main.rs",
        "bot.rs",
        (f"./{_BOT}",),
        ("rustc", "--edition=2021", "-O", "--crate-name=bot", "main.rs"),
        _BOT,
    ),
}


@dataclass(frozen=True)
class Starter:
    files: dict[str, str]  # by name; the first is the one to edit
    commands: list[tuple[str, ...]]  # to run in its directory, in order
    tool: str  # the compiler or interpreter that they need
    built: str | None = None  # what they write
    imports_bomber: bool = False  # whether the bot's own Python needs it installed


class Starters(ABC):
    """What `bomber new NAME` writes."""

    name: str
    wires: tuple[str, ...] = ("frames",)  # the first is the usual one
    languages: tuple[str, ...] = tuple(LANGUAGES)

    @abstractmethod
    def make(self, language: str, wire: str) -> Starter: ...


def make_starter(starters: Starters, language: str, wire: str | None) -> Starter:
    wire = wire or starters.wires[0]
    if wire not in starters.wires:
        choices = " or ".join(starters.wires)
        raise InputError(f"--protocol: the {starters.name} starter speaks {choices}, not {wire}")
    if language not in starters.languages:
        choices = " or ".join(starters.languages)
        raise InputError(f"--language: the {starters.name} starter is in {choices}, not {language}")
    return starters.make(language, wire)


def write_starter(starter: Starter, directory: Path) -> None:
    """Write every file, with a README that keeps the commands, or none if a name is taken."""
    commands = "".join(f"    {shell_line(command)}\n" for command in starter.commands)
    readme = f"Edit {next(iter(starter.files))}, then run these in this directory:\n\n{commands}"
    files = starter.files | {"README.md": readme}
    names = filter(None, [*files, starter.built])
    if taken := [name for name in names if os.path.lexists(directory / name)]:
        raise InputError(
            f"{directory}: it already has {', '.join(taken)}, so nothing was written;"
            " name a new directory"
        )
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{directory}: cannot make this directory: {error.strerror}") from None
    for name, text in files.items():
        try:
            with (directory / name).open("x", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise BomberError(f"{directory / name}: {error.strerror}") from None


def bot_starter(
    name: str,
    wire: str,
    files: dict[str, str],
    *commands: tuple[str, ...],
    imports_bomber: bool = False,
) -> Starter:
    """A bot in the language `name`. Each command is the arguments of a `bomber`."""
    language = LANGUAGES[name]
    files = files | {bot_file.NAME: _bot_file(language, wire)}
    steps = [*filter(None, [language.build]), *((*typed_command(), *each) for each in commands)]
    return Starter(files, steps, language.tool, language.built, imports_bomber)


def _bot_file(language: Language, wire: str) -> str:
    """It must work on the host's system too, whichever that is."""
    portable = {BOT_PYTHON: "python", _BOT: "bot", f"./{_BOT}": "./bot"}
    build, run = (
        " ".join(portable.get(word, word) for word in command if word not in LINK_FLAGS)
        for command in (language.build, language.run)
    )
    if wire == "tcp":
        run += " {host} {port}"
        if language.tool == "c++":
            build += f" || {build} -lws2_32"  # Windows keeps its sockets in a library
    heading = "# How a league or a tournament builds and runs this bot.\n"
    return heading + bot_file.bot_file_text(build, run, wire)


def template(folder: Path, subject: str, file_name: str) -> str:
    """The template about `subject` that has the suffix of `file_name`."""
    return (folder / subject).with_suffix(Path(file_name).suffix).read_text("utf-8")


def dispatch_config(*commands: str) -> str:
    heading = "# The first line is the game engine. Each other line is a bot, in seat order."
    return "\n".join([heading, *commands, ""])


def tournament_config(settings: dict[str, str], bot: str, rival: str) -> str:
    # A JSON string is also a TOML string.
    quoted = partial(json.dumps, ensure_ascii=False)
    keys = "".join(f"{key} = {quoted(value)}\n" for key, value in settings.items())
    return (
        f'{keys}games = 4\n\n[[entrants]]\nname = "mine"\nbot = {quoted(bot)}\n\n'
        f'[[entrants]]\nbot = "{rival}"\n'
    )
