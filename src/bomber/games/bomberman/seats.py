"""The seat for each of Bomberman's wires."""

from bomber.games.bomberman.frames import SampleBodies
from bomber.games.bomberman.tcp.process_seat import TcpProcessSeat
from bomber.games.bomberman.tcp.wire import update_encoder
from bomber.match.seat import Seat
from bomber.match.seats.frames import FramesSeat
from bomber.match.seats.seating import Seating


def tcp_seat(seating: Seating) -> Seat:
    context, _, referee, index, bot, _ = seating
    encoder = update_encoder(referee.state(), context.clock.move_ms)
    return TcpProcessSeat(context, index, bot, seating.command, referee.state(), encoder)


def sample_frames_seat(seating: Seating) -> Seat:
    """For a bot that was written for GameDispatcher's sample engine."""
    context, _, referee, index, bot, _ = seating
    return FramesSeat(context, index, bot, seating.command, SampleBodies(referee.state()))
