from collections.abc import Iterator, Sequence

import click

from bomber.cli.flags.common import SEED, json_option, seats_option
from bomber.cli.flags.games import game_flags, suggest_bots, suggest_games
from bomber.cli.flags.settings import field_flags, locate_flag, setting_flags
from bomber.cli.terminal.output import log
from bomber.cli.terminal.run import play_and_print
from bomber.contest import planning
from bomber.contest.match_plan import match_plan
from bomber.contest.options import RunOptions, run_options
from bomber.contest.plan import MOST_GAMES, Sprt
from bomber.contest.planning import PLAN_OPTIONS, USUAL_LIMITS, USUAL_SETS
from bomber.entries.own.notation import parse_own_bot
from bomber.errors import InputError
from bomber.match.clocks import parse_clock_changes
from bomber.match.options import Settings
from bomber.match.spec import BotSpec, Clock
from bomber.text import check_utf8


@click.command()
@click.argument("game", shell_complete=suggest_games)
@click.argument("bots", nargs=-1, metavar="BOT...", shell_complete=suggest_bots)
@click.option(
    "--games",
    type=click.IntRange(1, MOST_GAMES),
    metavar="N",
    help=f"Games to play.  [default: {USUAL_SETS} sets; with --sprt, until a verdict]",
)
@seats_option("In a game. The last bot fills those left over.  [default: one for each bot]")
@click.option("--sprt", metavar="ELO0,ELO1", help="Stop once the first bot's lead is one or other.")
@click.option(
    "--sprt-model",
    type=click.Choice(["normalized", "logistic"], case_sensitive=False),
    default="normalized",
    show_default=True,
    help="The Elo scale of --sprt.",
)
@click.option("--alpha", default=0.05, show_default=True, help="The risk of a false H1.")
@click.option("--beta", default=0.05, show_default=True, help="The risk of a false H0.")
@click.option(
    "--seed",
    type=SEED,
    default=0,
    metavar="N",
    help="Decides every map and opening.  [default: 0]",
)
@click.option(
    "--game-seed", type=SEED, metavar="N", help="Play one game again, from the seed in its result."
)
@click.option("--name", "names", multiple=True, help="Name the bots, in order; repeat for each.")
@game_flags()
@setting_flags(PLAN_OPTIONS)
@field_flags(Clock())
@click.option(
    "--clock",
    "own_clocks",
    multiple=True,
    metavar="BOT:KEY=N,...",
    help="A bot's own clock, as in 2:nodes=1000 or new:move_ms=50; repeat for each.",
)
@field_flags(USUAL_LIMITS)
@field_flags(RunOptions())
@json_option
def match(
    game: str,
    bots: tuple[str, ...],
    games: int | None,
    seats: int | None,
    sprt: str | None,
    sprt_model: str,
    alpha: float,
    beta: float,
    seed: int,
    game_seed: int | None,
    names: tuple[str, ...],
    own_clocks: tuple[str, ...],
    settings: Settings,
    as_json: bool,
) -> None:
    """Play the BOTs against each other, in sets that share a seed with the seats rotated.

    GAME is bomberman, u3t, FILE.py, openspiel:NAME, engine:COMMAND, or CodinGame's
    referee:COMMAND or runner:COMMAND. BOT is a built-in's name; a source file, folder or zip to
    build, as PATH or as PATH@REVISION from git; or
    u3tp:COMMAND, frames:COMMAND, frames-full:COMMAND, tcp:COMMAND or codingame:COMMAND.

    \b
    Examples:
      bomber match u3t . .@HEAD~1 --sprt 0,5 --move-ms 50
      bomber match bomberman 'frames:python new.py' simple --seats 4
    """
    if len(names) > len(bots):
        raise click.UsageError(f"there are {len(names)} names for {len(bots)} bots")
    test = None if sprt is None else _parse_sprt(sprt, sprt_model, alpha, beta)
    check_utf8((game, *bots, *names), "results")
    options = run_options(settings)
    found = planning.named_game(game, settings, locate_flag)
    entrants = tuple(planning.named([parse_own_bot(text, found) for text in bots], names))
    seats = planning.seats_in_match(found, len(bots), seats)
    with locate_flag("sprt"):
        series = planning.series_of(len(bots), seats, games, test, game_seed)
    with locate_flag("clock"):
        changes = list(_clock_changes(entrants, own_clocks))
    settings = {**settings, "seed": seed}
    with match_plan(found, entrants, series, seats, settings, locate_flag, options, log) as plan:
        if games is None and game_seed is None and not test:
            plan = planning.with_whole_cycles(plan)
        with locate_flag("clock"):
            plan = planning.with_own_clocks(plan, changes)
        planning.check_match(plan)
        play_and_print(plan, options, as_json)


def _parse_sprt(text: str, model: str, alpha: float, beta: float) -> Sprt:
    try:
        elo0, elo1 = map(float, text.split(","))
    except ValueError:
        raise InputError(f"--sprt: {text!r} is not ELO0,ELO1, such as 0,5") from None
    if not (0 < alpha < 0.5 and 0 < beta < 0.5):
        raise InputError("--alpha and --beta must be above 0 and below 0.5")
    return Sprt(elo0, elo1, model, alpha, beta)


def _clock_changes(
    bots: Sequence[BotSpec], texts: Sequence[str]
) -> Iterator[tuple[int, dict[str, int]]]:
    places = {bot.name: index for index, bot in enumerate(bots)}
    places |= {str(index + 1): index for index in range(len(bots))}
    for text in texts:
        who, _, changes = text.rpartition(":")
        if (index := places.get(who.strip())) is None:
            raise InputError(
                f"{text!r} must start with a bot's name or its number from 1 to {len(bots)},"
                " as in 2:nodes=1000"
            )
        yield index, parse_clock_changes(changes)
