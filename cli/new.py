import os
from pathlib import Path

import click

from bomber import __version__
from bomber.cli.flags.common import FILE
from bomber.cli.terminal.output import log
from bomber.entries.starters import LANGUAGES, make_starter, write_starter
from bomber.games.registry import game_kinds, game_part
from bomber.system.installation import IS_EXECUTABLE
from bomber.system.programs import find_program, shell_line

_STARTERS = {each.name: each for kind in game_kinds() if (each := game_part(kind, "starters"))}
_WIRES = list(dict.fromkeys(wire for each in _STARTERS.values() for wire in each.wires))


@click.command()
@click.argument("game", metavar="GAME", type=click.Choice(list(_STARTERS), case_sensitive=False))
@click.argument("directory", metavar="DIR", type=FILE)
@click.option(
    "--language",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default="python",
    show_default=True,
)
@click.option(
    "--protocol",
    type=click.Choice(_WIRES, case_sensitive=False),
    help="[default: frames for bomberman, u3tp for u3t]",
)
def new(game: str, directory: Path, language: str, protocol: str | None) -> None:
    """Write a small working bot into DIR, and print the commands that play it.

    GAME is bomberman or u3t. `game` writes a game of your own as a Python class, and `engine` one
    as a program; each comes with a bot. No file is ever overwritten.

    \b
    Examples:
      bomber new bomberman --language rust mybot
      bomber new bomberman --language java --protocol tcp myclient
      bomber new game mygame
    """
    starter = make_starter(_STARTERS[game], language, protocol)
    write_starter(starter, directory)
    edited, *others = starter.files
    log(f"Wrote {edited} (the one to edit), {', '.join(others)} and README.md.")
    if IS_EXECUTABLE and starter.imports_bomber:
        log(
            "This bot runs on your own python3 and imports bomber, which the executable cannot lend"
            f" it. Install the wheel of bomber {__version__} for that Python first:\n"
            f"  python3 -m pip install bomber-{__version__}-*.whl\n"
            "The starters in other languages need nothing of the kind."
        )
    log("Next:" if find_program(starter.tool, None) else f"Install {starter.tool}, then:")
    place = os.path.join(".", directory) if str(directory).startswith("-") else str(directory)
    for command in ("cd", place), *starter.commands:
        click.echo(shell_line(command))
