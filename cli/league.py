import os
import sys
from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict, replace

from bomber.cli.flags.arena import DIRECTORY, playing_options
from bomber.cli.flags.common import (
    SEED,
    cap_options,
    clock_options,
    freeze_option,
    json_option,
    limit_options,
    sandbox_option,
)
from bomber.cli.flags.games import game_flags, locate_flag, max_turns_option, suggest_games
from bomber.cli.terminal.league import print_entrant, print_league
from bomber.cli.terminal.output import log, print_json
from bomber.cli.terminal.progress import Progress
from bomber.cli.terminal.run import report_game
from bomber.cli.terminal.tables import print_summary
from bomber.contest.league import adding, store
from bomber.contest.league.run import LeagueRun
from bomber.contest.league.settings import change_settings
from bomber.contest.league.summary import grades, read_summary, version_standings
from bomber.contest.plan import MOST_GAMES, GameRecord, League, Plan
from bomber.contest.run import RunOptions
from bomber.contest.seeds import fitted, new_secret
from bomber.contest.stats.public import public_summary
from bomber.contest.store.database import connected, locked
from bomber.contest.store.export import csv_text, standings_rows
from bomber.contest.store.report import read_report
from bomber.entries.preparation import Instructions
from bomber.errors import GameError, InputError
from bomber.games.choice import choose_game
from bomber.match.admission import check_spec
from bomber.match.clocks import parse_clock_changes
from bomber.match.spec import Clock, Limits
from bomber.replay.redaction import public_names
from bomber.system.disks import portable_path
from bomber.system.programs import split_command
from bomber.text import is_utf8, printable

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
@click.option("--seats", type=click.IntRange(2, 64), metavar="N", help="In a game.  [default: 2]")
@click.option("--seed", type=SEED, metavar="N", help="Of the league.  [default: a secret one]")
@game_flags()
@max_turns_option
@clock_options("--move-ms")
@limit_options(Limits(sandbox=True, freeze=None))
def init(
    directory: Path,
    game: str,
    seats: int | None,
    seed: int | None,
    settings: dict[str, Any],
    max_turns: int | None,
    clock: Clock,
    limits: Limits,
) -> None:
    """Make a league in DIR. GAME and the flags are as for `bomber match`.

    \b
    Example: bomber league init class bomberman --seats 4 --rules modern
    """
    seats = seats or 2
    chosen = choose_game(game, settings, (), seats, locate_flag)
    clock = chosen.configured_clock(settings, clock)
    max_turns = chosen.max_turns if max_turns is None else max_turns
    origin = portable_path(Path.cwd(), directory.resolve()) if chosen.program else "."
    if not is_utf8(game + origin):
        raise InputError(
            "the game and its folder must have UTF-8 names, for the league to hold them"
        )
    plan = Plan(chosen, (), League(seats, origin), seats, seed or 0, clock, limits, max_turns)
    check_spec(plan.sample_spec())
    if seed is None:
        plan = fitted(replace(plan, secret=new_secret()), log)
    with locked(directory), connected(directory) as new:
        if not new.is_empty():
            raise InputError(
                f"{directory}: already holds a league or results; name a new directory"
            )
        store.create(new, plan)
    log(printable(f"made the league {directory}; its first entrant will be the anchor, at 0 Elo"))


