from functools import partial
from pathlib import Path

import click

from bomber.cli.flags.common import DIRECTORY, json_option
from bomber.cli.flags.settings import field_flags
from bomber.cli.terminal.output import log
from bomber.cli.terminal.run import play_and_print
from bomber.contest.league.core_turns import InTurns
from bomber.contest.league.final import GRADES, USUAL_SETS, at_final, write_grades
from bomber.contest.options import RunOptions, run_options
from bomber.contest.planning import USUAL_LIMITS
from bomber.contest.schedules.fixtures import planned_games
from bomber.match.options import Settings, options_of
from bomber.text import printable


@click.command()
@click.argument("directory", type=DIRECTORY, metavar="DIR")
@click.option(
    "--out",
    type=DIRECTORY,
    required=True,
    metavar="OUT",
    help=f"Keep {GRADES}, results and replays here. The same command resumes.",
)
@click.option(
    "--games",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help=f"Of each entrant against each baseline.  [default: {USUAL_SETS} for each seat]",
)
@click.option("--skip-waiting", is_flag=True, help="Go on without uploads that cannot be built.")
@field_flags(USUAL_LIMITS, "freeze", default="as the league is set")
@field_flags(RunOptions(), *(name for name in options_of(RunOptions) if name != "out"))
@json_option
def final(
    directory: Path,
    out: Path,
    games: int | None,
    skip_waiting: bool,
    settings: Settings,
    as_json: bool,
) -> None:
    """Play each entrant's last good version from before its deadline, and write the grades.

    The seeds are new and secret. Each entrant plays every baseline, and about three times as many
    games against other entrants as against one baseline.

    \b
    Example: bomber league final class --out final
    """
    options, grades = run_options({**settings, "out": out}), out.absolute() / GRADES
    schedule = None if options.scheduler else partial(InTurns, directory.absolute())
    with at_final(directory, games, skip_waiting, settings, options, log) as (plan, finalists):
        log(f"the final has {len(plan.entrants):,} bots and {planned_games(plan):,} games")
        write_grades(grades, finalists, play_and_print(plan, options, as_json, schedule=schedule))
    log(printable(f"the grades are in {out / GRADES}"))
