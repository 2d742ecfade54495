import os
import sys
import time
from pathlib import Path

import click
from msgspec.structs import asdict

from bomber.cli.flags.common import DIRECTORY, SEED, json_option, seats_option
from bomber.cli.flags.games import game_flags, suggest_games
from bomber.cli.flags.settings import field_flags, locate_flag, setting_flags
from bomber.cli.site.challenge import challenge
from bomber.cli.site.copy import copy
from bomber.cli.site.enrol import enrol
from bomber.cli.site.extend import extend
from bomber.cli.site.final import final
from bomber.cli.site.renew import renew
from bomber.cli.site.serve import serve_command
from bomber.cli.terminal.output import log, print_json
from bomber.cli.terminal.progress import Progress
from bomber.cli.terminal.run import report_game, show_summary
from bomber.cli.terminal.tables import print_entrant
from bomber.contest.league import adding
from bomber.contest.league.game_copy import copied_files
from bomber.contest.league.making import make_league
from bomber.contest.league.revising import is_revising, revise
from bomber.contest.league.run import run_league
from bomber.contest.league.settings import change_settings
from bomber.contest.league.thinning import REPLAYS_MB
from bomber.contest.options import RunOptions
from bomber.contest.plan import MOST_GAMES, GameRecord, League
from bomber.contest.planning import PLAN_OPTIONS, USUAL_LIMITS, make_plan, named_game
from bomber.contest.seeds import with_secret
from bomber.contest.site.database import has_site, opening_site
from bomber.contest.site.deadlines import parse_time, set_deadline, shown_time
from bomber.contest.site.people import everyone
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import LeagueSummary, rows_of, summarize
from bomber.contest.store.export import standings_csv
from bomber.contest.store.opening import editing_league, reading_league
from bomber.contest.store.report import read_board
from bomber.entries.bot_file import Instructions
from bomber.entries.fetching import RegistryError
from bomber.errors import GameError, InputError
from bomber.match.admission import check_spec
from bomber.match.clocks import parse_clock_changes
from bomber.match.options import Settings, options_of
from bomber.match.spec import Clock, Limits
from bomber.system.programs import split_command
from bomber.text import check_utf8, folded, printable

_MENDING = (
    "warning: the game has failed. Its games are played again once you mend it in {} and run with"
    " --allow-changes, or raise a limit of the game with `league set`"
)

_directory = click.argument("directory", type=DIRECTORY, metavar="DIR")


@click.group()
def league() -> None:
    """Keep a standing league: add a bot at any time, and see where it stands.

    \b
    Example:
      bomber league init class u3t --move-ms 100
      bomber league add class baseline random
      bomber league add class alice alice.zip
      bomber league run class --games 100
      bomber view class
    """


@league.command()
@_directory
@click.argument("game", shell_complete=suggest_games)
@seats_option()
@click.option("--seed", type=SEED, metavar="N", help="Of the league.  [default: a secret one]")
@game_flags()
@setting_flags(PLAN_OPTIONS)
@field_flags(Clock())
@field_flags(Limits(sandbox=True, freeze=None))
def init(
    directory: Path, game: str, seats: int | None, seed: int | None, settings: Settings
) -> None:
    """Make a league in DIR. GAME and the flags are as for `bomber match`.

    \b
    Example: bomber league init class bomberman --seats 4 --rules modern
    """
    check_utf8([game], "the league")
    settings = {"sandbox": True, "seed": seed or 0, **settings}
    found = named_game(game, settings, locate_flag)
    seats = seats or found.usual_seats
    plan = make_plan(found, (), League(seats), seats, settings, locate_flag)
    check_spec(plan.sample_spec())
    make_league(directory, with_secret(plan, log) if seed is None else plan, log)
    log(printable(f"made the league {directory}; its first entrant will be the anchor, at 0"))


