"""Refuses, before any game starts, what could never be played."""

from collections.abc import Container, Iterable

from bomber.errors import InputError
from bomber.match.blame import host_failures
from bomber.match.game import Game
from bomber.match.journal import Journal, Log
from bomber.match.spec import BotSpec, MatchSpec, stand_in
from bomber.system.installation import IS_UNIX
from bomber.system.names import resolve_name
from bomber.system.programs import check_command
from bomber.system.tree import CAN_SEE_TREES

_can_confine = False  # once a trial has shown it


def check_spec(spec: MatchSpec, own_seats: Container[str] = ()) -> None:
    """Raise InputError if `spec` cannot be played. The caller seats the wires in `own_seats`."""
    check_seats(spec, own_seats)
    spec.game.check(len(spec.bots), spec.seed)
    spec.game.check_conditions(spec)
    if spec.limits.freeze and not IS_UNIX:
        raise InputError("--freeze needs Linux, macOS or WSL, which can stop a bot's processes")
    if spec.limits.sandbox or any(bot.confined for bot in spec.bots):
        check_confinement()
    elif spec.limits.task_limit and not CAN_SEE_TREES:
        raise InputError("--max-tasks needs Linux or WSL, whose /proc shows a bot's processes")


def check_confinement(remedy: str = "--no-sandbox") -> None:
    """Raise InputError if bots cannot be confined here. `remedy` is how a user goes without."""
    global _can_confine
    if _can_confine:
        return
    from bomber.system.sandbox.trial import why_not_confinable

    with host_failures():
        why = why_not_confinable(Log(Journal(lambda seat, line: None), 0, "", 0))
    if why:
        raise InputError(
            f"this machine cannot confine bots (--sandbox): {why}\n"
            f"if you trust them with your files, use {remedy}"
        )
    _can_confine = True


def check_seats(spec: MatchSpec, own_seats: Container[str] = ()) -> None:
    game = spec.game
    game.check_seat_count(len(spec.bots), spec.limits.seats)
    forms = ", ".join([*game.bots, *(f"{wire}:COMMAND" for wire in game.wires)])
    for bot in spec.bots:
        if bot.is_builtin and bot.command[0] not in game.bots:
            raise InputError(f"{game.label} has no bot {bot.command[0]!r}; choose from {forms}")
        if not (bot.is_builtin or bot.protocol in game.wires or bot.protocol in own_seats):
            raise InputError(f"a {bot.protocol} bot cannot play {game.label}; use {forms}")
        if (bot.clock or spec.clock).retries:
            _check_retries(game, bot)


def _check_retries(game: Game, bot: BotSpec) -> None:
    if not game.allows_retries:
        raise InputError(f"--retries: {game.label} cannot refuse a move and ask again")
    wire = game.wires.get(bot.protocol)
    if wire and bot != stand_in(bot.protocol) and not resolve_name(wire.seat).can_retry:
        raise InputError(
            f"--retries: a {bot.protocol} bot cannot be asked again; use frames,"
            " or give retries only in the other bots' own clocks"
        )


def check_programs(bots: Iterable[BotSpec]) -> None:
    for bot in bots:
        if not bot.is_builtin:
            check_command(bot.command, bot.cwd)
