"""A person's games, one after another, on the match loop in a thread of their own."""

import secrets
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import count
from threading import Thread
from typing import NamedTuple, cast

import msgspec
from msgspec.structs import replace

from bomber.errors import BomberError
from bomber.match.admission import check_programs, check_spec
from bomber.match.game import Game
from bomber.match.journal import Journal
from bomber.match.referee import Referee
from bomber.match.result import Result
from bomber.match.run import make_match
from bomber.match.seat import Context, Seat
from bomber.match.seats.builtin import SearchPool
from bomber.match.seats.seating import SeatMaker, builtin_seat
from bomber.match.spec import BUILTIN, BotSpec, Clock, MatchSpec
from bomber.replay.records import End, Event, Header, Note, Statement, Turn
from bomber.replay.redaction import public_replay
from bomber.replay.writer import header_of, turn_of
from bomber.system.reactor import Reactor
from bomber.web.messages import Snapshot
from bomber.web.play.controls import (
    Command,
    Controls,
    Hold,
    NewGame,
    Pause,
    Press,
    Redo,
    Skip,
    Undo,
)
from bomber.web.play.person import Person, Playing
from bomber.web.recording import Recording, live_recording
from bomber.web.site import Home, Site

_PERSON = BotSpec("you", "person", ())
_LEAVE_SECONDS = 2.0  # for the games to stop; a call into a user's game may never return


class Played(NamedTuple):
    header: Header
    events: list[Event]
    seat: int  # the person's, from 1


def replay_of(header: Header, events: Iterable[Event]) -> bytes:
    return msgspec.json.Encoder().encode_lines([header, *events])


