"""Leads one seat through a recorded game again, with a program in it or with none."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bomber.errors import InputError
from bomber.match.admission import check_programs, check_seats
from bomber.match.journal import Journal
from bomber.match.loop import Match
from bomber.match.referee import Referee
from bomber.match.result import Result
from bomber.match.seat import Context, Seat
from bomber.match.seats.process import SHORT_ACTION, ProcessSeat
from bomber.match.seats.seating import Seating, make_seat
from bomber.match.spec import BotSpec, MatchSpec, stand_in
from bomber.replay.playback import Playback
from bomber.replay.reader import read_records
from bomber.replay.records import Turn, seconds_of
from bomber.replay.replayer import RecordedReferee, make_replayer
from bomber.system.reactor import Reactor

# The faults that end a turn without counting as a move or as a missed deadline.
_UNCOUNTED = "crashed", "protocol", "disconnected", "not_started"


class Difference(NamedTuple):
    turn: int
    recorded: str | None
    answered: str | None


class Comparison(NamedTuple):
    turns: int  # in which the bot was asked
    differences: int
    first: Difference | None


class Rerun:
    """One seat of a recorded game, to be led through it again. `seat` counts from 0."""

    def __init__(self, path: Path, seat: int) -> None:
        playback = Playback(path)
        self.header = header = playback.header
        if seat >= len(header.players):
            raise InputError(f"--seat: {path} has seats 1 to {len(header.players)}")
        self._path, self._seat = path, seat
        self._last_action = 0  # the turn
        for event in playback:
            if isinstance(event, Turn) and _action_of(event, seat) is not None:
                self._last_action = event.turn
        self.result = playback.result
        self.wire = header.wires[seat] if seat < len(header.wires) else None

    def transcribe(self, wire: str, write: Callable[[bytes], object]) -> None:
        """Give `write` all that a program on this wire was sent."""
        if self.result and self.result.players[self._seat].status == "not_started":
            raise InputError(f"{self._path}: the program of seat {self._seat + 1} never started")

        def prepare(seat: Seat) -> None:
            def sink(data: bytes) -> None:
                write(data)
                seat.proceed()

            assert isinstance(seat, ProcessSeat)
            seat.sink = sink

        self._play(stand_in(wire), prepare, lambda line: None)

    def compare(self, bot: BotSpec, has_deadlines: bool, log: Callable[[str], None]) -> Comparison:
        """Compare `bot`'s answers with the recorded ones, which the game keeps to."""
        check_programs([bot])
        return self._play(bot, (lambda seat: None) if has_deadlines else Seat.lift_deadlines, log)

    def _play(
        self, bot: BotSpec, prepare: Callable[[Seat], None], log: Callable[[str], None]
    ) -> Comparison:
        header, index = self.header, self._seat
        # A built-in bot's choices follow from its name.
        bot = replace(bot, name=header.players[index])
        spec = MatchSpec(header.game, (bot,) * len(header.players), header.seed)
        check_seats(spec)
        replayer = make_replayer(header)
        events = (event for _, event in read_records(self._path)[1])
        recorded = RecordedReferee(replayer, events, self.result)
        try:
            referee = replayer.referee_for_seats(recorded)
        except InputError as error:
            raise InputError(f"{self._path}: {error}") from None
        if bot.is_builtin and referee is recorded:
            raise InputError("a built-in bot needs the game's own code, which is not run")
        with ExitStack() as cleanup:
            reactor = Reactor()
            cleanup.callback(reactor.close)
            journal = Journal(lambda seat, line: log(line))
            context = Context(reactor, journal, header.clock_of(index), spec.limits)
            seats: list[Seat] = [_Absent(context, place, "") for place in range(len(spec.bots))]
            seats[index] = seat = make_seat(Seating(context, spec, referee, index, bot, None))
            prepare(seat)
            follower = _Follower(seat, recorded, self.result, self._last_action)
            match = Match(
                spec, context, recorded, seats, [follower.after_turn], lambda _: reactor.stop()
            )
            cleanup.callback(match.close)
            if recorded.acting or self.result:
                match.start()
                with suppress(_StopError):
                    reactor.run()
        return Comparison(follower.turns, follower.differences, follower.first)


class _Absent(Seat):
    def ask(self) -> None:
        """Ask nobody, since this seat's actions come from the replay."""


class _Follower:
    """Compares a seat's answers with the recorded ones, and ends where its program's game did."""

    def __init__(
        self, seat: Seat, recorded: RecordedReferee, result: Result | None, last_action: int
    ) -> None:
        self.turns = self.differences = 0
        self.first: Difference | None = None
        self._seat, self._recorded = seat, recorded
        self._player = result and result.players[seat.index]
        self._last_action = last_action
        self._left, self._asked_at = seat.left, 0.0

    def after_turn(
        self, turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
    ) -> None:
        seat, record, player = self._seat, self._recorded.played, self._player
        assert record
        if seat in seats:
            self._compare(record, actions[seats.index(seat)], record.think_us[seats.index(seat)])
        if player and player.status != "ok":
            asked = player.moves + player.missed + (1 if player.status in _UNCOUNTED else 0)
            was_out = self.turns >= asked and record.turn >= self._last_action
            is_over = was_out or not self._recorded.acting
        else:
            is_over = not player and not self._recorded.acting
        if is_over:  # without the ending, which its program was never told
            seat.log.flush()
            raise _StopError

    def _compare(self, record: Turn, answered: str | None, think_us: int) -> None:
        seat, action = self._seat, _action_of(record, self._seat.index)
        if seat.asked_at == self._asked_at and seat.status == "ok":
            return  # this turn only told it the result
        self.turns, self._asked_at = self.turns + 1, seat.asked_at
        recorded = [each.action for each in record.retries or () if each.seat == seat.index + 1]
        for old, new in zip(recorded, seat.refusals, strict=False):
            if not _is_same(old, new.action):
                action, answered = old, new.action
                break
        if not _is_same(action, answered):
            self.differences += 1
            self.first = self.first or Difference(record.turn, action, answered)
        if seat.context.clock.total_ms:  # a bot may be told the time that it has left
            seat.left = self._left
            seat.account(None, seconds_of(think_us))
            self._left = seat.left


class _StopError(Exception):
    """The recorded program was out by now, or the replay is cut off."""


def _action_of(turn: Turn, seat: int) -> str | None:
    return dict(zip(turn.seats, turn.actions, strict=True)).get(seat + 1)


def _is_same(recorded: str | None, answered: str | None) -> bool:
    old, new = (recorded or "").strip(), (answered or "").strip()
    return old in (new, f"{new[:SHORT_ACTION]}...")  # a replay may keep only the start
