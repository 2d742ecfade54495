"""Makes the seat for a bot."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec

from bomber.match.referee import Referee
from bomber.match.seat import Context, Seat
from bomber.match.seats.builtin import BuiltinSeat, SearchPool
from bomber.match.seats.shares import private_paths, sandbox_for
from bomber.match.spec import BotSpec, MatchSpec
from bomber.system.names import resolve_name
from bomber.system.programs import Program, runnable


class Seating(NamedTuple):
    """All that a seat is made from."""

    context: Context
    spec: MatchSpec
    referee: Referee
    place: int  # the seat's index, from 0
    bot: BotSpec
    pool: SearchPool | None  # without one, built-in bots think on the reactor's thread

    @property
    def command(self) -> Sequence[str]:
        return runnable(self.bot.command)


SeatMaker = Callable[[Seating], Seat]


def make_seat(seating: Seating) -> Seat:
    context, spec, bot = seating.context, seating.spec, seating.bot
    if bot.is_builtin:
        return builtin_seat(seating, context.clock.move_ms)
    if context.limits.sandbox or bot.confined:
        seating = seating._replace(context=_confining(context, spec, bot))
    make: SeatMaker = resolve_name(spec.game.wires[bot.protocol].seat)
    return make(seating)


def builtin_seat(seating: Seating, think_ms: int) -> Seat:
    spec, index, bot = seating.spec, seating.place, seating.bot
    # With the name in it, two entrants of one kind play another game when they swap seats.
    seed = (spec.seed * 4 + index) ^ zlib.crc32(bot.name.encode()) << 30
    player = spec.game.bots[bot.command[0]](seed, index)
    if seating.pool and not (player.thinks and spec.game.searches_on_threads):
        seating = seating._replace(pool=None)
    return BuiltinSeat(seating, player.choose, think_ms)


def _confining(context: Context, spec: MatchSpec, bot: BotSpec) -> Context:
    """The context as a confined seat sees it."""
    private = context.private or private_paths(
        [spec.game.program, *(each.program for each in spec.bots)]
    )
    limits = msgspec.structs.replace(context.limits, sandbox=True)
    sandbox = sandbox_for(Program(bot.command, bot.cwd), limits, private)
    return replace(context, limits=limits, sandbox=sandbox)
