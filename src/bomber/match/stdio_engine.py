"""A built-in referee on the engine's side of a dispatcher's wire."""

import os
import sys
from collections import deque
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from bomber._core import NO_ACTION, FrameReader, encode_frame, excerpt
from bomber.errors import BomberError, ProtocolError
from bomber.match.game import Game
from bomber.match.journal import Journal
from bomber.match.referee import Referee
from bomber.match.run import make_match
from bomber.match.seat import Context, Seat
from bomber.match.seats.frames import FrameBodies
from bomber.match.seats.seating import Seating
from bomber.match.spec import BotSpec, MatchSpec
from bomber.system.reactor import Reactor


class Hosted(NamedTuple):
    """A game as one of our engines plays it."""

    game: Game
    seed: int
    referee: Referee
    bodies: FrameBodies
    max_turns: int


# From the number of seats, and what gives the dispatcher's seed.
Setup = Callable[[int, Callable[[], int]], Hosted]


class Dispatcher:
    """The program at the other end of stdin and stdout."""

    def __init__(self) -> None:
        self._source = sys.stdin.fileno()
        self._sink = sys.stdout.buffer
        self._seats = self._frames_sent = 0
        self._frames: deque[tuple[bytes, bytes]] = deque()
        # The dispatcher has its own limit, and a lower one here would let a bot void the game.
        self._reader = FrameReader(
            lambda *frame: self._frames.append(frame), lambda stray: None, sys.maxsize
        )

    def read_seats(self) -> int:
        body = self._receive(b"players").strip()
        if not body.isdigit() or len(body) > 9:
            raise BomberError(f"expected a number of players, not {excerpt(body)}")
        self._seats = int(body)
        return self._seats

    def referee(self, hosted: Hosted) -> None:
        """Play the game. `read_seats` comes first."""
        game, _, referee, bodies, max_turns = hosted
        self._bodies = bodies
        self._send(b"settings", bodies.settings())
        bots = (BotSpec("", "dispatcher", ()),) * self._seats
        spec = MatchSpec(game, bots, max_turns=max_turns)
        with closing(Reactor()) as reactor:
            context = Context(reactor, Journal(lambda seat, line: None), spec.clock, spec.limits)
            seats = {"dispatcher": lambda seating: _DispatchedSeat(seating, self)}
            make_match(context, spec, referee, None, [], lambda _: reactor.stop(), seats).start()
            reactor.run()
        # The dispatcher's turn is finished first, and then a whole turn names the winner.
        winner = b"WINNER %d\n" % (referee.outcome().winner or -1)
        while seat := self._frames_sent % self._seats:
            self._exchange(bodies.view(seat) if referee.acting else winner)
        for _ in range(self._seats):
            self._exchange(winner)

    def ask(self, seat: int) -> str | None:
        """Get the action of `seat`. A dispatcher expects frames for the seats before it too."""
        while True:
            shown = self._frames_sent % self._seats
            action = self._exchange(self._bodies.view(shown)).decode(errors="replace").strip()
            if shown == seat:
                return None if action == NO_ACTION else action

    def _exchange(self, body: bytes) -> bytes:
        turn, seat = divmod(self._frames_sent, self._seats)
        self._frames_sent += 1
        place = b"%d %d" % (turn + 1, seat + 1)
        self._send(b"turn " + place, body)
        return self._receive(b"action " + place, b"actions " + place)

    def _send(self, label: bytes, body: bytes) -> None:
        self._sink.write(encode_frame(label, body))
        self._sink.flush()

    def _receive(self, *labels: bytes) -> bytes:
        due = excerpt(b"START " + labels[0])
        while not self._frames:
            data = os.read(self._source, 1 << 16)
            try:
                self._reader.feed(data)
            except ProtocolError as error:
                raise BomberError(f"the dispatcher {error}") from None
            if not data and not self._frames:
                raise BomberError(f"expected {due}, but the input ended")
        label, body = self._frames.popleft()
        if label not in labels:
            raise BomberError(f"expected {due}, not {excerpt(b'START ' + label)}")
        return body


class _DispatchedSeat(Seat):
    """A bot behind the dispatcher, which keeps its clock."""

    def __init__(self, seating: Seating, dispatcher: Dispatcher) -> None:
        super().__init__(seating.context, seating.place, seating.bot.name)
        self._dispatcher = dispatcher

    def ask(self) -> None:
        self.account(self._dispatcher.ask(self.index), 0.0)

    def dismiss(self) -> None:
        print(f"seat {self.index + 1} loses: {self.fault}", file=sys.stderr)
