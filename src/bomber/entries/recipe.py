"""How to build and run a bot, as data."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from msgspec.structs import replace

from bomber.match.spec import BotSpec
from bomber.system.installation import BOT_PYTHON, PROGRAM_SUFFIX

Command = tuple[str, ...]

PYTHON = "{python}"  # stands for the Python that runs bomber, wherever that is by then

# In an entry's folder.
BUILT = f"built-bot{PROGRAM_SUFFIX}"
LIBRARIES = "built-libraries"
WORK = ".bomber-work"  # holds what only the build needs


class Recipe(NamedTuple):
    run: Command = ()  # if empty, it is what the build makes
    ways: tuple[tuple[Command, ...], ...] = ()  # to build it, tried in order; each is some commands
    place: str = ""  # the folder in which they run
    renames: tuple[tuple[str, str], ...] = ()  # of files, each from and to, before the build
    files: Mapping[str, str] = MappingProxyType({})  # to write before the build


class EntryError(Exception):
    """The hand-in cannot play. The message is for its author."""


def runnable_bot(bot: BotSpec) -> BotSpec:
    """The bot, with today's Python in the place of PYTHON."""
    command = tuple(BOT_PYTHON if word == PYTHON else word for word in bot.command)
    return replace(bot, command=command)


def as_typed(command: Command) -> Command:
    return tuple("python" if word == PYTHON else word for word in command)
