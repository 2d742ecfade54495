"""A bot that speaks START/STOP frames."""

import re
from collections import deque
from typing import Protocol

from bomber._core import FrameReader, decode_action, encode_frame, excerpt, winner_in
from bomber.errors import ProtocolError
from bomber.match.referee import Outcome
from bomber.match.seats.process import SHORT_ACTION, ProcessSeat, UnaskedAnswerError
from bomber.match.seats.seating import Seating

_ACTION_LABEL = re.compile(rb"action( [0-9]+)?")
_HELD_BYTES = 256  # what an action that waits for its turn counts for, besides its body


class FrameBodies(Protocol):
    """Where a bot's frames come from: the referee, or another format of its game."""

    def settings(self) -> bytes: ...
    def view(self, seat: int) -> bytes: ...


class FramesSeat(ProcessSeat):
    """It sends the referee's own views, unless it is given other `bodies`."""

    # Few attributes in the dictionary keep all of them quick to reach.
    __slots__ = "_ahead", "_ahead_bytes", "numbers_actions", "seating"

    can_retry = True

    def __init__(self, seating: Seating, bodies: FrameBodies | None = None) -> None:
        super().__init__(seating)
        self.warm = False
        self._bodies = bodies or seating.referee
        self.seating = seating
        game = seating.spec.game
        self.numbered_turns = game.numbered_turns or bool(
            game.dialect and game.dialect.numbered.get(self.name)
        )
        self._reader = FrameReader(self._on_frame, self.log.write, self.context.limits.frame_bytes)
        self.read = self._reader.feed
        self.numbers_actions = False  # whether it has sent `action T`
        self._asked = self._answered = 0
        self._ahead: deque[tuple[str | None, int]] = deque()  # its next turns' actions, and sizes
        self._ahead_bytes = 0
        self._is_stale = False  # whether its frames are still those of its last game

    def start(self) -> None:
        super().start()
        if self.is_reused:
            self._is_stale = True
            self.await_ready()
        self.send(encode_frame(b"player", b"%d\n" % (self.index + 1)))

    def begin(self) -> None:
        super().begin()
        if self.status == "ok":
            self.send(encode_frame(b"settings", self._bodies.settings()))

    def ask(self) -> None:
        body = self._bodies.view(self.index)
        self.ask_about(_with_retry_line(body, self.refusals[-1].why) if self.refusals else body)

    def ask_about(self, body: bytes) -> None:
        if winner_in(body) is not None:
            self._tell_end(body)
            return
        if self.released:
            self.released, self._answered = False, self._asked
        if not self._ahead:
            self.prompt(self._next_frame(body))
            return
        action, size = self._ahead.popleft()
        self._ahead_bytes -= size + _HELD_BYTES
        self.start_clock()
        self.send(self._next_frame(body))
        if self.status == "ok":
            self._take_action(action, size)

    def finish(self, outcome: Outcome) -> None:
        if not self.released and self.status == "ok":
            self._tell_end(b"WINNER %d\n" % (outcome.winner or -1))
        super().finish(outcome)

    def expire(self) -> None:
        if self._is_stale:
            self.fail("not_started", "did not answer `player` with `ready`")
            return
        if not self.missed and (self._reader.label or self._reader.unfinished):
            self.log.remark("its output stops short of a whole `STOP action` line")
        super().expire()

    def _tell_end(self, body: bytes) -> None:
        self.release()
        self._ahead.clear()
        self.send(self._next_frame(body))

    def _next_frame(self, body: bytes) -> bytes:
        self._asked += 1
        return encode_frame(b"turn %d" % self._asked if self.numbered_turns else b"turn", body)

    def _on_frame(self, label: bytes, body: bytes) -> None:
        if label == b"ready" and not self.has_answered:
            self.can_start_anew = True
            if self._is_stale:
                self._is_stale = False
                self.proceed()
            return
        if self._is_stale:
            return
        if label != b"action":
            if not _ACTION_LABEL.fullmatch(label):
                raise ProtocolError(
                    f"sent {excerpt(b'START ' + label)} where 'START action' was due"
                )
            self.numbers_actions = True
        self.has_answered = True
        # Replies carry no turn number to trust, so the n-th reply answers the n-th turn.
        self._answered += 1
        if self._answered > self._asked:
            self._hold(label, body)
        elif self._answered == self._asked and self.waiting:
            self._take_action(decode_action(body), len(body))

    def _hold(self, label: bytes, body: bytes) -> None:
        """Keep an action for its turn. Only its number tells it from a second answer."""
        if label != b"action %d" % self._answered:
            raise UnaskedAnswerError(
                "sent an action that no turn asked for; send one for each turn"
            )
        self._ahead.append((decode_action(body), len(body)))
        self._ahead_bytes += len(body) + _HELD_BYTES
        if self._ahead_bytes > self.context.limits.frame_bytes:
            raise UnaskedAnswerError("sent more actions ahead of their turns than --frame-mb holds")

    def _take_action(self, action: str | None, size: int) -> None:
        if size > SHORT_ACTION and action:
            self.spend_room(action, size)
        self.answer(action)


def _with_retry_line(body: bytes, why: str) -> bytes:
    """Bots find the board by counting from the top, and the legal moves in the last line."""
    last = body.rfind(b"\n", 0, -1) + 1
    place = last if body.startswith(b"LEGAL", last) else len(body)
    return b"%bRETRY %b\n%b" % (body[:place], why.encode(errors="replace"), body[place:])
