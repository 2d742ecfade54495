from contextlib import chdir
from pathlib import Path

import click

from bomber.arena.run import RunOptions
from bomber.arena.store.database import stored_names
from bomber.arena.tournament_file import read_tournament
from bomber.cli.flags.arena import run_options
from bomber.cli.flags.common import FILE
from bomber.cli.terminal.output import log
from bomber.cli.terminal.run import play_and_print


@click.command()
@click.argument("file", type=FILE, metavar="FILE.toml")
@click.option("--sandbox", is_flag=True, help="Confine each bot with bubblewrap.")
@click.option("--freeze", is_flag=True, help="Stop each bot outside its own turns.")
@run_options
def tournament(file: Path, sandbox: bool, freeze: bool, options: RunOptions, as_json: bool) -> None:
    """Play the round robin, gauntlet, Swiss or knockout that FILE.toml describes.

    \b
    Example: bomber tournament league.toml --out results
    where league.toml holds:
        game = "bomberman"
        format = "round-robin"
        [[entrants]]
        bot = "simple"
        [folders]
        path = "students"
        bot = "frames-full:python bot.py"
    """
    known = stored_names(options.out) if options.out else None
    plan = read_tournament(file, sandbox, log, freeze, known)
    with chdir(file.parent):
        play_and_print(plan, options, as_json)
