"""The results of CodinGame's referees, from what a replay keeps. No I/O."""

from typing import cast

from bomber.errors import InputError
from bomber.games.external.ranking import parse_scores, ranked
from bomber.games.external.seat_by_seat import SeatBySeatTranscript
from bomber.games.external.statements import FAILED
from bomber.match.referee import Outcome, Referee
from bomber.replay.records import Header, Statement, Turn
from bomber.replay.replayer import RecordedReferee


class Places:
    """The places in a game without scores. As on CodinGame, a bot that failed comes last."""

    def __init__(self, seats: int) -> None:
        self._seats = seats
        self._out: list[list[int]] = []
        self.merits: list[float] | None = None  # once the referee has ended the game
        self._has_failed = False

    @property
    def is_decided(self) -> bool:
        left = self._seats - sum(map(len, self._out))
        return self.merits is not None or self._has_failed or left <= 1

    def hear(self, label: str, body: str) -> None:
        """Take one of a replay's statements. ValueError says what is wrong with it."""
        if label == "end":
            self._hear_end(body)
        elif label == FAILED:
            if not self._out:
                raise ValueError("the referee failed with no bot out, so there is no result")
            self._has_failed = True
        elif {*body.split()} <= {*map(str, range(1, self._seats + 1))}:
            self.put_out([*map(int, body.split())])
        else:
            raise ValueError(f"there are no seats {body!r:.40} to put out")

    def put_out(self, seats: list[int]) -> None:
        if newly_out := sorted(set(seats).difference(*self._out)):
            self._out.append(newly_out)

    def _hear_end(self, text: str) -> None:
        """What follows `###End`: players from 0, best first, and joined if they are tied."""
        groups = text.split()
        if sorted("".join(groups)) != [str(player) for player in range(self._seats)]:
            raise ValueError(
                f"{f'###End {text}'[:80]!r} does not list each of {self._seats} players once"
            )
        place_of = {digit: place for place, group in enumerate(groups) for digit in group}
        self.merits = [-place_of[str(player)] for player in range(self._seats)]

    def outcome(self) -> Outcome:
        reason = "places" if self.merits else "forfeit" if self.is_decided else "max_turns"
        return ranked(self.merits or [0] * self._seats, self._out, reason)


class LineTranscript(SeatBySeatTranscript):
    checked = "the turns are in order and the result fits the referee's (it was not run)"

    def __init__(self, header: Header) -> None:
        super().__init__(header)
        self._places = Places(self._seats)

    def follow(self, turn: Turn) -> None:
        super().follow(turn)
        if turn.actions[0] is None:
            self._places.put_out([*turn.seats])
        self.is_over = self._places.is_decided

    def hear(self, statement: Statement) -> None:
        self._places.hear(statement.label, statement.body)
        self.is_over |= statement.label in ("end", FAILED)

    def outcome(self) -> Outcome:
        return self._places.outcome()

    def referee_for_seats(self, recorded: RecordedReferee) -> Referee:
        return cast(Referee, _RecordedLines(recorded, self._seats))


class _RecordedLines:
    """As much of a LineReferee as its seats look at."""

    def __init__(self, recorded: RecordedReferee, seats: int) -> None:
        self.view = recorded.view
        self.unsent = [bytearray() for _ in range(seats)]
        self._recorded = recorded

    @property
    def lines_wanted(self) -> int:
        turn = self._recorded.upcoming
        return ((turn and turn.actions[0]) or "").count("\n") + 1


class RunnerTranscript(SeatBySeatTranscript):
    checked = "the turns are in order and the result fits the runner's scores (it was not run)"

    def __init__(self, header: Header) -> None:
        super().__init__(header)
        self._scores: list[float] | None = None
        self._places = Places(self._seats)

    def hear(self, statement: Statement) -> None:
        if statement.label == "result":
            self._scores = parse_scores(statement.body, self._seats)
        elif statement.label in ("out", FAILED):
            self._places.hear(statement.label, statement.body)

    def referee_for_seats(self, recorded: RecordedReferee) -> Referee:
        raise InputError("a runner talks to its bots itself, so their input is not recorded")

    def outcome(self) -> Outcome:
        if self._places.is_decided:
            return self._places.outcome()
        if not self._scores:
            raise ValueError("the replay has no scores")
        return ranked(self._scores, (), "scores", are_scores=True)
