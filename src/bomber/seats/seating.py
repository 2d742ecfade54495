"""Makes the seat for a bot."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import msgspec

from bomber.match.game import Game
from bomber.match.referee import Referee
from bomber.match.seat import Seat, Table
from bomber.match.spec import BotSpec, MatchSpec
from bomber.seats.builtin import BuiltinSeat, SearchPool
from bomber.seats.frames import FramesSeat
from bomber.seats.shares import private_paths, sandbox_for
from bomber.system.programs import Program, runnable


class Seating(NamedTuple):
    """All that a seat is made from."""

    table: Table
    spec: MatchSpec
    referee: Referee
    place: int  # the seat's index, from 0
    bot: BotSpec
    pool: SearchPool | None  # without one, built-in bots think on the reactor's thread


SeatMaker = Callable[[Seating], Seat]


def make_seat(seating: Seating) -> Seat:
    table, spec, referee, index, bot, _ = seating
    if bot.protocol == "builtin":
        return builtin_seat(seating, table.clock.move_ms)
    if table.limits.sandbox or bot.confined:
        table = _confining(table, spec, bot)
        seating = seating._replace(table=table)
    command = *spec.game.launcher(bot), *runnable(bot.command)
    return spec.game.program_seat(seating, command) or FramesSeat(
        table, index, bot, command, referee, spec.game.numbered_turns
    )


def builtin_seat(seating: Seating, think_ms: int) -> Seat:
    table, spec, referee, index, bot, pool = seating
    # With the name in it, two entrants of one kind play another game when they swap seats.
    seed = (spec.seed * 4 + index) ^ zlib.crc32(bot.name.encode()) << 30
    player = spec.game.bots[bot.command[0]](seed, index)
    return BuiltinSeat(
        table,
        index,
        bot.name,
        player.choose,
        referee.state(),
        think_ms,
        pool if player.thinks else None,
    )


def is_thinking_builtin(game: Game, bot: BotSpec) -> bool:
    """Whether the bot is built in and takes real time over a move."""
    kind = game.bots.get(bot.command[0]) if bot.protocol == "builtin" else None
    return kind is not None and kind.thinks


def program_of(bot: BotSpec) -> Program | None:
    return None if bot.protocol == "builtin" else Program(bot.command, bot.cwd)


def _confining(table: Table, spec: MatchSpec, bot: BotSpec) -> Table:
    """The table as a confined seat sees it."""
    private = table.private or private_paths([*map(program_of, spec.bots), spec.game.program])
    limits = msgspec.structs.replace(table.limits, sandbox=True)
    sandbox = sandbox_for(Program(bot.command, bot.cwd), limits, private)
    return replace(table, limits=limits, sandbox=sandbox)
