"""What `match` and `tournament` share: the options that say where to play, and the run itself."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import click
from msgspec.structs import replace

from bomber.arena.export import export
from bomber.arena.local import cores_per_game, usable_cores
from bomber.arena.plan import Game, Plan
from bomber.arena.runner import Venue, run
from bomber.arena.scoreboard import Scoreboard
from bomber.arena.summary import summarize
from bomber.cli.arena_progress import Progress
from bomber.cli.options import FILE, json_option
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
        type=FILE,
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


class RunOptions(NamedTuple):
    venue: Venue
    oversubscribe: bool
    as_json: bool


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes `options: RunOptions` to the command."""

    @functools.wraps(command)
    def gathered(
        workers: int | None,
        oversubscribe: bool,
        scheduler: str | None,
        out: Path | None,
        replays: str,
        as_json: bool,
        **others: Any,
    ) -> None:
        venue = Venue(workers, scheduler, out and out.absolute(), _REPLAY_SUFFIXES[replays])
        command(options=RunOptions(venue, oversubscribe, as_json), **others)

    return functools.reduce(lambda inner, option: option(inner), reversed(_OPTIONS), gathered)


def play_and_print(plan: Plan, options: RunOptions) -> None:
    board = Scoreboard(plan)
    progress = Progress(board)
    venue = _fitted_to_cores(plan, options, progress.say)

    def on_game(game: Game) -> None:
        if game.error:
            progress.say(f"game {game.fixture.number} is scored for nobody: {game.error}")
        if options.as_json and game.result and not game.error:
            progress.clear()
            print_json(game.result)
        progress.update()

    try:
        run(board, venue, on_game, progress.say)
    except KeyboardInterrupt:
        progress.say("interrupted" + (": the same command resumes" if venue.out else ""))
        _print_summary(board, options.as_json, None)
        raise
    finally:
        progress.clear()
    _print_summary(board, options.as_json, venue.out)


def _fitted_to_cores(plan: Plan, options: RunOptions, say: Callable[[str], None]) -> Venue:
    venue = options.venue
    if venue.scheduler or (venue.workers and options.oversubscribe):
        return venue
    cores, needed = usable_cores(), cores_per_game(plan)
    most = max(1, cores // needed)
    if needed > cores:
        say(f"{needed} bots think at once in a game, so they must share {cores} cores")
    if venue.workers and venue.workers > most:
        say(
            f"playing {most} at once, not {venue.workers}: with {cores} cores, more would "
            "cost the bots thinking time (--oversubscribe allows it)"
        )
    return replace(venue, workers=min(venue.workers or most, most))


def _print_summary(board: Scoreboard, as_json: bool, out: Path | None) -> None:
    summary = summarize(board)
    if as_json:
        print_json(summary)
    else:
        from bomber.cli.arena_tables import print_summary

        print_summary(board.plan, summary)
    if out:
        export(summary, out)
