"""Refuses, before any game starts, what could never be played."""

from collections.abc import Container, Iterable

from bomber.errors import InputError
from bomber.match.journal import Journal, Log
from bomber.match.spec import BotSpec, MatchSpec
from bomber.system.programs import check_command
from bomber.system.sandbox import remedy, sandbox_works
from bomber.system.tree import CAN_SEE_TREES
from bomber.text import printable


def check_spec(spec: MatchSpec, own_seats: Container[str] = ()) -> None:
    """`own_seats` holds the protocols whose seats the caller makes itself."""
    check_seats(spec, own_seats)
    spec.game.check(len(spec.bots), spec.seed)
    spec.game.check_conditions(spec)
    if (
        (spec.limits.freeze or spec.limits.task_limit)
        and not CAN_SEE_TREES
        and not spec.limits.sandbox
    ):
        raise InputError(
            "--freeze and --max-tasks need Linux or WSL, whose /proc shows a bot's processes"
        )
    if spec.limits.sandbox:
        log = Log(Journal(lambda seat, line: None), 0, "bwrap", 0)
        if not sandbox_works(log):
            why = printable(" ".join(log.last_lines()))
            raise InputError(f"--sandbox: bubblewrap does not work here: {why}\n{remedy(why)}")


def check_seats(spec: MatchSpec, own_seats: Container[str] = ()) -> None:
    game = spec.game
    game.check_seat_count(len(spec.bots), spec.limits.seats)
    forms = ", ".join([*game.bots, *(f"{wire}:COMMAND" for wire in game.wires)])
    for bot in spec.bots:
        if bot.protocol == "builtin" and bot.command[0] not in game.bots:
            raise InputError(f"{game.label} has no bot {bot.command[0]!r}; choose from {forms}")
        if bot.protocol not in ("builtin", *game.wires) and bot.protocol not in own_seats:
            raise InputError(f"a {bot.protocol} bot cannot play {game.label}; use {forms}")
        if bot.protocol in game.network_wires and spec.limits.sandbox:
            raise InputError(
                f"a {bot.protocol} bot cannot run with --sandbox, which has no network"
            )


def check_programs(bots: Iterable[BotSpec]) -> None:
    for bot in bots:
        if bot.protocol != "builtin":
            check_command(bot.command, bot.cwd)
