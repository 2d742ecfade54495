from contextlib import chdir
from pathlib import Path

import click

from bomber.cli.flags.arena import run_options
from bomber.cli.flags.common import FILE, SEED, freeze_option, sandbox_option
from bomber.cli.terminal.output import log
from bomber.cli.terminal.run import play_and_print
from bomber.contest.run import RunOptions
from bomber.contest.seeds import fitted
from bomber.contest.store.database import begun_in
from bomber.contest.tournament_file import read_tournament


@click.command()
@click.argument("file", type=FILE, metavar="FILE.toml")
@click.option(
    "--seed", type=SEED, metavar="N", help="In the place of the file's.  [default: secret]"
)
@sandbox_option("those of [folders]")
@freeze_option()
@run_options
def tournament(
    file: Path,
    seed: int | None,
    sandbox: bool | None,
    freeze: bool | None,
    options: RunOptions,
    as_json: bool,
) -> None:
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
    begun = begun_in(options.out) if options.out else None
    plan = read_tournament(file, sandbox, log, freeze, seed, begun)
    with chdir(file.parent):
        if not (begun and begun.plan.secret == plan.secret):
            plan = fitted(plan, log)
        play_and_print(plan, options, as_json)
