"""A bot that is written as PATH[@REVISION] [ARGUMENTS]."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from bomber.errors import InputError
from bomber.games.choice import parse_bot, wire_names
from bomber.match.game import Game
from bomber.match.spec import BotSpec
from bomber.system.programs import LONGEST_COMMAND, split_command

UNBUILT = "path"  # stands in the place of a wire, until the bot is built

_LONGEST_PATH = 4096
_AFTER_PATH = re.compile(r"(?:@(\S*))?(.*)", re.DOTALL)


class PathBot(NamedTuple):
    path: Path
    revision: str  # empty for the files as they are now
    arguments: tuple[str, ...]


def path_bot(bot: BotSpec) -> PathBot | None:
    if bot.protocol != UNBUILT:
        return None
    path, revision, *arguments = bot.command
    return PathBot(Path(path), revision, tuple(arguments))


def parse_own_bot(text: str, game: Game) -> BotSpec:
    """As `parse_bot`, or a path. The name of a built-in or of a protocol comes first."""
    text = text.strip()
    prefix, colon, _ = (part.strip().lower() for part in text.partition(":"))
    if prefix in (wire_names() if colon else game.bots) or len(text) > LONGEST_COMMAND:
        return parse_bot(text)
    if not (path := _path_at_start(text)):
        try:
            return parse_bot(text)
        except InputError as error:
            raise InputError(f"{error}, or a path that exists") from None
    found = _AFTER_PATH.match(text, len(path))
    assert found
    revision, rest = found.groups()
    if revision == "":
        raise InputError(f"{text!r} lacks a revision after its @, such as HEAD~1")
    arguments = split_command(rest) if rest else ()
    command = os.path.expanduser(path), revision or "", *arguments
    return BotSpec(text, UNBUILT, command, is_own=True)


def _path_at_start(text: str) -> str | None:
    """The longest that exists, since a path may hold a space or an @."""
    starts = [text[: end.start()] for end in re.finditer(r"[\s@]|$", text[:_LONGEST_PATH])]
    for start in reversed(starts):
        if start and os.path.exists(os.path.expanduser(start)):
            return start
    # At an earlier revision, it may have existed.
    return starts[0] if text.startswith("@", len(starts[0])) else None
