"""Commands as users write them: splitting, the BOT syntax, and whether they can start."""

import shlex
from collections.abc import Iterable
from typing import get_args

from bomber.errors import InputError
from bomber.match.spec import BotSpec, Protocol
from bomber.system.programs import check_command, split_command

_PROTOCOLS: dict[str, Protocol] = {name: name for name in get_args(Protocol) if name != "builtin"}


def parse_bot(text: str) -> BotSpec:
    """A built-in's name, or PROTOCOL:COMMAND."""
    prefix, colon, rest = text.strip().partition(":")
    if not colon and prefix.isidentifier():
        return BotSpec(prefix.lower(), "builtin", (prefix.lower(),))
    protocol = _PROTOCOLS.get(prefix.strip().lower())
    if not colon or not protocol:
        forms = ", ".join(f"{name}:COMMAND" for name in _PROTOCOLS)
        raise InputError(f"{text!r} is not a bot: write a built-in's name, or one of {forms}")
    command = split_command(rest)
    return BotSpec(shlex.join(command), protocol, command)


def check_programs(bots: Iterable[BotSpec]) -> None:
    for bot in bots:
        if bot.protocol != "builtin":
            check_command(bot.command, bot.cwd)
