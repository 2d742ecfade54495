"""The flags of `match`, `tournament` and `league run` that say where to play and what to keep."""

from pathlib import Path
from typing import Any

import click

from bomber.cli.flags.common import Command, grouped, json_option
from bomber.contest.run import RunOptions, check_options

_REPLAY_SUFFIXES = {"plain": ".jsonl", "gzip": ".jsonl.gz", "none": None}
DIRECTORY = click.Path(file_okay=False, path_type=Path)

_OUT = click.option(
    "--out",
    type=DIRECTORY,
    metavar="DIR",
    help="Keep results, replays and logs here. The same command resumes.",
)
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
    click.option(
        "--pin/--no-pin",
        default=None,
        help="Give each game cores of its own.  [default: where that can be done]",
    ),
    click.option("--reuse", is_flag=True, help="Keep programs running from game to game."),
    click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster."),
    click.option(
        "--replays",
        type=click.Choice(list(_REPLAY_SUFFIXES), case_sensitive=False),
        default="plain",
        show_default=True,
        help="How each game's replay is kept.",
    ),
    click.option("--allow-changes", is_flag=True, help="Go on even if a program's files change."),
    json_option,
)


def run_options(command: Command) -> Command:
    """As `playing_options`, with --out."""
    return _OUT(playing_options(command))


def playing_options(command: Command) -> Command:
    """Passes `options` and `as_json`."""

    def gather(values: dict[str, Any]) -> None:
        out = values.pop("out", None)
        for other in "oversubscribe", "scheduler":
            if values["pin"] and values[other]:
                raise click.UsageError(f"--pin does not work with --{other}")
        values["options"] = RunOptions(
            workers=values.pop("workers"),
            oversubscribe=values.pop("oversubscribe"),
            pin=values.pop("pin"),
            scheduler=values.pop("scheduler"),
            allow_changes=values.pop("allow_changes"),
            reuse=values.pop("reuse"),
            out=out and out.absolute(),
            replay_suffix=_REPLAY_SUFFIXES[values.pop("replays")],
        )
        check_options(values["options"])

    return grouped(_OPTIONS, gather)(command)
