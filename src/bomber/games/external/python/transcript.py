"""What a replay keeps of a Python game, and how it is followed without the game's code."""

from itertools import chain

import msgspec

from bomber.errors import InputError
from bomber.games.external.ranking import ranked
from bomber.match.pictures import parse_picture
from bomber.match.referee import Outcome, StateRecord
from bomber.match.sizes import MOST_SEATS
from bomber.replay.records import Header, Turn
from bomber.replay.replayer import Replayer
from bomber.text import printable


class Stage(msgspec.Struct, frozen=True):
    """The game between two turns. Seats count from 1, as everywhere in a replay."""

    views: list[str]
    acting: list[int]
    out: list[list[int]]  # those that went out together, from the earliest on
    scores: list[float] | None  # if it came to its own end, or has a range for them
    scene: str = ""

    def outcome(self) -> Outcome:
        """Rank the seats. Without scores, those that are not out are level."""
        seats = len(self.views)
        has_ended = self.scores and seats - sum(map(len, self.out)) >= min(2, seats)
        reason = "max_turns" if self.acting else "scores" if has_ended else "forfeit"
        outcome = ranked(self.scores or [0.0] * seats, self.out, reason, bool(self.scores))
        # A seat that plays alone is the winner only of a game that it finished.
        return msgspec.structs.replace(outcome, drawn=not has_ended) if seats == 1 else outcome


class PythonTranscript(Replayer):
    checked = "the turns are in order and the result fits the scores (the game's code was not run)"

    def __init__(self, header: Header) -> None:
        self._seats = len(header.players)
        self.put_out = ()
        try:
            self._enter(header.start)
        except ValueError as error:
            raise InputError(f"damaged header: {error}") from None

    def follow(self, turn: Turn) -> None:
        earlier = len(self._stage.out)
        self._enter(turn.state)
        self.put_out = [seat - 1 for seat in chain(*self._stage.out[earlier:])]
        self.turn += 1

    def views(self) -> list[str]:
        return self._stage.views

    def outcome(self) -> Outcome:
        return self._stage.outcome()

    def _enter(self, record: StateRecord | None) -> None:
        try:
            stage = msgspec.convert(record, Stage)
        except msgspec.ValidationError as error:
            raise ValueError(f"its state is damaged: {printable(str(error))}") from None
        seats = range(1, self._seats + 1)
        out = sorted(chain(*stage.out))
        if (
            not len(stage.views) == self._seats <= MOST_SEATS
            or any(
                listed != [seat for seat in seats if seat in listed]
                for listed in (stage.acting, out)
            )
            or (stage.scores is not None and (len(stage.scores) != self._seats or stage.acting))
            or (stage.scores is None and not stage.acting and not out)
        ):
            raise ValueError(f"its state does not fit a game of {self._seats} seats")
        parse_picture(stage.scene)
        self.picture = stage.scene
        self._stage, self.acting = stage, [seat - 1 for seat in stage.acting]
