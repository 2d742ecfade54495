"""Builds the referee and the seats that a spec describes."""

import sys
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

from bomber.adapters.frame_bodies import FrameBodies, SampleBodies
from bomber.errors import InputError
from bomber.games.bomberman import bots as bomberman_bots
from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.referee import BombermanReferee
from bomber.games.bomberman.tcp.process_seat import TcpProcessSeat
from bomber.games.bomberman.tcp.wire import UpdateEncoder
from bomber.games.u3t import bots as u3t_bots
from bomber.games.u3t.referee import U3tGame, U3tReferee
from bomber.games.u3t.seats import CodinGameSeat, U3tpSeat
from bomber.match.referee import Referee
from bomber.match.seat import Seat, Table
from bomber.match.spec import BotSpec, EngineGame, MatchSpec, Setup
from bomber.seats.builtin import BuiltinSeat, SearchPool
from bomber.seats.frames import FramesSeat
from bomber.system.programs import Program, runnable
from bomber.system.sandbox import confine


@dataclass(frozen=True)
class _Admission:
    game: str
    seats: range
    protocols: tuple[str, ...]
    builtins: Mapping[str, type[bomberman_bots.BombermanBot | u3t_bots.U3tBot]]


_ADMISSION = {
    BombermanGame: _Admission(
        "Bomberman", range(2, 5), ("tcp", "frames", "frames-full"), bomberman_bots.BOTS
    ),
    U3tGame: _Admission("u3t", range(2, 3), ("u3tp", "frames", "codingame"), u3t_bots.BOTS),
    EngineGame: _Admission("an engine's game", range(1, 1 << 16), ("frames",), {}),
}


def check_seats(spec: MatchSpec) -> None:
    _check_seat_count(spec.game, len(spec.bots), spec.limits.seats)
    admission = _ADMISSION[type(spec.game)]
    forms = ", ".join([*admission.builtins, *(f"{name}:COMMAND" for name in admission.protocols)])
    for bot in spec.bots:
        if bot.protocol == "builtin" and bot.command[0] not in admission.builtins:
            raise InputError(f"{admission.game} has no bot {bot.command[0]!r}; choose from {forms}")
        if bot.protocol not in ("builtin", *admission.protocols):
            raise InputError(f"a {bot.protocol} bot cannot play {admission.game}; use {forms}")
        if bot.protocol == "tcp" and spec.limits.sandbox:
            raise InputError("a tcp bot cannot run with --sandbox, which has no network")


def _check_seat_count(game: Setup, seats: int, limit: int = sys.maxsize) -> None:
    admission = _ADMISSION[type(game)]
    fewest, most = admission.seats[0], min(admission.seats[-1], limit)
    if not fewest <= seats <= most:
        wanted = f"{fewest} to {most}" if fewest < most else most
        raise InputError(f"{admission.game} takes {wanted} bots, not {seats}")


def is_thinking_builtin(game: Setup, bot: BotSpec) -> bool:
    """Whether the bot is built in and takes real time over a move."""
    kind = _ADMISSION[type(game)].builtins.get(bot.command[0])
    return bot.protocol == "builtin" and kind is not None and kind.thinks


def make_referee(game: BombermanGame | U3tGame, seats: int, seed: int) -> Referee:
    _check_seat_count(game, seats)
    if isinstance(game, U3tGame):
        return U3tReferee(game, seed)
    return BombermanReferee(game, seats, seed)


def make_builtin_seat(
    table: Table,
    spec: MatchSpec,
    referee: Referee,
    index: int,
    think_ms: int,
    pool: SearchPool | None,
) -> Seat:
    name, kind = spec.bots[index].name, spec.bots[index].command[0]
    # With the name in it, two entrants of one kind play another game when they swap seats.
    seed = (spec.seed * 4 + index) ^ zlib.crc32(name.encode()) << 30
    if isinstance(referee, U3tReferee):
        bot = u3t_bots.make_bot(kind, seed)
        pool = pool if bot.thinks else None
        return BuiltinSeat(table, index, name, bot.choose, referee.position, think_ms, pool)
    assert isinstance(referee, BombermanReferee)
    player = bomberman_bots.make_bot(kind, seed, index)
    pool = pool if player.thinks else None
    return BuiltinSeat(table, index, name, player.choose, referee.game, think_ms, pool)


def make_seat(
    table: Table, spec: MatchSpec, referee: Referee, index: int, pool: SearchPool | None
) -> Seat:
    bot = spec.bots[index]
    if bot.protocol == "builtin":
        return make_builtin_seat(table, spec, referee, index, spec.clock.move_ms, pool)
    programs = [Program(b.command, b.cwd) for b in spec.bots if b.protocol != "builtin"]
    if isinstance(spec.game, EngineGame):
        programs.append(Program(spec.game.command, spec.game.cwd))
    command = (
        confine(Program(bot.command, bot.cwd), programs)
        if spec.limits.sandbox
        else runnable(bot.command)
    )
    if isinstance(referee, U3tReferee) and bot.protocol != "frames":
        seat_type = U3tpSeat if bot.protocol == "u3tp" else CodinGameSeat
        return seat_type(table, index, bot, command, referee)
    if isinstance(referee, BombermanReferee) and bot.protocol == "tcp":
        encoder = UpdateEncoder(referee.game, spec.clock.move_ms)
        return TcpProcessSeat(table, index, bot, command, referee.game, encoder)
    bodies: FrameBodies = referee
    if isinstance(referee, BombermanReferee) and bot.protocol == "frames":
        bodies = SampleBodies(referee.game)
    numbered = isinstance(spec.game, EngineGame) and spec.game.numbered_turns
    return FramesSeat(table, index, bot, command, bodies, numbered)