@league.command()
@_directory
@click.argument("name")
@click.argument("source", metavar="BOT|FILE|FOLDER|ZIP", type=click.Path())
@click.option("--protocol", metavar="P", help="What it speaks.  [default: found out]")
@click.option("--build", metavar="COMMAND", help="Build it so, in a shell.  [default: found out]")
@click.option("--run", metavar="COMMAND", help="Run it so.  [default: found out]")
@click.option(
    "--forget", is_flag=True, help="Drop the --protocol, --build and --run given earlier."
)
@click.option("--clock", metavar="KEY=N,...", help="Its own clock, as in nodes=1000.")
@click.option("--baseline", is_flag=True, help="It is yours, for all to be measured against.")
@click.option("--no-check", is_flag=True, help="Let it in without `bomber check`.")
@json_option
def add(
    directory: Path,
    name: str,
    source: str,
    protocol: str | None,
    build: str | None,
    run: str | None,
    forget: bool,
    clock: str | None,
    baseline: bool,
    no_check: bool,
    as_json: bool,
) -> None:
    """Copy, build and check a bot, and add it as NAME, or as a new version of NAME.

    It exits with 1 if the bot fails. The last good version then stays in. --protocol, --build,
    --run and --baseline hold for NAME's later versions too.

    \b
    Examples:
      bomber league add class alice alice.zip
      bomber league add class bob bob/ --build 'ghc -O Main.hs' --run ./Main
    """
    check_utf8(filter(None, (build, run, None if os.path.exists(source) else source)), "the league")
    with locate_flag("clock"):
        changes = {} if clock is None else parse_clock_changes(clock)
    if build is not None:
        with locate_flag("build"):
            split_command(build)
    with locate_flag("run"):
        command = None if run is None else split_command(run)
    given = Instructions(protocol and protocol.strip().lower(), build, command, not no_check)
    with editing_league(directory) as opened:
        if baseline:
            _check_not_enrolled(directory, name)
        try:
            added = adding.add(opened, name, source, given, changes, forget, baseline)
        except RegistryError as error:
            raise RegistryError(
                f"{error}\nNothing is held against {printable(name)}; add it again once"
                " the registry can be reached"
            ) from None
        except GameError as error:
            raise GameError(
                f"{error}\n{printable(name)} is left out, since the game failed while checking it;"
                " fix the game, or add the hand-in with --no-check"
            ) from None
        version = added.version
        for line in added.log:
            log(line)
        if as_json:
            keys = "name", "version", "state", "failure"
            print_json({key: getattr(version, key) for key in keys} | {"log": added.log})
        else:
            click.echo(printable(adding.announcement(added, opened)))
    sys.exit(bool(version.failure))


@league.command()
@_directory
@click.option(
    "--games",
    type=click.IntRange(1, MOST_GAMES),
    metavar="N",
    help="Play N more games.  [default: until Ctrl-C]",
)
@click.option("--watch", type=DIRECTORY, metavar="FOLDER", help="Add what is dropped here.")
@field_flags(USUAL_LIMITS, "freeze", default="as the league is set")
@field_flags(RunOptions(), *(name for name in options_of(RunOptions) if name != "out"))
@json_option
def run(
    directory: Path, games: int | None, watch: Path | None, settings: Settings, as_json: bool
) -> None:
    """Play the games that say most about the ratings. Entrants may be added meanwhile.

    \b
    Example: bomber league run class --watch hand-ins
    """
    played, has_failed = 0, False
    progress = Progress(lambda: f"games {played:,}{f'/{games:,}' if games else ''}")

    def on_game(board: Scoreboard, game: GameRecord) -> None:
        nonlocal played, has_failed
        played += 1
        has_failed |= game.is_game_failure
        report_game(progress, as_json, board, game)

    def print_standings() -> None:
        progress.clear()
        board = read_board(directory)
        show_summary(board, summarize(board, with_crosstable=as_json), as_json)

    try:
        run_league(directory, games, watch, settings, on_game, progress.say)
    except KeyboardInterrupt:
        print_standings()
        raise
    finally:
        progress.clear()
    print_standings()
    if has_failed:
        with reading_league(directory) as store:
            log(printable(_MENDING.format(copied_files(store))))


@league.command()
@_directory
@click.argument("name", required=False)
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each entrant, for grades.")
@json_option
def show(directory: Path, name: str | None, as_csv: bool, as_json: bool) -> None:
    """Print the standings, or the versions and build logs of NAME.

    \b
    Example: bomber league show class --csv > grades.csv
    """
    if as_csv and (as_json or name is not None):
        raise click.UsageError("--csv does not go with --json or a NAME")
    if name is not None:
        _show_entrant(directory, name, as_json)
        return
    board = read_board(directory)
    summary = summarize(board, with_crosstable=as_json or not isinstance(board.plan.format, League))
    if not as_csv:
        show_summary(board, summary, as_json)
        return
    for row in summary.standings if isinstance(summary, LeagueSummary) else ():
        if not row.games and not row.held_back:
            log(printable(f"warning: {row.name} has no game yet; `league run` gives it some"))
    click.echo(standings_csv(summary, board.roster.public_labels), nl=False)


