"""An engine's game in a replay. Its command is never run, so only its frames are checked."""

from bomber.games.external.engine.verdict import Verdict
from bomber.games.external.ranking import parse_scores
from bomber.games.external.seat_by_seat import SeatBySeatTranscript
from bomber.games.external.statements import ALL_OUT, ANY_ORDER, FAILED
from bomber.match.pictures import parse_picture
from bomber.match.referee import Outcome
from bomber.replay.records import Header, Statement, Turn
from bomber.replay.replayer import check_place


class EngineTranscript(SeatBySeatTranscript):
    checked = "the engine's frames are in order"

    def __init__(self, header: Header) -> None:
        super().__init__(header)
        self._next_seat: int | None = 1  # None once any may come
        self._verdict = Verdict(self._seats)
        self._is_contest = header.faults_last

    def check_order(self, turn: Turn) -> None:
        if self._next_seat:
            number = self.turn + 1 if self._next_seat == 1 else self.turn
            check_place(turn, number, [self._next_seat])
        super().check_order(turn)

    def follow(self, turn: Turn) -> None:
        super().follow(turn)
        [seat] = turn.seats
        if self._next_seat:
            self._next_seat = seat % self._seats + 1
        self._verdict.hear(seat, str(turn.state).encode())

    def hear(self, statement: Statement) -> None:
        if statement.label == ANY_ORDER:
            self._next_seat = None
        elif statement.label == ALL_OUT:
            self._verdict.is_deserted = self.is_over = True
        elif statement.label == FAILED and self._is_contest:
            self._verdict.has_failed = self.is_over = True
        elif statement.label == "scene":
            parse_picture(statement.body)
            self.picture = statement.body
        elif statement.label == "result":
            self._verdict.scores, self.is_over = parse_scores(statement.body, self._seats), True
        else:
            raise ValueError(f"an engine makes no statement {statement.label!r:.40}")

    def outcome(self) -> Outcome:
        return self._verdict.outcome()
