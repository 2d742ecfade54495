from collections.abc import Iterator
from functools import partial

import click
from click.core import ParameterSource
from msgspec.structs import replace

from bomber.cli.flags.common import SEED, json_option, seats_option
from bomber.cli.flags.games import game_flags, suggest_games
from bomber.cli.flags.settings import field_flags, locate_flag, setting_flags
from bomber.cli.terminal.output import log, print_json
from bomber.cli.terminal.parameters import print_parameters
from bomber.cli.terminal.run import play_and_print
from bomber.contest import planning
from bomber.contest.match_plan import match_plan
from bomber.contest.options import RunOptions, run_options
from bomber.contest.parameters import check_placeholders, parse_parameters
from bomber.contest.plan import MOST_GAMES, Tuning, filled, with_values
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.spsa import first_values, shown
from bomber.contest.stats.summary import Summary, doubts
from bomber.contest.store.parameter_files import write_parameters
from bomber.entries.own.notation import parse_own_bot
from bomber.errors import GameError, InputError
from bomber.match.options import Settings
from bomber.match.spec import MOST_SEED, Clock
from bomber.system.programs import shell_line
from bomber.text import check_utf8, printable

USUAL_GAMES = 20_000

_NOT_FOR_MATCH = "texts", "whole", "games", "seats", "seed", "out", "as_json", "allow_changes"


@click.command()
@click.argument("game", shell_complete=suggest_games)
@click.argument("bot")
@click.option(
    "--param",
    "texts",
    multiple=True,
    required=True,
    metavar="NAME=LOW:HIGH[:START]",
    help="A number to tune; repeat for each. START is the middle, unless given.",
)
@click.option(
    "--whole", multiple=True, metavar="NAME,...", help="Parameters that must be integers."
)
@click.option(
    "--games",
    type=click.IntRange(2, MOST_GAMES),
    default=USUAL_GAMES,
    metavar="N",
    help=f"Games to play.  [default: {USUAL_GAMES}]",
)
@seats_option()
@click.option(
    "--seed", type=SEED, default=0, metavar="N", help="Decides every game and step.  [default: 0]"
)
@game_flags()
@setting_flags(planning.PLAN_OPTIONS)
@field_flags(Clock())
@field_flags(planning.USUAL_LIMITS)
@field_flags(RunOptions())
@json_option
def tune(
    game: str,
    bot: str,
    texts: tuple[str, ...],
    whole: tuple[str, ...],
    games: int,
    seats: int | None,
    seed: int,
    settings: Settings,
    as_json: bool,
) -> None:
    """Tune the numbers in BOT's command, by playing it against itself (SPSA).

    GAME and BOT are as for `bomber match`. BOT holds {NAME} where each value goes.

    \b
    Example:
      bomber tune u3t 'bot.py {greed} {n}' --param greed=0:5 --param n=1:6 --whole n
    """
    check_utf8((game, bot), "results")
    options, parameters = run_options(settings), parse_parameters(texts, whole)
    if options.reuse:
        raise InputError("--reuse: each set of games starts the bot with other values")
    found = planning.named_game(game, settings, locate_flag)
    check_placeholders(parsed := parse_own_bot(bot, found), parameters)
    copies = [replace(parsed, name=name) for name in ("first copy", "second copy")]
    seats, settings = seats or found.usual_seats, {**settings, "seed": seed}
    tuning = Tuning(games, parameters=parameters)
    with match_plan(found, copies, tuning, seats, settings, locate_flag, options, log) as plan:
        started = tuple(with_values(each, first_values(tuning)) for each in plan.entrants)
        planning.check_match(replace(plan, entrants=started))
        try:
            play_and_print(plan, options, as_json, partial(_show, game, bot, options))
        except GameError as error:
            advice = "\nIf the bot reads a parameter as an integer, give --whole NAME."
            raise GameError(f"{error}{'' if whole else advice}") from None


def _show(
    game: str, bot: str, options: RunOptions, board: Scoreboard, summary: Summary, as_json: bool
) -> None:
    tuning, spsa = board.plan.format, board.spsa
    assert isinstance(tuning, Tuning)
    assert spsa
    history, tuned = spsa.history, spsa.latest.tuned
    if options.out:
        write_parameters(options.out, tuning.parameters, history)
    values = {each.name: shown(each, tuned[each.name]) for each in tuning.parameters}
    new, old = filled(bot, values), filled(bot, first_values(tuning))
    # The games that chose the values would flatter them.
    test = "--sprt", "0,5", "--seed", str((board.plan.seed + 1) % MOST_SEED)
    seats = () if board.plan.seats == 2 else ("--seats", str(board.plan.seats))
    command = shell_line(["bomber", "match", game, new, old, *seats, *test, *_given_flags()])
    faults = sum(sum(row.faults.values()) for row in summary.standings)
    if faults:
        first = next(row.first_fault for row in summary.standings if row.first_fault)
        log(printable(f"warning: the bot was put out {faults:,} times, first in {first}"))
    for doubt in doubts(board):
        log(f"warning: {doubt}")
    if as_json:
        counts = {"games": summary.games, "failed": summary.failed, "faults": faults}
        ending = {"finished": summary.finished, "parameters": tuned, "bot": new, "command": command}
        print_json(counts | ending)
    else:
        print_parameters(tuning.parameters, history)
        click.echo(f"To confirm that these values are better:\n{printable(command)}")


def _given_flags() -> Iterator[str]:
    """Those of this command that a match takes too."""
    context = click.get_current_context()
    for flag in context.command.params:
        is_given = context.get_parameter_source(flag.name or "") == ParameterSource.COMMANDLINE
        if is_given and isinstance(flag, click.Option) and flag.name not in _NOT_FOR_MATCH:
            value = context.params[flag.name or ""]
            if flag.is_flag:
                yield (flag.opts if value else flag.secondary_opts)[0]
                continue
            if isinstance(value, dict):
                value = [f"{name}={text}" for name, text in value.items()]
            for each in value if flag.multiple else [value]:
                yield from (flag.opts[0], str(each))
