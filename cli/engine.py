import os
import secrets
from collections.abc import Sequence
from contextlib import suppress

import click

from bomber.cli.bomberman.engine import bomberman
from bomber.cli.flags.common import SEED
from bomber.cli.u3t.engine import u3t
from bomber.errors import InputError
from bomber.match.stdio_engine import Dispatcher, Hosted, Setup
from bomber.system.installation import own_engine_words


@click.group(commands=[bomberman, u3t])
def engine() -> None:
    """Be the game engine on the first line of a dispatch config.

    \b
    Example, in a config:
      bomber engine bomberman --rules modern --format full
    """


@engine.result_callback()
def _referee(set_up: Setup) -> None:
    dispatcher = Dispatcher()
    dispatcher.referee(set_up(dispatcher.read_seats(), _given_seed))


def _given_seed() -> int:
    given = os.environ.get("BOMBER_SEED")
    try:
        return int(SEED.convert(given, None, None)) if given else secrets.randbits(32)
    except click.BadParameter as error:
        raise InputError(f"BOMBER_SEED: {error.message}") from None


def game_of_own_engine(command: Sequence[str], seats: int, seed: int) -> Hosted | None:
    """What `command` will play, if it is one of our engines and its flags are right."""
    name, *flags = own_engine_words(command) or [""]
    with suppress(click.ClickException, InputError):
        if subcommand := engine.commands.get(name):
            with subcommand.make_context(name, flags, help_option_names=[]) as context:
                set_up: Setup = subcommand.invoke(context)
            return set_up(seats, lambda: seed)
    return None
