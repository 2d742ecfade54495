"""One table of the server: it waits until its seats are full, then plays one game."""

import secrets
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter
from typing import Protocol

from msgspec.structs import replace

from bomber._core import Timer
from bomber.games.bomberman.referee import BombermanReferee
from bomber.games.bomberman.server.replays import TableReplay
from bomber.games.bomberman.server.settings import Settings
from bomber.games.bomberman.tcp.connection import Connection
from bomber.games.bomberman.tcp.seats import LockstepSeat, RealTimeSeat, TcpSeat
from bomber.games.bomberman.tcp.wire import REPLACED, update_encoder
from bomber.match.audience import Audience
from bomber.match.journal import Journal
from bomber.match.loop import TurnListener
from bomber.match.referee import Referee
from bomber.match.result import CAME_BACK, Result
from bomber.match.run import make_match
from bomber.match.seat import Context, Seat
from bomber.match.seats.builtin import SearchPool
from bomber.match.seats.seating import Seating, builtin_seat
from bomber.match.spec import BUILTIN, MOST_SEED, BotSpec, Clock, Limits, MatchSpec, builtin
from bomber.system.reactor import Reactor
from bomber.text import unused_name

_LONGEST_THOUGHT_MS = 20  # a built-in gains little from more, and other tables want the core


class TableObserver(Protocol):
    """The host's side of the server."""

    watching: bool  # whether someone looks at the games, so that they should run at a human pace

    def say(self, line: str) -> None: ...
    def on_start(self, table: "ServerTable") -> Sequence[TurnListener]: ...
    def audience(self, table: "ServerTable") -> Audience | None: ...
    def on_result(self, table: "ServerTable", result: Result) -> None: ...


def entrants_of(spec: MatchSpec, are_named: bool) -> list[BotSpec]:
    """Each seat as a contest knows it. Clients without names go by their seats."""
    entrants, built_in = [], set[str]()
    for seat, bot in enumerate(spec.bots, 1):
        if bot.is_builtin:
            built_in.add(name := unused_name(bot.name, built_in))
        else:
            name = bot.name if are_named else f"p{seat}"
        entrants.append(replace(bot, name=name))
    return entrants


def table_spec(settings: Settings, number: int) -> MatchSpec:
    bots = (
        BotSpec(name, name, (name,)) if name == "tcp" else builtin(name)
        for name in settings.players
    )
    clock = Clock(move_ms=settings.turn_ms, strikes=0)
    seed = (
        secrets.randbits(32) if settings.seed is None else (settings.seed + number - 1) & MOST_SEED
    )
    limits, faults_last = Limits(), settings.is_contest
    return MatchSpec(
        settings.game, tuple(bots), seed, clock, limits, settings.max_turns, faults_last
    )


