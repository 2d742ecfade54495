"""CodinGame's referees number no turns, so they are counted here."""

from bomber.games.external.program_game import ProgramGame
from bomber.games.external.program_referee import ProgramReferee


class TurnCountingReferee(ProgramReferee):
    """A new turn starts whenever a seat comes again."""

    def __init__(self, game: ProgramGame, seats: int, seed: int, patience_ms: int) -> None:
        super().__init__(game, seats, seed, patience_ms)
        self._served: set[int] = set()  # in the present turn

    def _let_act(self, seat: int) -> None:
        if seat in self._served:
            self.turn, self._served = self.turn + 1, set()
        self._served.add(seat)
        self.acting = (seat,)

    def _end_turns(self) -> None:
        self.acting = ()
        if self._served:
            self.turn += 1
