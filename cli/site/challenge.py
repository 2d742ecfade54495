from functools import partial
from pathlib import Path

import click

from bomber.cli.flags.common import DIRECTORY, json_option
from bomber.cli.flags.settings import field_flags
from bomber.cli.terminal.progress import Progress, progress_of
from bomber.cli.terminal.run import report_game, show_summary
from bomber.contest.league.challenge import at_challenge, play_challenge
from bomber.contest.options import RunOptions, run_options
from bomber.contest.plan import MOST_GAMES
from bomber.contest.planning import USUAL_SETS
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import summarize
from bomber.contest.store.opening import editing_league
from bomber.errors import GameError
from bomber.match.options import Settings


@click.command()
@click.argument("directory", type=DIRECTORY, metavar="DIR")
@click.argument("names", nargs=-1, metavar="NAME NAME...")
@click.option(
    "--games",
    type=click.IntRange(1, MOST_GAMES),
    metavar="N",
    help=f"Games to play.  [default: {USUAL_SETS} for each seat]",
)
@field_flags(RunOptions(), "workers")
@json_option
def challenge(
    directory: Path, names: tuple[str, ...], games: int | None, settings: Settings, as_json: bool
) -> None:
    """Play an unrated match among the NAMEs' current versions, one NAME for each seat.

    If the league is running, the two take turns with the cores, so no rated game is slowed.

    \b
    Example: bomber league challenge class alice baseline --games 20
    """
    options = run_options(settings)
    with editing_league(directory) as league, at_challenge(league, names, games) as plan:
        board = Scoreboard(plan)
        progress = Progress(partial(progress_of, board, plan.format.games))
        on_game = partial(report_game, progress, as_json)
        try:
            play_challenge(league, board, options, on_game, progress.say)
        except KeyboardInterrupt:
            progress.say("interrupted")
            show_summary(board, summarize(board), as_json)
            raise
        finally:
            progress.clear()
        show_summary(board, summarize(board), as_json)
    if board.game_failures:
        raise GameError(f"the game failed in {board.game_failures:,} of the games")