class ServerTable:
    def __init__(
        self,
        number: int,
        settings: Settings,
        replay_path: Path | None,
        reactor: Reactor,
        pool: SearchPool,
        observer: TableObserver,
        on_end: Callable[["ServerTable"], None],
        may_hurry: Callable[["ServerTable"], bool],
    ) -> None:
        self.number = number
        self.spec = table_spec(settings, number)
        self.referee = BombermanReferee(settings.game, len(settings.players), self.spec.seed)
        self.started = False
        self.result: Result | None = None
        self.replay: TableReplay | None = None
        self._settings = settings
        self._replay_path = replay_path
        self._observer = observer
        self._on_end = on_end
        self._spectators: Audience | None = None
        self._audiences: list[Audience] = []
        self._paced_for: int | None = None  # how many lived when the pace was last settled
        self._may_hurry = may_hurry
        context = Context(reactor, Journal(self._say), self.spec.clock, Limits())
        self._encoder = update_encoder(self.referee.game, settings.turn_ms)
        self._listeners: list[TurnListener] = []
        makers = {"tcp": self._client_seat, BUILTIN: self._builtin_seat}
        threads = pool if "tcp" in settings.players else None
        self._match = make_match(
            context, self.spec, self.referee, threads, self._listeners, self._end, makers
        )
        self.seats = self._match.seats
        self.clients = [seat for seat in self.seats if isinstance(seat, TcpSeat)]
        self._reminder = Timer(reactor, self._remind)
        if self.clients and not settings.lockstep:
            self._remind()

    @property
    def teams(self) -> list[str]:
        """The names of its clients. Before the start, only of those who are here."""
        return [seat.name for seat in self.clients if seat.connection or self.started]

    def seat_of(self, name: str) -> TcpSeat | None:
        """Where a named player sits, or sat when it dropped, while it is still in the game."""
        for seat in self.clients:
            taken = seat.connection or self.started
            if taken and seat.name == name and self.referee.game.alive(seat.index):
                return seat
        return None

    def admit(self, connection: Connection, address: str, name: str | None) -> None:
        """Give the client its own seat back, or the first free one."""
        seat = self.seat_of(name) if name else None
        verb = CAME_BACK if seat else "joined"
        seat = seat or next(seat for seat in self.clients if not seat.connection)
        if name:
            seat.rename(name)
        if seat.connection:
            seat.connection.send(REPLACED)
        seat.log.remark(f"{verb} from {address}")
        seat.attach(connection)
        if not self.started and all(seat.connection for seat in self.clients):
            self.start()

    def start(self) -> None:
        self._reminder.discard()
        named = zip(self.spec.bots, self.seats, strict=True)
        bots = tuple(replace(bot, name=seat.name) for bot, seat in named)
        self.spec = replace(self.spec, bots=bots)
        self._listeners += [*self._observer.on_start(self), self._after_turn]
        if self._replay_path:
            self.replay = TableReplay(self._replay_path, self._observer.say)
        self._spectators = self._observer.audience(self)
        self._audiences = [each for each in (self.replay, self._spectators) if each]
        for audience in self._audiences:
            audience.on_start(self.spec, self.referee)
            self._listeners.append(audience.on_turn)
        for seat in self.clients:
            seat.started = True
            seat.on_presence = self._on_presence
        self.started = True
        self._set_pace()
        self._match.start()

    def interrupt(self) -> None:
        if self.started:
            self._match.interrupt()
            return
        for seat in self.clients:
            seat.finish(self.referee.outcome())
        self.close()
        self._on_end(self)

    def close(self) -> None:
        self._reminder.discard()
        self._match.close()
        for audience in self._audiences:
            audience.close()

    def _builtin_seat(self, seating: Seating) -> Seat:
        turn_ms = self._settings.turn_ms
        # With clients at the table, every searching bot must be done well before the tick.
        share = turn_ms // 4 if "tcp" in self._settings.players else turn_ms
        return builtin_seat(seating, max(1, min(share, _LONGEST_THOUGHT_MS)) if turn_ms else 0)

    def _client_seat(self, seating: Seating) -> Seat:
        if self._settings.lockstep:
            return LockstepSeat(seating, self._encoder)
        seat = RealTimeSeat(seating, self._encoder)
        seat.move_buffer = self._settings.move_buffer
        return seat

    def _say(self, seat: int, line: str) -> None:
        self._observer.say(f"table {self.number}: {line}")
        for audience in self._audiences:
            audience.on_note(seat, line)

    def _remind(self) -> None:
        """Send the first update again every turn's length, until the game starts."""
        for seat in self.clients:
            seat.show()
        self._reminder.set(perf_counter() + self._settings.turn_ms / 1000)

    def _after_turn(
        self, turn: int, referee: Referee, acted: Sequence[Seat], actions: Sequence[str | None]
    ) -> None:
        if len(referee.acting) != self._paced_for:
            self._set_pace()

    def _on_presence(self) -> None:
        self._paced_for = None

    def _set_pace(self) -> None:
        """A game that nobody plays in, watches or may come back to is played out at once."""
        settings, game = self._settings, self.referee.game
        connected = playing = False
        for seat in self.clients:
            if seat.connection:
                connected = True
                playing = playing or game.alive(seat.index)
        for seat in self.clients:
            seat.holds_table = not playing
        if connected and not settings.lockstep:
            paced = True
        elif playing:
            paced = False
        elif not self.clients:
            paced = self._observer.watching
        elif settings.tokens and any(game.alive(seat.index) for seat in self.clients):
            paced = True
        else:
            paced = not self._may_hurry(self)
        self._paced_for = len(self.referee.acting) if playing or not self.clients else None
        self._match.pace = settings.turn_ms / 1000 if paced else 0.0
        waits = settings.lockstep and playing
        self._match.hold = self._spectators.ready_at if waits and self._spectators else None

    def _end(self, result: Result) -> None:
        for audience in self._audiences:
            audience.on_end(result)
        self.close()
        self.result = result
        self._on_end(self)
