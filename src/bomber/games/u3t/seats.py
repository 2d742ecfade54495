"""Ultimate Tic-Tac-Toe bots that answer in lines: u3tp engines and CodinGame bots."""

import re
from abc import abstractmethod
from collections.abc import Sequence

from bomber._core import LineReader, Random, U3t, excerpt
from bomber.errors import ProtocolError
from bomber.games.u3t import codingame, u3tp
from bomber.games.u3t.referee import U3tReferee
from bomber.match.seats.codingame import launcher
from bomber.match.seats.hints import silence_hint
from bomber.match.seats.process import ProcessSeat, UnaskedAnswerError
from bomber.match.seats.seating import Seating

_MANY_LINES = 64
_POSSIBLE_REPLY = re.compile(rb"^([^\S\n]*(?:bestmove|u3tp|\d\d(?!\S)).*)\n", re.M)
_INFO_LINE = re.compile(rb"^info .*\n", re.M)
_LESSER_LINE = re.compile(rb" multipv +(?!1\b)")
_SCORED_LINE_BYTES = 1024  # of an `info` line, in which its score is looked for


class _LineSeat(ProcessSeat):
    def __init__(self, seating: Seating, command: Sequence[str] = ()) -> None:
        super().__init__(seating, command)
        assert isinstance(seating.referee, U3tReferee)
        self.margin = self.context.clock.margin_ms / 1000
        self._referee = seating.referee
        self._reader = LineReader(self.context.limits.frame_bytes)
        self.read = self._read_lines

    @abstractmethod
    def _read_lines(self, data: bytes) -> None: ...

    def _take_move(self, move: str) -> None:
        self.has_answered = True
        if not self.waiting:
            raise UnaskedAnswerError("sent a move that was not asked for; send one for each turn")
        self.answer(move[:40])


class U3tpSeat(_LineSeat):
    """The seat of a u3tp engine. It sends each move with `move`, as u3tp-simple engines need."""

    can_start_anew = True
    farewell = b"quit\n"
    _greeted = False
    _moves_sent = 0
    _best_info = b""  # the latest `info` line with a score for the best move

    def start(self) -> None:
        super().start()
        if self.status == "ok":
            self.await_ready()
            if self.is_reused:  # some engines know only the one, and some only the other
                self.send(b"position startpos\nclear\n")
            # An engine answers whichever it knows, so neither kind is kept waiting.
            self.send(b"u3tp-simple\nu3tp\n")
            if self.sink:
                self._read_line(b"u3tpok")

    def expire(self) -> None:
        if self._greeted:
            super().expire()
        else:
            self.has_read = self.has_shown_life
            fault = f"did not answer `u3tp` with `u3tpok`; {silence_hint(self.has_read)}"
            self.fail("not_started", fault, "no_handshake")

    def ask(self) -> None:
        history, clock = self._referee.history, self.context.clock
        commands = "".join([f"move {move}\n" for move in history[self._moves_sent :]])
        self._moves_sent, self._best_info = len(history), b""
        self.score = None
        if clock.total_ms:
            left = max(1, int(self.left * 1000))
            commands += f"setconstraint -time total {left}ms+{clock.increment_ms}ms\n"
        self.prompt(f"{commands}go\n".encode())

    def _read_lines(self, data: bytes) -> None:
        lines = self._reader.feed(data or b"\n")
        if len(lines) < _MANY_LINES:
            for line in filter(None, lines):
                self._read_line(line)
            return
        # Looking at each of a flood's lines in Python would hold up the game.
        *parts, rest = _POSSIBLE_REPLY.split(b"\n".join(lines) + b"\n")
        for chatter, line in zip(parts[::2], parts[1::2], strict=True):
            self._log_chatter(chatter)
            self._read_line(line)
        self._log_chatter(rest)

    def _log_chatter(self, lines: bytes) -> None:
        if b"info " in lines:
            for line in _INFO_LINE.findall(lines)[-_MANY_LINES:]:
                self._read_line(line)
            lines = _INFO_LINE.sub(b"", lines)
        self.log.write(lines)

    def _read_line(self, line: bytes) -> None:
        if line.startswith(b"info "):
            if b" score " in line and not _LESSER_LINE.search(line):
                self._best_info = line[:_SCORED_LINE_BYTES]
            return
        text = line.decode(errors="replace")
        if self._greeted and (move := u3tp.parse_reply(text)):
            self.score = u3tp.parse_score(self._best_info or line[:_SCORED_LINE_BYTES])
            self._take_move(move)
        elif not u3tp.is_handshake_reply(text):
            self.log.write(line + b"\n")
        elif not self._greeted:
            self._greeted = True
            self.send(self._standing_orders().encode())
            self.proceed()

    def _standing_orders(self) -> str:
        clock = self.context.clock
        orders = ""  # with no limit of any kind, the engine's own default must end its search
        if clock.move_ms:
            orders = f"setconstraint -time move {clock.move_ms}ms\n"
        elif clock.nodes or clock.total_ms:
            orders = "setconstraint -time inf\n"
        if clock.nodes:
            orders += f"setconstraint -node count {clock.nodes}\n"
        if self._referee.position.codingame:
            orders += "setoption -Rules codingame\n"
        return orders


class CodinGameSeat(_LineSeat):
    first_took = 0.0
    loose_line: bytes | None = None  # the first that CodinGame's own referee would refuse

    def __init__(self, seating: Seating) -> None:
        super().__init__(seating, (*launcher(), *seating.command))
        self.warm = False
        self._seed = seating.spec.seed  # decides the order in which legal moves are listed

    def ask(self) -> None:
        history = self._referee.history
        last, rng = history[-1] if history else None, Random(self._seed * 128 + len(history))
        self.prompt(codingame.encode_turn(self._referee.position, last, rng))

    def _read_lines(self, data: bytes) -> None:
        lines = self._reader.feed(data or b"\n")
        if data and self.loose_line is None:
            self.loose_line = next((line for line in lines if not line[:1].isdigit()), None)
        for line in filter(None, lines):
            self._read_line(line)

    def sample_input(self) -> bytes:
        return codingame.encode_turn(U3t(), None)

    def _read_line(self, line: bytes) -> None:
        if not line.strip():
            return
        try:
            move = codingame.parse_move(line.decode(errors="replace"))
        except ValueError:
            raise ProtocolError(f"printed {excerpt(line)} where `row col` was due") from None
        self._take_move(move)
        self.first_took = self.first_took or self.took
