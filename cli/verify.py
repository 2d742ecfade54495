from pathlib import Path

import click

from bomber.cli.flags.common import FILE, json_option
from bomber.cli.terminal.output import describe, print_json
from bomber.replay.playback import Playback


@click.command()
@click.argument("replay", type=FILE)
@json_option
def verify(replay: Path, as_json: bool) -> None:
    """Play REPLAY again, and name the first turn that differs.

    Exits with 1 if one does. A replay that was cut off is checked up to the cut.

    \b
    Example:
      bomber verify game.jsonl.gz
    """
    playback = Playback(replay)
    for _ in playback:  # each record is checked as it is read
        pass
    result = playback.result
    if as_json:
        print_json({"turns": playback.turns, "complete": result is not None, "result": result})
        return
    ending = describe(result) if result else f"the replay is cut off after turn {playback.turns}"
    click.echo(f"ok: {playback.replayer.checked}; {ending}")
