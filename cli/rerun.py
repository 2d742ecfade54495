import sys
from pathlib import Path

import click

from bomber.cli.flags.common import FILE, POSITIVE, json_option
from bomber.cli.terminal.output import log, print_json
from bomber.errors import InputError
from bomber.games.choice import parse_bot
from bomber.replay.rerun import Comparison, Rerun
from bomber.text import printable


@click.command()
@click.argument("replay", type=FILE)
@click.argument("bot", required=False)
@click.option("--seat", type=POSITIVE, required=True, metavar="N", help="The seat, from 1.")
@click.option("--protocol", metavar="P", help="Print it in this protocol.  [default: the seat's]")
@click.option("--no-deadlines", is_flag=True, help="Wait for BOT while a debugger holds it.")
@json_option
def rerun(
    replay: Path,
    bot: str | None,
    seat: int,
    protocol: str | None,
    no_deadlines: bool,
    as_json: bool,
) -> None:
    """Print, byte for byte, what a seat's program was sent in REPLAY.

    With a BOT, feed it the same game, and name the first turn on which its answer differs. It exits
    with 1 if one does.

    \b
    Examples:
      bomber rerun lost.jsonl --seat 2
      bomber rerun lost.jsonl --seat 2 'u3tp:python bot.py'
    """
    if (protocol and bot) or ((no_deadlines or as_json) and not bot):
        raise click.UsageError("--protocol is for printing; --no-deadlines and --json need a BOT")
    game = Rerun(replay, seat - 1)
    if bot is None:
        game.transcribe(_wire(game, seat, protocol), sys.stdout.buffer.write)
        sys.stdout.buffer.flush()
    else:
        log(printable(f"seat {seat} was played by {game.header.players[seat - 1]}"))
        comparison = game.compare(parse_bot(bot), not no_deadlines, log)
        _print_comparison(comparison, as_json)
        sys.exit(1 if comparison.first else 0)


def _wire(game: Rerun, seat: int, protocol: str | None) -> str:
    wires = list(game.header.game.wires)
    wire = protocol.strip().lower() if protocol else game.wire
    if wire is None and len(wires) == 1:
        return wires[0]
    if wire in wires:
        return wire
    if protocol:
        raise InputError(f"--protocol: {game.header.game.label} takes {', '.join(wires)}")
    why = "held no program" if wire else "has no recorded protocol"
    players = printable(", ".join(game.header.players))
    raise InputError(
        f"seat {seat} {why}; choose one with --protocol: {', '.join(wires)}."
        f" The seats, in order, held: {players}"
    )


def _print_comparison(comparison: Comparison, as_json: bool) -> None:
    turns, differences, first = comparison
    if as_json:
        print_json({"turns": turns, "differences": differences, "first": first and first._asdict()})
    elif first:
        was, now = (
            "no answer" if action is None else f"{action.strip()[:200]!r}" for action in first[1:]
        )
        click.echo(f"turn {first.turn} differs: the replay has {was}, and the bot gave {now}")
        click.echo(f"{differences} of its {turns} turns differ")
    else:
        click.echo(f"all {turns} answers are as in the replay")
