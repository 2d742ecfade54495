from contextlib import chdir
from pathlib import Path

import click

from bomber.cli.flags.common import FILE, SEED, json_option
from bomber.cli.flags.settings import field_flags
from bomber.cli.terminal.output import log
from bomber.cli.terminal.run import play_and_print
from bomber.contest.options import RunOptions
from bomber.contest.planning import USUAL_LIMITS
from bomber.contest.tournament_file import read_tournament
from bomber.match.options import Settings


@click.command()
@click.argument("file", type=FILE, metavar="FILE.toml")
@click.option(
    "--seed", type=SEED, metavar="N", help="In the place of the file's.  [default: secret]"
)
@field_flags(USUAL_LIMITS, "sandbox", default="those of [folders]")
@field_flags(USUAL_LIMITS, "freeze")
@field_flags(RunOptions())
@json_option
def tournament(file: Path, seed: int | None, settings: Settings, as_json: bool) -> None:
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
    plan, options = read_tournament(
        file, settings if seed is None else {**settings, "seed": seed}, log
    )
    with chdir(file.parent):
        play_and_print(plan, options, as_json)
