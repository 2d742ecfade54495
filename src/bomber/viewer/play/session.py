"""A person's games, one after another, on the match loop in a thread of their own."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager

import msgspec
from msgspec.structs import replace

from bomber.games.bomberman.game import BombermanGame
from bomber.games.u3t.opponent import Opponent
from bomber.games.u3t.referee import U3tGame, U3tReferee
from bomber.match.commands import check_programs
from bomber.match.journal import Journal
from bomber.match.loop import Match
from bomber.match.referee import Referee
from bomber.match.result import Result
from bomber.match.seat import Seat, Table
from bomber.match.spec import BotSpec, Clock, MatchSpec
from bomber.replay.records import End, Event, Note, Turn
from bomber.replay.writer import header_of, turn_of
from bomber.runner.run import check_spec
from bomber.runner.seating import is_thinking_builtin, make_builtin_seat, make_referee, make_seat
from bomber.seats.builtin import BuiltinSeat, SearchPool
from bomber.system.reactor import Reactor
from bomber.viewer.errands import Errands
from bomber.viewer.messages import Snapshot
from bomber.viewer.play.controls import Command, Controls, Hold, NewGame, Pause, Press, Undo
from bomber.viewer.play.person import NAME, BombermanPerson, U3tPerson
from bomber.viewer.recording import Recording
from bomber.viewer.site import Home, Site

_MAX_TURNS = 3000
_STAND_IN = BotSpec(NAME, "builtin", ("random",))  # holds the person's place in a spec


class PlaySession(Site):
    def __init__(
        self,
        game: BombermanGame | U3tGame,
        opponents: Sequence[BotSpec],
        *,
        seat: int,
        level: int,
        seed: int,
        move_ms: int,
    ) -> None:
        """For Bomberman, `move_ms` is the length of a turn."""
        self._is_u3t = isinstance(game, U3tGame)
        super().__init__(Home("play", "Ultimate Tic-Tac-Toe" if self._is_u3t else "Bomberman"))
        self._game = game
        self._opponents = opponents
        self._seat = seat
        self._level = level if self._is_u3t and is_thinking_builtin(game, opponents[0]) else None
        self._seed = seed
        self._clock = Clock(move_ms=move_ms, strikes=int(self._is_u3t))
        self._events: list[Event] = []
        self._kept: list[Event] = []  # what the next game starts with, after an undo
        self._leaving = False
        check_spec(self._spec())
        check_programs(opponents)

    @contextmanager
    def playing(self) -> Iterator[Future[None]]:
        """Gives a future that ends only if the games cannot go on."""
        with closing(Errands()) as self._errands, ExitStack() as cleanup:
            self._games = cleanup.enter_context(ThreadPoolExecutor(1)).submit(self._play_games)
            cleanup.callback(self._errands.post, self._leave)
            self._carry_out(lambda: None)  # returns once the first game stands
            yield self._games

    def send(self, command: Command) -> None:
        """ValueError says why the command is refused."""
        self._carry_out(lambda: self._obey(command))

    def command(self, body: bytes) -> None:
        try:
            self.send(msgspec.json.decode(body, type=Command))
        except (msgspec.DecodeError, RecursionError) as error:
            raise ValueError(f"not a command: {error}") from None

    def recording(self, number: int) -> Recording:
        return self._recording if number == 1 else super().recording(number)

    def controls(self) -> Controls:
        person = self._person
        paused = isinstance(person, BombermanPerson) and person.paused
        can_undo = self._is_u3t and bool(self._own_turns())
        return Controls(person.index + 1, self._level, paused, can_undo)

    def snapshot(self, number: int) -> Snapshot:
        return replace(super().snapshot(number), controls=self.controls())

    def replay(self) -> bytes:
        """The present game so far, without the moves that were taken back."""
        return msgspec.json.Encoder().encode_lines([self._recording.header, *self._events])

    def _carry_out(self, errand: Callable[[], None]) -> None:
        done = self._errands.post(errand)
        wait([done, self._games], return_when=FIRST_COMPLETED)
        (done if done.done() else self._games).result()

    def _leave(self) -> None:
        self._leaving = True
        self._reactor.stop()

    def _obey(self, command: Command) -> None:
        person = self._person
        match command:
            case NewGame(seat, level):
                if seat and seat > len(self._opponents) + 1:
                    raise ValueError(f"there is no seat {seat}")
                self._seat = seat or self._seat
                self._level = self._level and (level or self._level)
                self._seed += 1
                self._start_again(0)
            case Undo() if self._is_u3t and (own := self._own_turns()):
                self._start_again(own[-1])
            case Undo():
                raise ValueError("there is no move to take back")
            case Press(action) if not self._recording.result:
                person.press(action)
            case Hold(action) if isinstance(person, BombermanPerson):
                person.held = action
            case Pause() if isinstance(person, BombermanPerson):
                person.pause(not person.paused)
        self.changed()

    def _own_turns(self) -> list[int]:
        """Where the person's moves are among the events."""
        events = enumerate(self._events)
        return [at for at, event in events if isinstance(event, Turn) and self._seat in event.seats]

    def _start_again(self, events_kept: int) -> None:
        self._kept = self._events[:events_kept]
        self._reactor.stop()

    def _spec(self) -> MatchSpec:
        bots = list(self._opponents)
        if self._level:
            bots = [replace(bots[0], name=f"level {self._level}")]
        bots.insert(self._seat - 1, _STAND_IN)
        return MatchSpec(self._game, tuple(bots), self._seed, self._clock, max_turns=_MAX_TURNS)

    def _play_games(self) -> None:
        while not self._leaving:
            with closing(Reactor()) as self._reactor, ExitStack() as cleanup:
                self._errands.run_on(self._reactor)
                self._start_game(cleanup)
                self.changed()
                self._reactor.run()

    def _start_game(self, cleanup: ExitStack) -> None:
        spec, index = self._spec(), self._seat - 1
        referee = make_referee(self._game, len(spec.bots), spec.seed)
        recording = Recording(
            header_of(spec), referee, live=True, sight=lambda game: game.view(index)
        )
        events: list[Event] = []

        def add(event: Event) -> None:
            recording.add(event)
            events.append(event)
            self.changed()

        def on_turn(
            turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
        ) -> None:
            add(turn_of(turn, seats, actions, referee.record()))

        def on_end(result: Result) -> None:
            add(End(result))
            at_end.close()

        for event in self._kept:
            if isinstance(event, Turn):
                referee.play(event.actions)
            add(event)
        journal = Journal(lambda seat, line: None if recording.result else add(Note(seat, line)))
        table = Table(self._reactor, journal, spec.clock, spec.limits)
        pool = cleanup.enter_context(closing(SearchPool(self._reactor, len(self._opponents))))
        at_end = cleanup.enter_context(ExitStack())
        person: U3tPerson | BombermanPerson
        if isinstance(referee, U3tReferee):
            person = U3tPerson(table, index, referee.position)
        else:
            person = BombermanPerson(table, index)
        seats = [
            person if other == index else self._bot(table, spec, referee, other, pool, at_end)
            for other in range(len(spec.bots))
        ]
        match = at_end.enter_context(closing(Match(spec, table, referee, seats, [on_turn], on_end)))
        match.pace = 0.0 if self._is_u3t else spec.clock.move_ms / 1000
        self._person, self._recording, self._events = person, recording, events
        match.start()

    def _bot(
        self,
        table: Table,
        spec: MatchSpec,
        referee: Referee,
        index: int,
        pool: SearchPool,
        at_end: ExitStack,
    ) -> Seat:
        bot, move_ms = spec.bots[index], spec.clock.move_ms
        if self._level and isinstance(referee, U3tReferee):
            engine = Opponent(self._level, spec.seed)
            at_end.callback(engine.stop.set)
            return BuiltinSeat(
                table, index, bot.name, engine.choose, referee.position, move_ms, pool
            )
        if bot.protocol == "builtin":
            # Every search must be done well before the tick.
            return make_builtin_seat(table, spec, referee, index, move_ms // 4, pool)
        return make_seat(table, spec, referee, index, pool)
