"""Plays Bomberman or Ultimate Tic-Tac-Toe in START/STOP frames, on stdin and stdout."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from bomber.errors import BomberError, ProtocolError
from bomber.games.bomberman import frames as bomberman_frames
from bomber.games.bomberman.client.observation import (
    BombermanFunction,
    BombermanObservation,
    ask_bomberman,
)
from bomber.games.bomberman.moves import LETTERS
from bomber.games.u3t.client import U3tFunction, U3tObservation, ask_u3t
from bomber.games.u3t.referee import position_from_view
from bomber.match.spec import Limits
from bomber.protocols.frames import FrameReader, encode_frame, excerpt, winner_in
from bomber.system.stdout import send


def play_frames(bot: BombermanFunction | U3tFunction) -> int | None:
    """Play one game under a dispatcher. The settings say which game, and so what `bot` is given.

    It returns the number on the WINNER line, or None if the input ends without one.
    """
    seat, answer = None, None
    for label, body in _frames():
        kind, _, turn = label.partition(b" ")
        if kind == b"player":
            if body.strip() not in (b"1", b"2", b"3", b"4"):
                raise BomberError(f"expected a seat from 1 to 4, not {excerpt(body)}")
            seat = int(body) - 1
        elif kind == b"settings" and seat is not None:
            answer = _answerer(bot, body, seat)
        elif kind != b"turn" or answer is None:
            raise BomberError(f"expected `player`, `settings`, then `turn`, not {excerpt(label)}")
        elif (winner := winner_in(body)) is not None:
            return winner
        else:
            label = b"action %b" % turn if turn else b"action"
            send(encode_frame(label, answer(body).encode()))
    return None


def _answerer(bot: Any, settings: bytes, seat: int) -> Callable[[bytes], str]:
    """A function from the body of a turn to the body of its action."""

    def answer_u3t(body: bytes) -> str:
        with _readable():
            position = position_from_view(settings, body)
        if position.to_move != seat or position.result is not None:
            return ""
        return ask_u3t(bot, U3tObservation(position)) + "\n"

    def answer_bomberman(body: bytes) -> str:
        with _readable():
            view = reader.read(body)
        if seat not in view.living():
            return ""
        return LETTERS[ask_bomberman(bot, BombermanObservation(view, seat))] + "\n"

    if settings.split()[:1] == [b"RULES"]:
        return answer_u3t
    with _readable():
        reader = bomberman_frames.TurnReader(settings)
    return answer_bomberman


def _frames() -> Iterator[tuple[bytes, bytes]]:
    frames: deque[tuple[bytes, bytes]] = deque()
    reader = FrameReader(lambda *frame: frames.append(frame), lambda _: None, Limits().frame_bytes)
    while True:
        data = os.read(sys.stdin.fileno(), 1 << 20)
        with _readable():
            reader.feed(data)
        while frames:
            yield frames.popleft()
        if not data:
            return


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except (ValueError, OverflowError, ProtocolError) as error:
        raise BomberError(f"cannot read what the dispatcher sent: {error}") from None