@league.command()
@_directory
@click.argument("name")
@click.argument("source", metavar="BOT|FILE|FOLDER|ZIP", type=click.Path())
@click.option("--protocol", metavar="P", help="What it speaks.  [default: found out]")
@click.option("--build", metavar="COMMAND", help="Build it so, in a shell.  [default: found out]")
@click.option("--run", metavar="COMMAND", help="Run it so.  [default: found out]")
@click.option("--clock", metavar="KEY=N,...", help="Its own clock, as in nodes=1000.")
@click.option("--no-check", is_flag=True, help="Let it in without `bomber check`.")
@json_option
def add(
    directory: Path,
    name: str,
    source: str,
    protocol: str | None,
    build: str | None,
    run: str | None,
    clock: str | None,
    no_check: bool,
    as_json: bool,
) -> None:
    """Copy, build and check a bot, and add it as NAME, or as a new version of NAME.

    It exits with 1 if the bot fails. The last good version then stays in.

    \b
    Examples:
      bomber league add class alice alice.zip
      bomber league add class bob bob/ --build 'go build -o bot' --run ./bot
    """
    for text in filter(None, (build, run, source * (not os.path.exists(source)))):
        if not is_utf8(text):
            raise InputError(f"{text!a} is not UTF-8, so the league could not hold it")
    with locate_flag("clock"):
        changes = {} if clock is None else parse_clock_changes(clock)
    if build is not None:
        with locate_flag("build"):
            split_command(build)
    with locate_flag("run"):
        command = None if run is None else split_command(run)
    given = Instructions(protocol and protocol.strip().lower(), build, command, not no_check)
    with store.editing(directory) as opened:
        try:
            added = adding.add(opened, name, source, given, changes)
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
@freeze_option("as the league is set")
@playing_options
def run(
    directory: Path,
    games: int | None,
    watch: Path | None,
    freeze: bool | None,
    options: RunOptions,
    as_json: bool,
) -> None:
    """Play the games that say most about the ratings. Entrants may be added meanwhile.

    \b
    Example: bomber league run class --watch hand-ins
    """
    played = 0
    progress = Progress(lambda: f"games {played:,}{f'/{games:,}' if games else ''}")

    def on_game(game: GameRecord) -> None:
        nonlocal played
        played += 1
        report_game(progress, as_json, lambda each: opened.roster().versions[each].label, game)

    def print_standings() -> None:
        progress.clear()
        (print_json if as_json else print_league)(read_summary(directory))

    try:
        with store.editing(directory) as opened:
            LeagueRun(opened, options, games, watch, freeze, on_game, progress.say).run()
    except KeyboardInterrupt:
        print_standings()
        raise
    finally:
        progress.clear()
    print_standings()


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
    elif directory.is_dir() and not store.is_league(directory):
        _show_tournament(directory, as_csv, as_json)
    elif as_csv:
        summary = read_summary(directory)
        for row in summary.standings:
            if not row.games and not row.held_back:
                log(printable(f"warning: {row.name} has no game yet; `league run` gives it some"))
        click.echo(csv_text(grades(summary)).encode(), nl=False)
    else:
        (print_json if as_json else print_league)(read_summary(directory))


@league.command()
@_directory
@click.argument("name")
def retire(directory: Path, name: str) -> None:
    """Give NAME no more games. Its results stay, and `add` brings it back.

    \b
    Example: bomber league retire class alice
    """
    with store.editing(directory) as opened:
        was_playing = opened.retire(name)
    click.echo(printable(f"{name}: {'retired' if was_playing else 'was not playing'}"))


@league.command("set")
@_directory
@sandbox_option("unchanged")
@freeze_option("unchanged")
@cap_options
@game_flags("engine_ms", "engine_mb", "wide_seeds")
def set_limits(directory: Path, settings: dict[str, Any], **limits: object) -> None:
    """Change the league's limits, also while it runs. The games so far stay as they are.

    Under tighter limits each entrant is tried, and one that cannot play is held back.

    \b
    Example: bomber league set class --memory-mb 4096
    """
    limits, settings = (
        {name: value for name, value in given.items() if value is not None}
        for given in (limits, settings)
    )
    if not limits and not settings:
        raise click.UsageError("name a setting to change, such as --no-sandbox")
    with store.editing(directory) as opened:
        change_settings(opened, limits, settings, locate_flag, log)
        log(printable(f"in {directory}, {_describe(opened.plan.limits)}"))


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
    with store.reading(directory) as opened:
        roster = opened.roster()
        numbers = roster.numbers_of(name)
        rows = version_standings(opened.board(roster), roster)
        versions = [(rows[number], opened.log(number)) for number in numbers]
        if as_json:
            for (row, text), number in zip(versions, numbers, strict=True):
                points = [point._asdict() for point in opened.history(number)]
                print_json(asdict(row) | {"log": text, "history": points})
        else:
            print_entrant(versions)


def _show_tournament(directory: Path, as_csv: bool, as_json: bool) -> None:
    report = read_report(directory)
    if as_csv:
        names = public_names([bot.name for bot in report.plan.entrants])
        rows = standings_rows(public_summary(report.summary, names))
        click.echo(csv_text(rows).encode(), nl=False)
    elif as_json:
        print_json(report.summary)
    else:
        print_summary(report.plan, report.summary)
