import sys
from typing import Any

import click

from bomber.cli.flags.common import POSITIVE, json_option, number
from bomber.cli.flags.games import game_flags, suggest_games
from bomber.cli.flags.settings import locate_flag
from bomber.cli.terminal.output import log, print_json
from bomber.entries.checking.check import STARTUP_MS, check_bot
from bomber.entries.checking.report import report_lines
from bomber.games.choice import parse_bot, with_settings
from bomber.games.registry import find_game
from bomber.match.spec import Limits


@click.command()
@click.argument("game", shell_complete=suggest_games)
@click.argument("bot")
@game_flags("rules", "option", "action_label", "numbered_turns", "engine_ms", "engine_mb")
@click.option(
    "--seats",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Seats in the game.  [default: 2, or the nearest that the game takes]",
)
@click.option(
    "--move-ms",
    type=POSITIVE,
    metavar="N",
    help="Time for each move.  [default: 1000; 200 for tcp; 50 for u3tp, with 1000 to spare]",
)
@number("--startup-ms", STARTUP_MS, "Time for the bot to start.", kind=POSITIVE)
@click.option("--sandbox", is_flag=True, help="Confine the bot, as a contest confines a hand-in.")
@click.option("--reuse", is_flag=True, help="Fail a bot that carries state from game to game.")
@json_option
def check(
    game: str,
    bot: str,
    settings: dict[str, Any],
    seats: int | None,
    move_ms: int | None,
    startup_ms: int,
    sandbox: bool,
    reuse: bool,
    as_json: bool,
) -> None:
    """Try BOT in a few short games, and say what it gets wrong and how to fix it.

    GAME is as for `bomber match`. BOT is frames:COMMAND,
    frames-full:COMMAND, tcp:COMMAND, u3tp:COMMAND or codingame:COMMAND. It exits with 0
    if the bot passes, else 1.

    \b
    Examples:
      bomber check u3t u3tp:./engine
      bomber check bomberman 'tcp:node main.mjs {host} {port}'
    """
    tried, found = parse_bot(bot), find_game(game, settings)
    seats = seats or found.usual_seats
    chosen = with_settings(found, settings, [tried], seats, locate_flag)
    limits = Limits(sandbox=sandbox)
    report = check_bot(
        chosen, tried, seats, move_ms, startup_ms, limits, "problem" if reuse else "note"
    )
    for note in chosen.dialect.notes() if chosen.dialect else ():
        log(note)
    if as_json:
        print_json(report)
    else:
        click.echo("\n".join(report_lines(report)))
    sys.exit(0 if report.passed else 1)
