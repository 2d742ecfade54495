"""Runs an old-style CodinGame referee. docs/game-author.md has its lines."""

import re
from collections import deque
from collections.abc import Sequence
from time import perf_counter

from bomber._core import LineReader, Timer, excerpt
from bomber.errors import EngineError, ProtocolError
from bomber.games.external.codingame.game import RefereeGame
from bomber.games.external.codingame.turns import TurnCountingReferee, quote_stdout
from bomber.games.external.program_game import seed_variables
from bomber.games.external.program_referee import EXIT_SECONDS
from bomber.match.referee import Outcome
from bomber.text import printable

_DIRECTIVE = re.compile(
    rb"###(?:Input +(?P<input>\d)|Output +(?P<output>\d) +(?P<count>\d{1,4})"
    rb"|Error +(?P<error>\d)\b(?P<reason>.*)|End\b(?P<places>.*))"
)
_LOST = re.compile(rb"\s*Lost\b")  # CodinGame's word for a loss by the rules of the game
_OTHER_STYLE = "\nif it takes flags such as -p1, name it as runner:COMMAND"


def opening_lines(game: RefereeGame, seats: int, seed: int) -> bytes:
    seed_line = b"###Seed %d\n" % seed if game.seed_as == "line" else b""
    return seed_line + b"###Start %d\n" % seats


class LineReferee(TurnCountingReferee):
    def __init__(self, game: RefereeGame, seats: int, seed: int) -> None:
        super().__init__(game, seats, seed, game.engine_ms)
        self.acting = (0,)
        self.lines_wanted = 0  # of the acting seat
        self.unsent = [bytearray() for _ in range(seats)]  # each seat's input since its last turn
        self._opening = opening_lines(game, seats, seed)
        self._lines: deque[bytes] = deque()
        self._addressee: int | None = None
        self._knows_of_fault = False  # whether it has put a bot out, or been sent empty lines

    def outcome(self) -> Outcome:
        return self._places.outcome()

    def play(self, actions: Sequence[str | None]) -> None:
        [seat], [action] = self.acting, actions
        self._answered_view = self._views[seat]
        if action is None:
            self._places.put_out([seat + 1])
            self._knows_of_fault = True
        # Some referees would play on for ever, or let the bot that failed win.
        if self._places.is_decided:
            self._end_turns()
            self._go_on()
            return
        self.waiting = True
        self._timer.set(perf_counter() + self._patience)
        try:
            self._process.write(
                b"\n" * self.lines_wanted if action is None else f"{action}\n".encode()
            )
        except ProtocolError as error:
            self._fail(f"it {error}")
        if self._lines or self._process.exit_code is not None:
            # Not at once: the replay must get this turn before anything that follows it.
            self._lines_timer.set(0)

    def finish(self) -> None:
        if not self._has_ended_itself:  # or else it has exited already
            super().finish()

    @property
    def _has_ended_itself(self) -> bool:
        return self._places.merits is not None

    def _begin(self) -> None:
        self._reader = LineReader(self._context.limits.frame_bytes)
        self._lines_timer = Timer(self._context.reactor, self._take_lines)
        self._resources.callback(self._lines_timer.discard)
        self._run((), seed_variables(self._seed))
        self._process.write(self._opening)

    def _on_output(self, data: bytes) -> None:
        if self._fault or not self.acting:
            return
        try:
            self._lines += self._reader.feed(data or b"\n")
        except ProtocolError as error:
            self._fail(f"it {error}")
        if not data:
            self._process.stop(EXIT_SECONDS)
        self._take_lines()

    def _take_lines(self) -> None:
        while self._lines and self.waiting and self.acting:
            try:
                self._take(self._lines.popleft().removesuffix(b"\r"))
            except ValueError as error:
                self._lines.clear()
                self._fail(str(error))
        if self._lines and self.acting:
            self._process.pause_output()
        else:
            self._process.resume_output()
        if self._process.exit_code is not None:
            self._on_exit()

    def _take(self, line: bytes) -> None:
        if not line.startswith(b"###"):
            if self._addressee is None:
                self._log.write(line + b"\n")
            elif len(unsent := self.unsent[self._addressee]) < self._context.limits.frame_bytes:
                unsent += line + b"\n"
            else:
                raise ValueError("a bot's input passed the limit (--frame-mb)")
            return
        found, self._addressee = _DIRECTIVE.fullmatch(line.rstrip()), None
        if found and found["places"] is not None:
            self._declare("end", found["places"].decode(errors="replace").strip())
            self._end_turns()
            # The result waits for its exit, since its stderr may yet put a bot out.
            self._log.flush()
            self._log.hold()
            self._process.stop(EXIT_SECONDS)
            return
        digit = found and (found["input"] or found["output"] or found["error"])
        if not found or not digit or (seat := int(digit)) >= len(self._seats):
            raise ValueError(f"it sent {excerpt(line)} in a game of {len(self._seats)} bots")
        if found["input"]:
            self._addressee = seat
        elif found["error"]:
            if _LOST.match(found["reason"]):
                self._log.write(line + b"\n")
            self._blame(seat, found["reason"])
        elif count := int(found["count"]):
            self._ask(seat, count)

    def _read_errors(self) -> None:
        """Some referees write `###Error` to stderr."""
        for line in self._log.last_lines():
            found = _DIRECTIVE.fullmatch(line.encode())
            if found and found["error"] and int(found["error"]) < len(self._seats):
                self._blame(int(found["error"]), found["reason"])

    def _blame(self, seat: int, reason: bytes) -> None:
        if _LOST.match(reason):
            return
        self._knows_of_fault = True
        why = printable(reason[:300].decode(errors="replace").strip())
        self._seats[seat].fail("illegal", why or "the referee gave no reason")

    def _ask(self, seat: int, count: int) -> None:
        self._let_act(seat)
        self._views[seat] = bytes(self.unsent[seat])
        self.unsent[seat].clear()
        self.lines_wanted = count
        self._go_on()

    def _on_exit(self) -> None:
        if not self.waiting or (self._lines and self.acting):
            return
        if not self.acting:
            if self._has_ended_itself:
                self._read_errors()
                self._declare_faults()
            self._go_on()
            return
        self._read_errors()
        message = self._failure("###Input, ###Output or ###End", "ending the game")
        if self._addressee is not None:  # so its own error may have been taken for a bot's input
            message += quote_stdout(bytes(self.unsent[self._addressee]))
        if not self._knows_of_fault:
            raise EngineError(message if self._served else message + _OTHER_STYLE)
        self._end_after_failure(message)
