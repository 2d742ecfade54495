"""Where a contest is played and recorded. None of it changes the results."""

from pathlib import Path
from typing import Annotated

import msgspec

from bomber.errors import InputError
from bomber.match.options import COUNTS, Option, Settings, with_options
from bomber.system.cores import CAN_PIN

_REPLAY_SUFFIXES = {"plain": ".jsonl", "gzip": ".jsonl.gz", "none": None}
_OUT = "Keep results, replays and logs here. The same command resumes."
_WORKERS = "Games at once.  [default and most: a core for each thinking bot]"


class RunOptions(msgspec.Struct, frozen=True):
    out: Annotated[Path | None, Option("out", Path, _OUT, "DIR")] = None
    workers: Annotated[int | None, Option("workers", range(1, 4097), _WORKERS, "N")] = None
    oversubscribe: Annotated[
        bool, Option("oversubscribe", bool, "Let --workers run more thinking bots than cores.")
    ] = False
    pin: Annotated[
        bool | None, Option("pin", bool, "Give each game cores of its own.", has_opposite=True)
    ] = None
    reuse: Annotated[bool, Option("reuse", bool, "Keep programs running from game to game.")] = (
        False
    )
    scheduler: Annotated[
        str | None, Option("scheduler", str, "Play on this Dask cluster.", "ADDRESS")
    ] = None
    replays: Annotated[
        str, Option("replays", tuple(_REPLAY_SUFFIXES), "How each game's replay is kept.")
    ] = "plain"
    allow_changes: Annotated[
        bool, Option("allow_changes", bool, "Go on even if a program's files change.")
    ] = False
    outage_s: Annotated[
        int, Option("outage_s", COUNTS, "How long a game waits for a bot's service.", "N")
    ] = 600

    @property
    def pins(self) -> bool:
        """On a cluster, each worker's own system decides whether it can."""
        can_pin = CAN_PIN or bool(self.scheduler)
        return can_pin and self.pin is not False and not (self.workers and self.oversubscribe)

    @property
    def replay_suffix(self) -> str | None:
        return _REPLAY_SUFFIXES[self.replays] if self.out else None


def run_options(settings: Settings) -> RunOptions:
    options = with_options(RunOptions(), settings)
    for other in "oversubscribe", "scheduler":
        if options.pin and getattr(options, other):
            raise InputError(f"--pin does not work with --{other}")
    if options.pin and not CAN_PIN:
        raise InputError("--pin needs Linux or WSL, which can keep a game to its cores")
    if options.out and options.out.is_file():
        raise InputError(f"{options.out}: not a directory")
    return msgspec.structs.replace(options, out=options.out and options.out.absolute())
