"""Makes the files in an entry's folder into a bot: recognised, built and checked."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bomber.entries.building import build
from bomber.entries.checking.check import CheckReport, check_bot
from bomber.entries.checking.checks import Checks, checks_of
from bomber.entries.checking.report import report_lines
from bomber.entries.recognition import (
    PYTHON,
    UnrecognisedError,
    read_sources,
    recognise,
    runnable_bot,
)
from bomber.errors import GameError, InputError
from bomber.match.admission import check_seats
from bomber.match.spec import BotSpec, Clock, MatchSpec, stand_in
from bomber.system.programs import SHELL, join_command, split_command
from bomber.text import printable

_HARMLESS = "no_flush"  # bomber itself runs Python unbuffered


class Instructions(NamedTuple):
    """What the host says of an entry. None leaves it to be found out."""

    protocol: str | None = None
    build: str | None = None  # for a shell
    run: tuple[str, ...] | None = None
    check: bool = True

    @property
    def words(self) -> list[str]:
        return [*(self.run or ()), *(self.build or "").split()]


class Prepared(msgspec.Struct, frozen=True):
    protocol: str
    command: tuple[str, ...]  # to run in the folder; see `runnable_bot`
    log: list[str]
    failure: str | None = None  # in a few words


class _FailedError(Exception):
    pass


def prepare(
    folder: Path,
    spec: MatchSpec,
    given: Instructions,
    on_game_failure: Callable[[GameError], None] | None = None,
) -> Prepared:
    """Recognise, build and check the bot in `folder`, for games such as `spec`.

    If the game fails in the check, the entry is not at fault. With `on_game_failure` it then goes
    unchecked; without, the GameError is raised.
    """
    log: list[str] = []
    try:
        wire, command = _prepare(folder.absolute(), spec, given, log, on_game_failure)
        failure = None
    except _FailedError as error:
        wire, command, failure = "", (), printable(str(error))
        log.append(f"Failed: {failure}")
    # The log goes to the entrant, who has no use for the host's paths.
    log = [printable(line).replace(f"{folder.absolute()}{os.sep}", "") for line in log]
    return Prepared(wire, command, log, failure)


def check_wire(spec: MatchSpec, wire: str) -> None:
    """InputError says why a bot on this wire cannot play such a game."""
    spec = replace(spec, bots=(stand_in(wire),) * len(spec.bots))
    check_seats(spec)
    spec.game.check_conditions(spec)
    spec.game.check_late_bot(spec.bots[0])


def _prepare(
    folder: Path,
    spec: MatchSpec,
    given: Instructions,
    log: list[str],
    on_game_failure: Callable[[GameError], None] | None,
) -> tuple[str, tuple[str, ...]]:
    sources, run = read_sources(folder), given.run
    command: Sequence[str] = ()
    if not run:
        try:
            language, run, command, renames = recognise(folder, sources)
            for old, new in renames:
                (folder / old).rename(folder / new)
        except UnrecognisedError as error:
            log.append("The host can say how to build and run it, with --build and --run.")
            raise _FailedError(str(error)) from None
        except OSError as error:
            raise _FailedError(f"its files could not be named or read: {error.strerror}") from None
        log.append(f"Recognised: {language}")
    if given.build or command:
        log.append(f"$ {given.build or join_command(command)}")
        tool = split_command(given.build)[0] if given.build else command[0]
        command = (*SHELL, given.build) if given.build else command
        if why := build(command, tool, folder, spec.limits.sandbox, log.append):
            raise _FailedError(why)
    checks = checks_of(spec.game)
    bots = [
        BotSpec("entry", wire, run if given.run else run + checks.wire(wire).arguments, str(folder))
        for wire in _wires(spec, checks, given, "\n".join(sources.values()))
    ]
    bot = bots[0]
    if given.check and not spec.game.starts_bots:
        try:
            bot = _passing(bots, spec, log)
        except GameError as error:
            if not on_game_failure:
                raise
            on_game_failure(error)
            log.append("Not checked: the game itself failed.")  # its message quotes the game
    shown = ("python" if word == PYTHON else word for word in bot.command)
    log.append(f"Plays as {bot.protocol}:{join_command(shown)}")
    return bot.protocol, bot.command


def _wires(spec: MatchSpec, checks: Checks, given: Instructions, source: str) -> list[str]:
    """The wires that the entry may speak, the likeliest first."""
    game = spec.game
    wires = [given.protocol] if given.protocol else list(game.wires)
    if given.run and len(wires) > 1:
        connects = any("{port}" in word for word in given.run)
        wires = [wire for wire in wires if game.wires[wire].connects == connects] or wires
    if len(wires) > 1:
        signed = [wire for wire, sign in checks.signs.items() if re.search(sign, source)]
        wires = [wire for wire in signed if wire in wires] or wires
        if not given.check and not signed:
            raise _FailedError("its source does not show its protocol; give --protocol")
    refusals = {}
    for wire in wires:
        try:
            check_wire(spec, wire)
        except InputError as error:
            refusals[wire] = str(error)
    if len(refusals) == len(wires):
        raise _FailedError(refusals[wires[0]])
    return [wire for wire in wires if wire not in refusals]


def _passing(bots: Sequence[BotSpec], spec: MatchSpec, log: list[str]) -> BotSpec:
    """The first of `bots` that passes the check. They are one entry, on different wires."""
    clock, usual = spec.clock, Clock()
    # A check is about the protocol. Whether it is quick enough shows in its games.
    allowed_ms = clock.move_ms or clock.total_ms // 10
    move_ms = allowed_ms if allowed_ms > usual.move_ms else None
    startup_ms = max(clock.startup_ms, usual.startup_ms // 2)
    reports: list[CheckReport] = []
    for bot in bots:
        report = check_bot(
            spec.game, runnable_bot(bot), len(spec.bots), move_ms, startup_ms, spec.limits
        )
        if all(problem.code == _HARMLESS for problem in report.problems):
            notes = [*report.problems, *report.notes]
            log += report_lines(replace(report, passed=True, problems=[], notes=notes))
            return bot
        reports.append(report)
    best = max(range(len(bots)), key=lambda each: reports[each].answers)
    log += [f"Checked as {bots[best].protocol}:", *report_lines(reports[best])]
    raise _FailedError(f"it does not pass `check`: {reports[best].problems[0].what}")
