import sys
import textwrap
from contextlib import nullcontext

import click

from bomber.authoring.check import STARTUP_MS, CheckReport, check_bot
from bomber.cli.flags.common import POSITIVE, json_option, number
from bomber.cli.flags.games import suggest_games, suggest_rules
from bomber.cli.terminal.output import print_json
from bomber.games.choice import GameChoice
from bomber.match.commands import parse_bot
from bomber.text import printable


@click.command()
@click.argument("game", shell_complete=suggest_games)
@click.argument("bot")
@click.option("--rules", metavar="R", help="As for match.", shell_complete=suggest_rules)
@number(
    "--seats", 2, "Seats in the game; an engine's all hold the bot.", kind=click.IntRange(1, 64)
)
@click.option(
    "--move-ms",
    type=POSITIVE,
    metavar="N",
    help="Time for each move.  [default: 1000; 200 for tcp; 50 for u3tp, with 1000 to spare]",
)
@number("--startup-ms", STARTUP_MS, "Time for the bot to start.", kind=POSITIVE)
@click.option("--numbered-turns", is_flag=True, default=None, help="As for dispatch.")
@json_option
def check(
    game: str,
    bot: str,
    rules: str | None,
    seats: int,
    move_ms: int | None,
    startup_ms: int,
    numbered_turns: bool | None,
    as_json: bool,
) -> None:
    """Try BOT in a few short games, and say what it gets wrong and how to fix it.

    GAME is bomberman, u3t or engine:COMMAND. BOT is frames:COMMAND, frames-full:COMMAND,
    tcp:COMMAND, u3tp:COMMAND or codingame:COMMAND. It exits with 0 if the bot passes, else 1.

    \b
    Examples:
      bomber check u3t u3tp:./engine
      bomber check bomberman 'tcp:node main.mjs {host} {port}'
    """
    choice = GameChoice(game=game, rules=rules, numbered_turns=numbered_turns)
    tried = parse_bot(bot)
    setup, _ = choice.resolve([tried], seats, lambda key: nullcontext())
    report = check_bot(setup, tried, seats, move_ms, startup_ms)
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    sys.exit(0 if report.passed else 1)


def _print_report(report: CheckReport) -> None:
    for heading, findings in ("Problem", report.problems), ("Note", report.notes):
        for finding in findings:
            _print_paragraph(f"{heading}: {finding.what}")
            for line in finding.lines:
                click.echo(f"  | {printable(line)}")
            _print_paragraph(f"Fix: {finding.fix}")
            click.echo()
    if not report.passed:
        click.echo("The bot does not pass.")
    elif report.answers:
        slowest = f"the slowest in {report.longest_ms:.0f} ms"
        click.echo(f"The bot passes: it gave {report.answers} answers, {slowest}.")
    else:
        click.echo("The bot passes, though it was never asked for a move.")


def _print_paragraph(text: str) -> None:
    click.echo(textwrap.fill(printable(text), 100, subsequent_indent="  ", break_on_hyphens=False))
