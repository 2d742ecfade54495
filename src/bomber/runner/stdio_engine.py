"""A built-in referee on the engine's side of a dispatcher's wire."""

import os
import sys
from collections import deque
from itertools import count
from typing import BinaryIO

from bomber.adapters.frame_bodies import FrameBodies
from bomber.errors import BomberError, ProtocolError
from bomber.match.referee import IllegalActionError, Referee
from bomber.protocols.frames import NO_ACTION, FrameReader, encode_frame, excerpt


class Dispatcher:
    """The program at the other end of stdin and stdout."""

    def __init__(self, source: int, sink: BinaryIO) -> None:
        self._source = source
        self._sink = sink
        self._frames: deque[tuple[bytes, bytes]] = deque()
        # The dispatcher has its own limit, and a lower one here would let a bot void the game.
        self._reader = FrameReader(
            lambda *frame: self._frames.append(frame), lambda stray: None, sys.maxsize
        )

    def read_seats(self) -> int:
        body = self._receive(b"players").strip()
        if not body.isdigit() or len(body) > 9:
            raise BomberError(f"expected a number of players, not {excerpt(body)}")
        return int(body)

    def referee(self, referee: Referee, bodies: FrameBodies, seats: int, max_turns: int) -> None:
        """Every seat gets a frame in every turn, and the last turn's frames name the winner."""
        self._send(b"settings", bodies.settings())
        actions: list[str | None] = []
        for turn in count(1):
            is_last = not referee.acting or 0 < max_turns < turn
            for seat in range(seats):
                place = b"%d %d" % (turn, seat + 1)
                if is_last or not referee.acting:
                    body = b"WINNER %d\n" % (referee.outcome().winner or -1)
                else:
                    body = bodies.view(seat)
                self._send(b"turn " + place, body)
                reply = self._receive(b"action " + place, b"actions " + place)
                if is_last or seat not in referee.acting:
                    continue
                action = reply.decode(errors="replace").strip()
                actions.append(None if action == NO_ACTION else action)
                if len(actions) == len(referee.acting):
                    try:
                        referee.play(actions)
                    except IllegalActionError as error:
                        print(f"seat {seat + 1} loses: {error}", file=sys.stderr)
                    actions = []
            if is_last:
                return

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
