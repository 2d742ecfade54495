"""What both styles of CodinGame's referees share: counting turns, and ending after a failure."""

from bomber.games.external.codingame.transcripts import Places
from bomber.games.external.program_game import ProgramGame
from bomber.games.external.program_referee import ProgramReferee
from bomber.games.external.statements import FAILED
from bomber.text import printable

_QUOTED_LINES, _QUOTED_BYTES = 10, 300


def quote_stdout(printed: bytes) -> str:
    """The last lines, to follow a failure's message, since some referees log their errors there."""
    lines = [line for line in printed.splitlines() if line.strip()][-_QUOTED_LINES:]
    texts = (printable(line[:_QUOTED_BYTES].decode(errors="replace")) for line in lines)
    return "\n  | ".join(["\nits stdout ended with:", *texts]) if lines else ""


class TurnCountingReferee(ProgramReferee):
    """These referees number no turns, so a new one starts whenever a seat comes again."""

    def __init__(self, game: ProgramGame, seats: int, seed: int, patience_ms: int) -> None:
        super().__init__(game, seats, seed, patience_ms)
        self._served: set[int] = set()  # in the present turn
        self._places = Places(seats)

    def _let_act(self, seat: int) -> None:
        if seat in self._served:
            self.turn, self._served = self.turn + 1, set()
        self._served.add(seat)
        self.acting = (seat,)

    def _end_turns(self) -> None:
        self.acting = ()
        if self._served:
            self.turn += 1

    def _declare(self, label: str, body: str) -> None:
        self._places.hear(label, body)
        self._context.journal.declare(label, body)

    def _declare_faults(self) -> None:
        if failed := [seat.index + 1 for seat in self._seats if seat.status != "ok"]:
            self._declare("out", " ".join(map(str, failed)))

    def _end_after_failure(self, message: str) -> None:
        """Score a game whose referee failed once a bot was out, so that no bot gains by that."""
        self._log_scored_failure(message)
        self._declare_faults()
        self._declare(FAILED, "")
        self._end_turns()
        self._go_on()
