"""Makes the files in an entry's folder into a bot: recognised, built and checked."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bomber.entries.assembly import Assembly
from bomber.entries.bot_file import Instructions, bot_file_in, read_bot_file
from bomber.entries.checking.check import CheckReport, check_bot
from bomber.entries.checking.checks import Checks, checks_of
from bomber.entries.checking.lateness import why_too_slow
from bomber.entries.checking.report import report_lines
from bomber.entries.recipe import Command, EntryError, as_typed, runnable_bot
from bomber.entries.recognition import Contents
from bomber.errors import GameError, InputError
from bomber.match.admission import check_seats
from bomber.match.blame import is_shortage
from bomber.match.result import GAME_RAISED
from bomber.match.spec import BotSpec, Clock, MatchSpec, stand_in
from bomber.system.programs import join_command, split_command
from bomber.text import printable

_HARMLESS = "no_flush"  # bomber itself runs Python unbuffered


class Prepared(msgspec.Struct, frozen=True):
    protocol: str
    command: tuple[str, ...]  # to run in the folder; see `runnable_bot`
    log: list[str]
    failure: str | None = None  # in a few words


class _Bots(NamedTuple):
    """One entry, on each wire that it may speak."""

    likely: list[BotSpec]
    others: list[BotSpec]
    other_mains: list[str]  # files that could have been the bot


def prepare(
    folder: Path,
    downloads: Path,
    spec: MatchSpec,
    given: Instructions,
    log: list[str],
    on_game_failure: Callable[[GameError], None] | None = None,
    arguments: Command = (),
) -> Prepared:
    """Build and check the bot in `folder`, for games such as `spec`. `log` grows meanwhile.

    If the game fails in the check, the entry is not at fault. With `on_game_failure` it then goes
    unchecked; without, the GameError is raised. RegistryError says that it must wait.
    `arguments` follow its command in the check.
    """
    folder, checks, failure = folder.absolute(), checks_of(spec.game), None
    try:
        bots = _build(folder, downloads, spec, checks, given, arguments, log)
        bot = _checked(bots, spec, log, on_game_failure) if given.check else bots.likely[0]
        wire, command = bot.protocol, bot.command[: len(bot.command) - len(arguments)]
        log.append(f"Plays as {wire}:{join_command(as_typed(command))}")
    except EntryError as error:
        wire, command, failure = "", (), str(error)
        log.append(f"Failed: {failure}")

    def shown(text: str) -> str:
        """The log goes to the entrant, who has no use for the host's paths."""
        text = printable(text).replace(f"{folder}{os.sep}", "").replace(str(folder), ".")
        return text.replace(str(downloads.absolute()), downloads.name)

    return Prepared(wire, command, list(map(shown, log)), failure and shown(failure))


def check_wire(spec: MatchSpec, wire: str) -> None:
    """InputError says why a bot on this wire cannot play such a game."""
    check_suited(spec, stand_in(wire))


def check_suited(spec: MatchSpec, bot: BotSpec) -> None:
    """InputError says why the game takes no such bot, as far as that shows without running it."""
    spec = replace(spec, bots=(bot,) * len(spec.bots))
    check_seats(spec)
    spec.game.check_conditions(spec)
    spec.game.check_late_bot(spec.bots[0])


def _build(
    folder: Path,
    downloads: Path,
    spec: MatchSpec,
    checks: Checks,
    given: Instructions,
    arguments: Command,
    log: list[str],
) -> _Bots:
    try:
        contents = Contents(folder)
        assembly = Assembly(contents, downloads, spec.limits.sandbox, log)
        if given.build:  # it is the host's, so the build may read that tool
            assembly.builder.tools.append(split_command(given.build)[0])
        if not given.run and (path := bot_file_in(folder)):
            log.append(f"Following {path.name}")
            own = read_bot_file(path, list(spec.game.wires))
            protocol, build = given.protocol or own.protocol, given.build or own.build
            given = Instructions(protocol, build, own.run, given.check)
        run = assembly.build(given, list(checks.signs.values()))
    except InputError as error:
        raise EntryError(str(error)) from None
    except (LookupError, ValueError, RecursionError) as error:  # It must stop no other entrant.
        raise EntryError(f"bomber could not make sense of its files: {error!r:.200}") from None
    except OSError as error:
        if is_shortage(error):
            raise
        raise EntryError(f"its files could not be named or read: {error.strerror}") from None

    def on(wire: str) -> BotSpec:
        command = run if given.run else run + checks.wire(wire).arguments
        return BotSpec("entry", wire, command + arguments, str(folder))

    likely, others = _wires(spec, checks, given, "\n".join(contents.sources.values()))
    return _Bots([*map(on, likely)], [*map(on, others)], assembly.other_mains)


