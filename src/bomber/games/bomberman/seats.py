"""The seat of Bomberman's `frames` wire, whose frames are not the referee's own views."""

from bomber.games.bomberman.frames import SampleBodies
from bomber.match.seats.frames import FramesSeat
from bomber.match.seats.seating import Seating


class SampleFramesSeat(FramesSeat):
    """The seat of a bot that was written for GameDispatcher's sample engine."""

    def __init__(self, seating: Seating) -> None:
        super().__init__(seating, SampleBodies(seating.referee.state()))
