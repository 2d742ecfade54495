"""The seat for each of Bomberman's wires."""

from collections.abc import Sequence

from bomber._core import Bomberman
from bomber.games.bomberman.frames import SampleBodies
from bomber.games.bomberman.tcp.process_seat import TcpProcessSeat
from bomber.games.bomberman.tcp.wire import update_encoder
from bomber.match.seat import Seat
from bomber.seats.frames import FramesSeat
from bomber.seats.seating import Seating


def program_seat(seating: Seating, command: Sequence[str]) -> Seat | None:
    table, _, referee, index, bot, _ = seating
    state: Bomberman = referee.state()
    if bot.protocol == "tcp":
        encoder = update_encoder(state, table.clock.move_ms)
        return TcpProcessSeat(table, index, bot, command, state, encoder)
    if bot.protocol == "frames":
        return FramesSeat(table, index, bot, command, SampleBodies(state))
    return None