def _wires(
    spec: MatchSpec, checks: Checks, given: Instructions, source: str
) -> tuple[list[str], list[str]]:
    """Those that its source points to, the likeliest first, and the rest."""
    game = spec.game
    wires = [given.protocol] if given.protocol else list(game.wires)
    if given.run and len(wires) > 1:
        connects = any("{port}" in word for word in given.run)
        wires = [wire for wire in wires if game.wires[wire].connects == connects] or wires
    signed = [wire for wire, sign in checks.signs.items() if re.search(sign, source)]
    if len(wires) > 1 and not (given.check or signed):
        raise EntryError("its source does not show its protocol; give --protocol")
    likely = [wire for wire in signed if wire in wires] or wires
    refusals = {}
    for wire in wires:
        try:
            check_wire(spec, wire)
        except InputError as error:
            refusals[wire] = str(error)
    if refusals.keys() >= {*likely}:
        raise EntryError(refusals[likely[0]])
    likely = [wire for wire in likely if wire not in refusals]
    return likely, [wire for wire in wires if wire not in {*likely, *refusals}]


def _checked(
    bots: _Bots,
    spec: MatchSpec,
    log: list[str],
    on_game_failure: Callable[[GameError], None] | None,
) -> BotSpec:
    if spec.game.starts_bots:
        return bots.likely[0]
    try:
        return _passing(bots, spec, log, bool(on_game_failure))
    except GameError as error:
        if not on_game_failure:
            raise
        on_game_failure(error)
        log.append("Not checked: the game itself failed.")  # its message quotes the game
        return bots.likely[0]


def _passing(bots: _Bots, spec: MatchSpec, log: list[str], is_final: bool) -> BotSpec:
    """The first of `bots` that passes the check. If a failure `is_final`, it must be the bot's."""
    clock, usual = spec.clock, Clock()
    # The check is about the protocol, so it is generous with time.
    allowed_ms = clock.move_ms or clock.total_ms // 10
    move_ms = allowed_ms if allowed_ms > usual.move_ms else None
    startup_ms = max(clock.startup_ms, usual.startup_ms // 2)
    reports: dict[str, CheckReport] = {}
    for bot in *bots.likely, *bots.others:
        codes = {problem.code for report in reports.values() for problem in report.problems}
        if bot in bots.others and "other_protocol" not in codes:
            break
        report = check_bot(
            spec.game, runnable_bot(bot), len(spec.bots), move_ms, startup_ms, spec.limits
        )
        if all(problem.code == _HARMLESS for problem in report.problems):
            notes = [*report.problems, *report.notes]
            # Where a failure is final, it would cost more than the games that are lost on time.
            if not is_final and (why := why_too_slow(runnable_bot(bot), spec, report, startup_ms)):
                raise EntryError(why)
            log += report_lines(replace(report, passed=True, problems=[], notes=notes))
            if report.longest_ms > 2 * (clock.move_ms + clock.margin_ms) > 2 * clock.margin_ms:
                log.append(f"Warning: a move may take {clock.move_ms} ms, so it may lose on time.")
            return bot
        if is_final and GAME_RAISED in report.problems[0].what:  # the mistake may be the game's
            raise GameError(report.problems[0].what)
        reports[bot.protocol] = report
    # If it answered on none, only its author knows which of the errors is its own.
    most = max(report.answers for report in reports.values())
    reports = {wire: report for wire, report in reports.items() if report.answers == most}
    for wire, report in reports.items():
        log += [f"Checked as {wire}:", *report_lines(report)]
    if bots.other_mains:
        names = ", ".join(bots.other_mains[:8])
        log.append(f"If the bot is another file, such as {names}, give its `run` in a bot.toml.")
    first, *others = reports.values()
    if others and not most:
        raise EntryError(f"it gave no answer as {' or as '.join(reports)}; its log has each error")
    raise EntryError(f"it does not pass `check`: {first.problems[0].what}")
