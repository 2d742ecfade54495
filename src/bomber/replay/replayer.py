"""Follows a game from its recorded turns."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence

from bomber.errors import InputError
from bomber.games.registry import game_part
from bomber.match.referee import PROVED, IllegalActionError, Outcome, Referee, StateRecord
from bomber.match.result import Result
from bomber.replay.records import Event, Header, Retry, Statement, Turn


class Replayer(ABC):
    """Follows a game record by record, and checks each. Seats count from 0 here."""

    checked: str  # what it means that a whole replay was followed
    turn = 0  # of the latest record
    acting: Sequence[int] = ()  # the seats of the next record; empty once the game is over
    picture = ""  # the scene that the game last gave its spectators
    # The seats that the latest record put out. None if the game's records do not tell that.
    put_out: Collection[int] | None = None

    def check_order(self, turn: Turn) -> None:
        """Raise ValueError unless this record may come next."""
        check_place(turn, self.turn + 1, [seat + 1 for seat in self.acting])

    @abstractmethod
    def follow(self, turn: Turn) -> None:
        """Take the next record. ValueError says why its state is impossible."""

    def hear(self, statement: Statement) -> None:
        """Take a referee's statement. ValueError says why the game cannot have made it."""
        raise ValueError("this game makes no statements")

    def take(self, event: Event) -> None:
        """Follow a record of any kind, with no check of its order or its state."""
        if isinstance(event, Turn):
            self.follow(event)
        elif isinstance(event, Statement):
            self.hear(event)

    def compare(self, turn: Turn) -> None:  # noqa: B027
        """Raise ValueError unless the record that was just followed holds the present state."""

    def confirm(self, statement: Statement) -> None:  # noqa: B027
        """Raise ValueError unless the statement that was just heard is true. It may take long."""

    def check_length(self, turns: int) -> None:
        """Raise ValueError unless a result may say that the game took `turns`."""
        if turns != self.turn:
            raise ValueError(f"the game has {self.turn} turns, not {turns}")

    @abstractmethod
    def views(self) -> list[str]:
        """What each seat sees now; empty if that is not known."""

    @abstractmethod
    def outcome(self) -> Outcome: ...

    def shown(self, seat: int, turn: Turn) -> bytes:
        """What `seat` saw before it acted in `turn`, the next record."""
        return self.views()[seat].encode()

    def referee_for_seats(self, recorded: "RecordedReferee") -> Referee:
        """What a seat looks at while it is led through the game again."""
        if recorded.upcoming and recorded.upcoming.settings is None:
            raise InputError("this replay is too old to hold all that its bots were sent")
        return recorded


class RefereeReplayer(Replayer):
    """Plays the actions again, through the rules."""

    checked = "every state matches"
    put_out: Collection[int] = ()

    def __init__(self, referee: Referee, seats: int) -> None:
        self.referee = referee
        self.acting = referee.acting
        self._seats = seats

    def follow(self, turn: Turn) -> None:
        self.put_out = ()
        try:
            self.referee.play(turn.actions)
        except IllegalActionError as error:
            self.put_out = error.faults.keys()
        self.turn, self.acting = self.referee.turn, self.referee.acting

    def compare(self, turn: Turn) -> None:
        if (state := self.referee.record()) != turn.state:
            raise ValueError(f"its actions lead to state {state}, not {turn.state!r:.40}")

    def hear(self, statement: Statement) -> None:
        if not self.referee.prover or statement.label != PROVED:
            raise ValueError("this game makes no such statement")
        if not self.acting:
            raise ValueError("the game was over before its proof")
        self.referee.end_as_proved(statement.body)
        self.acting = self.referee.acting

    def confirm(self, statement: Statement) -> None:
        assert self.referee.prover
        self.referee.prover.confirm(statement.body)
        self.checked = "every state matches, and the result is proved again"

    def views(self) -> list[str]:
        return [self.referee.view(seat).decode() for seat in range(self._seats)]

    def outcome(self) -> Outcome:
        return self.referee.outcome()

    def referee_for_seats(self, recorded: "RecordedReferee") -> Referee:
        return self.referee


class RecordedReferee(Referee):
    """A referee that keeps to a replay, whatever the seats answer.

    The events must have been checked already, as `Playback` does.
    """

    def __init__(self, replayer: Replayer, events: Iterator[Event], result: Result | None) -> None:
        self.upcoming: Turn | None = None
        self.played: Turn | None = None  # the latest record
        self._replayer, self._events, self._result = replayer, events, result
        self._advance()
        self._settings = (self.upcoming and self.upcoming.settings) or ""

    def settings(self) -> bytes:
        return self._settings.encode()

    def view(self, seat: int) -> bytes:
        assert self.upcoming
        return self._replayer.shown(seat, self.upcoming)

    def play(self, actions: Sequence[str | None]) -> None:
        assert self.upcoming
        self._replayer.follow(self.upcoming)
        self.played, self.turn = self.upcoming, self.upcoming.turn
        self._advance()

    def why_illegal(self, seat: int, action: str | None) -> str | None:
        """Whatever the seat answers now, it is asked again as often as it was then."""
        retry = next((each for each in self._retries if each.seat == seat + 1), None)
        if retry:
            self._retries.remove(retry)
        return retry.why if retry else None

    def outcome(self) -> Outcome:
        assert self._result
        ranks = tuple(player.rank for player in self._result.players)
        return Outcome(ranks, self._result.reason, drawn=self._result.winner is None)

    def record(self) -> StateRecord:
        assert self.played
        return self.played.state

    def _advance(self) -> None:
        self.upcoming, self.acting = None, ()
        self._retries: list[Retry] = []
        for event in self._events:
            if isinstance(event, Statement):
                self._replayer.hear(event)
            elif isinstance(event, Turn):
                self.upcoming, self.acting = event, [seat - 1 for seat in event.seats]
                self._retries += event.retries or ()
                return


def check_place(turn: Turn, number: int, seats: list[int]) -> None:
    if not seats:
        raise ValueError("the game was over before it")
    if turn.turn != number:
        raise ValueError(f"the replay has turn {turn.turn} in its place")
    if list(turn.seats) != seats:
        raise ValueError(f"seats {seats} are to act, not {list(turn.seats)}")


def make_replayer(header: Header) -> Replayer:
    """The replayer for a game, which runs no user's code. InputError if it cannot be set up."""
    game, seats = header.game, len(header.players)
    transcript: Replayer | None = game_part(game, "transcript", header)
    if transcript:
        return transcript
    game.check_seat_count(seats)
    return RefereeReplayer(game.referee(seats, header.seed), seats)
