"""What `match` and `tournament` share: the options that say where to play, and the run itself."""

from pathlib import Path
from typing import Any

import click

from bomber.arena.export import export
from bomber.arena.plan import Game, Plan
from bomber.arena.runner import Venue, run
from bomber.arena.scoreboard import Scoreboard
from bomber.arena.summary import summarize
from bomber.cli.arena_progress import Progress
from bomber.cli.options import Command, grouped, json_option
from bomber.cli.output import print_json

_REPLAY_SUFFIXES = {"plain": ".jsonl", "gzip": ".jsonl.gz", "none": None}
_OPTIONS = (
    click.option(
        "--workers",
        type=click.IntRange(1, 4096),
        metavar="N",
        help="Games at once.  [default and most: a core for each thinking bot]",
    ),
    click.option(
        "--oversubscribe", is_flag=True, help="Let --workers run more thinking bots than cores."
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster."),
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Keep results, replays and logs here. The same command resumes.",
    ),
    click.option(
        "--replays",
        type=click.Choice(list(_REPLAY_SUFFIXES), case_sensitive=False),
        default="plain",
        show_default=True,
        help="How --out keeps each game's replay.",
    ),
    json_option,
)


def run_options(command: Command) -> Command:
    """Passes `venue` and `as_json`."""

    def gather(values: dict[str, Any]) -> None:
        out = values.pop("out")
        values["venue"] = Venue(
            workers=values.pop("workers"),
            oversubscribe=values.pop("oversubscribe"),
            scheduler=values.pop("scheduler"),
            out=out and out.absolute(),
            replay_suffix=_REPLAY_SUFFIXES[values.pop("replays")],
        )

    return grouped(_OPTIONS, gather)(command)


def play_and_print(plan: Plan, venue: Venue, as_json: bool) -> None:
    board = Scoreboard(plan)
    progress = Progress(board)

    def on_game(game: Game) -> None:
        if game.error:
            progress.say(f"game {game.fixture.number} is scored for nobody: {game.error}")
        if as_json and game.result and not game.error:
            progress.clear()
            print_json(game.result)
        progress.update()

    try:
        run(board, venue, on_game, progress.say)
    except KeyboardInterrupt:
        progress.say("interrupted" + (": the same command resumes" if venue.out else ""))
        _print_summary(board, as_json, None)
        raise
    finally:
        progress.clear()
    _print_summary(board, as_json, venue.out)


def _print_summary(board: Scoreboard, as_json: bool, out: Path | None) -> None:
    summary = summarize(board)
    if as_json:
        print_json(summary)
    else:
        from bomber.cli.arena_tables import print_summary

        print_summary(board.plan, summary)
    if out:
        export(summary, out)