@league.command()
@_directory
@click.argument("name")
def retire(directory: Path, name: str) -> None:
    """Give NAME no more games. Its results stay, and `add` brings it back.

    \b
    Example: bomber league retire class alice
    """
    with editing_league(directory) as opened:
        was_playing = opened.retire(name)
    click.echo(printable(f"{name}: {'retired' if was_playing else 'was not playing'}"))


@league.command("set")
@_directory
@click.option("--deadline", metavar="TIME|none", help="For hand-ins, such as 2027-01-31T18:00.")
@click.option("--game", metavar="GAME", shell_complete=suggest_games, help="Play this from now on.")
@click.option("--keep-ratings", is_flag=True, help="Go on with them under the new game or clock.")
@game_flags()
@field_flags(Clock(), default="unchanged")
@field_flags(
    USUAL_LIMITS, "sandbox", "freeze", "memory_mb", "max_tasks", "scratch_mb", default="unchanged"
)
@setting_flags([*PLAN_OPTIONS, REPLAYS_MB])
def set_settings(
    directory: Path, deadline: str | None, game: str | None, keep_ratings: bool, settings: Settings
) -> None:
    """Change the league's deadline, limits, game or clock, also while it runs.

    A change to the game or the clock starts new ratings, and DIR/revisions keeps the old ones.
    After that, or under tighter limits, an entrant that cannot play is held back.

    \b
    Examples:
      bomber league set class --deadline 2027-01-31T18:00 --memory-mb 4096
      bomber league set class --game game/game.py --keep-ratings
    """
    revises = game is not None or is_revising(settings)
    if keep_ratings and not revises:
        raise click.UsageError("--keep-ratings goes with --game, or a flag of the game or clock")
    if not (settings or revises or deadline is not None):
        raise click.UsageError("name a setting to change, such as --no-sandbox")
    with locate_flag("deadline"):
        seconds = None if deadline is None else parse_time(deadline)
    with editing_league(directory) as opened:
        adding.check_not_live(opened)
        if revises:
            revise(opened, game, settings, keep_ratings, locate_flag, log)
        elif settings:
            change_settings(opened, settings, locate_flag, log)
        if settings.keys() - {REPLAYS_MB.name}:
            limits, measure = _describe(opened.plan.limits), opened.plan.ranked_by
            log(printable(f"in {directory}, {limits}; it is ranked by {measure}"))
    if (most := settings.get(REPLAYS_MB.name)) is not None:
        log(f"its run thins replays and logs to {most:,} MiB" if most else "all replays are kept")
    if deadline is not None:
        with opening_site(directory) as site:
            set_deadline(site, seconds)
        has_passed = ", which has passed" if seconds and seconds < time.time() else ""
        shown = "none" if seconds is None else shown_time(seconds)
        click.echo(f"deadline: {shown}{has_passed}")


def _check_not_enrolled(directory: Path, name: str) -> None:
    if has_site(directory):
        with opening_site(directory) as site:
            if any(folded(person.entrant) == folded(name.strip()) for person in everyone(site)):
                raise InputError(f"{name!r} is an enrolled entrant; give the baseline another name")


def _describe(limits: Limits) -> str:
    memory_mb = limits.memory_limit_mb
    memory = f"{memory_mb:,} MiB of memory" if memory_mb else "any memory"
    scratch = f", {limits.scratch_mb:,} MiB of scratch" if limits.sandbox else ""
    return (
        f"bots are {'confined' if limits.sandbox else 'not confined'} and"
        f" {'frozen' if limits.freezes else 'not frozen'}; each may have {memory}{scratch} and"
        f" {limits.task_limit or 'any number of'} tasks"
    )


def _show_entrant(directory: Path, name: str, as_json: bool) -> None:
    with reading_league(directory) as opened:
        board = opened.board()
        numbers, rows = board.roster.numbers_of(name), rows_of(board)
        if not as_json:
            print_entrant(
                board.plan, [rows[number] for number in numbers], [*map(opened.log, numbers)]
            )
        for number in numbers if as_json else ():
            points = [point._asdict() for point in opened.history(number)]
            print_json(asdict(rows[number]) | {"log": opened.log(number), "history": points})


league.add_command(serve_command(run))
league.add_command(enrol)
league.add_command(renew)
league.add_command(extend)
league.add_command(copy)
league.add_command(challenge)
league.add_command(final)