class PlaySession(Site):
    def __init__(
        self,
        game: Game,
        playing: Playing,
        opponents: Sequence[BotSpec],
        *,
        seat: int,
        level: int,
        seed: int | None,
        move_ms: int,
    ) -> None:
        """In real time, `move_ms` is the length of a turn. With no `seed`, each game draws one."""
        super().__init__(Home("play", game.title), game)
        self._game = game
        self._playing = playing
        self._opponents = opponents
        self._seat = seat
        has_levels = bool(playing.top_level) and MatchSpec(game, ()).searches(opponents[0])
        self._level = level if has_levels else None
        self._seeds = iter(partial(secrets.randbits, 32), None) if seed is None else count(seed)
        self._seed = next(self._seeds)
        self._clock = Clock(move_ms=move_ms, strikes=0 if game.may_pass else 1)
        self._events: list[Event] = []
        self._earlier: Played | None = None  # see `last_game`
        self._undone: list[list[Event]] = []  # the game before each `Undo` since the last move
        self._starts = 0
        self._failure: str | None = None
        self._resources = ExitStack()  # of the present game
        check_spec(self._spec(), own_seats=("person", "level"))
        check_programs(opponents)

    @contextmanager
    def playing(self, is_public: bool) -> Iterator[Future[None]]:
        """Play while the block lasts. The future that it gives ends if the games cannot go on.

        If the session `is_public`, its page gets only what is fit to publish.
        """
        self._is_public = is_public
        self.home.left_out = "Public view: no bot output or fault details" if is_public else None
        self._games: Future[None] = Future()
        thread = Thread(target=self._play_games, daemon=True)
        with closing(Reactor()) as self._reactor:
            self._reactor.accept_calls()
            thread.start()
            try:
                self._carry_out(lambda: self._start_game([]))
                yield self._games
            finally:
                self._reactor.call_from_thread(self._reactor.stop)
                thread.join(_LEAVE_SECONDS)

    def send(self, command: Command) -> None:
        """Carry out the person's command. ValueError says why it is refused."""
        self._carry_out(lambda: self._obey(command))

    def command(self, body: bytes) -> None:
        try:
            self.send(msgspec.json.decode(body, type=Command))
        except (msgspec.DecodeError, RecursionError) as error:
            raise ValueError(f"not a command: {error}") from None
        except BomberError:
            raise ValueError("the game has failed") from None

    def recording(self, number: int) -> Recording:
        return self._recording if number == 1 else super().recording(number)

    def controls(self) -> Controls:
        person, turn = self._person, self._turn()
        is_live, has_moved = self._recording.is_live, self._has_moved()
        is_out = self._playing.in_real_time and person.index not in self._match.referee.acting
        return Controls(
            seat=person.index + 1,
            level=self._level,
            paused=person.paused,
            can_undo=self._can_undo(),
            top_level=self._playing.top_level,
            own_view=person.own_view,
            turn=turn,
            can_redo=bool(self._undone),
            can_skip=is_live and is_out and bool(self._match.pace),
            is_at_stake=is_live and has_moved and not is_out and person.status == "ok",
            has_earlier=bool(self._earlier) and not self._is_played(),
            problems=self._problems(),
        )

    def snapshot(self, number: int) -> Snapshot:
        # The controls come first, so that they never name a later turn than the one on show.
        controls = self.controls()
        return replace(super().snapshot(number), controls=controls)

    def replay(self) -> bytes:
        header, events, seat = played = self.last_game() or self._present()
        if self._recording.secret and played is not self._earlier:
            raise LookupError(
                "the replay shows every seat's view, so it comes once the game is over"
            )
        if self._is_public:
            return replay_of(*public_replay(header, events[:], [seat]))
        return replay_of(header, events)

    def last_game(self) -> Played | None:
        """The latest game that is over or that the person has moved in, less moves taken back."""
        return self._present() if self._is_played() else self._earlier

    def _present(self) -> Played:
        return Played(self._header, self._events, self._person.index + 1)

    def _is_played(self) -> bool:
        return self._has_moved() or bool(self._recording.result)

    def _turn(self) -> str | None:
        turn = self._person.turn
        return None if turn is None else f"{self._starts}.{turn}"

    def _problems(self) -> list[str]:
        if self._failure:
            return [self._failure]
        # A bot that has played may have printed what only its seat knows.
        is_secret = self._recording.secret
        return [
            f"{seat.log.label}: {seat.status}: {seat.fault}{seat.log.quote()}"
            for seat in self._match.seats
            if seat.fault and seat is not self._person
            if not (self._is_public or (is_secret and seat.moves))
        ]

    def _play_games(self) -> None:
        try:
            with self._resources:
                self._reactor.run()
        except BaseException as error:
            is_told = isinstance(error, BomberError) and not self._is_public
            self._failure = str(error) if is_told else "The game has failed. The terminal says why."
            if self._starts:
                self._recording.abandon()
                self.changed()
            self._games.set_exception(error)
        else:
            self._games.set_result(None)

    def _carry_out(self, step: Callable[[], None]) -> None:
        """Run `step` between the games' turns. Any failure but a ValueError ends the games."""
        done: Future[None] = Future()

        def call() -> None:
            try:
                step()
            except ValueError as error:
                done.set_exception(error)
            else:
                self.changed()
                done.set_result(None)

        self._reactor.call_from_thread(call)
        wait([done, self._games], return_when=FIRST_COMPLETED)
        (done if done.done() else self._games).result()

    def _obey(self, command: Command) -> None:
        person = self._person
        match command:
            case NewGame(seat, level):
                if seat and seat > len(self._opponents) + 1:
                    raise ValueError(f"there is no seat {seat}")
                if level and 0 < self._playing.top_level < level:
                    raise ValueError(f"there is no level {level}")
                self._earlier = self.last_game()
                self._seat = seat or self._seat
                if level and self._level:
                    self._level = level
                self._seed = next(self._seeds)
                self._undone.clear()
                self._start_game([])
            case Undo() if self._can_undo():
                self._undone.append(self._resumable_events())
                self._start_game(self._events[: self._own_turns()[-1]])
            case Undo():
                raise ValueError("there is no move to take back")
            case Redo() if self._undone:
                self._start_game(self._undone.pop())
            case Redo():
                raise ValueError("there is no move to bring back")
            case Skip() if self.controls().can_skip:
                self._match.pace = 0.0
                person.pause(False)
            case Press(_, turn) if turn != self._turn():
                raise ValueError("that move was for another turn, so it is not played")
            case Press(action, _, insists) if not self._recording.result:
                (person.insist if insists else person.press)(action)
                self._undone.clear()
            case Hold(action):
                person.hold(action)
            case Pause(paused):
                person.pause(not person.paused if paused is None else paused)

    def _can_undo(self) -> bool:
        return self._playing.has_undo and self._has_moved()

    def _has_moved(self) -> bool:
        return any(isinstance(event, Turn) and self._seat in event.seats for event in self._events)

    def _resumable_events(self) -> list[Event]:
        """The events up to the latest turn, less a turn that a bot lost by its fault."""
        turns = [at for at, event in enumerate(self._events) if isinstance(event, Turn)]
        has_fault = self._recording.result and any(seat.fault for seat in self._match.seats)
        return self._events[: turns[-1] if has_fault else turns[-1] + 1]

    def _own_turns(self) -> list[int]:
        """Where the person's moves are among the events."""
        events = enumerate(self._events)
        return [at for at, event in events if isinstance(event, Turn) and self._seat in event.seats]

    def _spec(self) -> MatchSpec:
        bots = list(self._opponents)
        if self._level:
            bots[0] = BotSpec(f"level {self._level}", "level", ())
        bots.insert(self._seat - 1, _PERSON)
        return MatchSpec(
            self._game, tuple(bots), self._seed, self._clock, max_turns=self._game.max_turns
        )

    def _start_game(self, kept: list[Event]) -> None:
        """End the present game, and start one that begins with the `kept` events."""
        self._resources.close()
        spec, playing = self._spec(), self._playing
        referee = spec.game.referee(len(spec.bots), spec.seed)
        self._resources.callback(referee.close)
        header = header_of(spec, referee.first_record())
        recording = live_recording(
            header, is_public=self._is_public, guarded=playing.has_secrets, seat=self._seat - 1
        )
        events: list[Event] = []

        def add(event: Event) -> None:
            recording.follow(event)
            events.append(event)
            self.changed()

        def on_turn(
            turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
        ) -> None:
            add(turn_of(turn, seats, actions, referee.record()))

        def on_end(result: Result) -> None:
            add(End(result))
            at_end.close()

        for event in kept:
            if isinstance(event, Turn):
                referee.play(event.actions)
            add(event)
        journal = Journal(
            lambda seat, line: None if recording.result else add(Note(seat, line)),
            declare=lambda label, body: add(Statement(label, body)),
        )
        context = Context(self._reactor, journal, spec.clock, spec.limits)
        pool = SearchPool(self._reactor, len(self._opponents))
        self._resources.callback(pool.close)
        at_end = self._resources.enter_context(ExitStack())
        makers: dict[str, SeatMaker] = {
            "person": playing.person,
            "level": lambda seating: playing.level_seat(seating, self._level or 0, at_end),
            # Every search must be done well before the tick.
            BUILTIN: lambda seating: builtin_seat(seating, spec.clock.move_ms // 4),
        }
        match = make_match(context, spec, referee, pool, [on_turn], on_end, makers)
        at_end.callback(match.close)
        match.pace = spec.clock.move_ms / 1000 if playing.in_real_time else 0.0
        person = cast(Person, match.seats[self._seat - 1])
        match.play_turn = person.play_turn
        seen: list[tuple[int, str, str]] = []  # the person's text and scene from each turn on

        def on_view(text: str, scene: str) -> None:
            seen.append((recording.turns, text, scene))
            self.changed()

        def seen_at(turn: int) -> tuple[str, str]:
            place = bisect_right(seen, turn, key=lambda view: view[0])
            return seen[place - 1][1:] if place else ("", "")

        person.on_view = on_view
        if person.own_view:
            recording.own_views = seen_at
        self._person, self._match = person, match
        self._header, self._recording, self._events = header, recording, events
        self._starts += 1
        match.start()
