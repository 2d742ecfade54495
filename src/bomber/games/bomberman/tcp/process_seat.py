"""A Bomberman client that the host starts itself, with a port of its own to connect to."""

import socket
from contextlib import suppress
from dataclasses import replace

from bomber._core import Bomberman
from bomber.games.bomberman.tcp.connection import LINE_BYTES, Connection
from bomber.games.bomberman.tcp.late_lines import LateLines
from bomber.games.bomberman.tcp.seats import last_message
from bomber.games.bomberman.tcp.wire import move_parser, update_encoder
from bomber.match.referee import Outcome
from bomber.match.result import Status
from bomber.match.seats.process import ProcessSeat
from bomber.match.seats.seating import Seating
from bomber.system.reactor import READ

_HOST = "127.0.0.1"


class TcpProcessSeat(ProcessSeat):
    """The seat of a TCP client. A turn ends at the client's first line, or at the deadline.
    To keep silent is a move in this protocol, so a silent turn is counted but is no strike."""

    spectates = True

    def __init__(self, seating: Seating) -> None:
        context, command = seating.context, seating.command
        self._listener = socket.create_server((_HOST, 0))
        port = self._listener.getsockname()[1]
        if context.sandbox:
            context = replace(context, sandbox=context.sandbox._replace(port=port))
        words = [word.replace("{host}", _HOST).replace("{port}", str(port)) for word in command]
        super().__init__(seating._replace(context=context), words)
        self._game: Bomberman = seating.referee.state()
        self._encoder = update_encoder(self._game, context.clock.move_ms)
        self._parse_move = move_parser(self._game.rules)
        self._connection: Connection | None = None
        self._late = LateLines()

    def start(self) -> None:
        super().start()
        if self.status == "ok" and not self.sink:
            self.await_ready()
            self._listener.setblocking(False)
            self.context.reactor.watch(self._listener.fileno(), READ, self._accept)

    def ask(self) -> None:
        self._late.dropped = []
        self.start_clock()
        self._show(None)
        self.let_run()

    def spectate(self) -> None:
        if not self._game.alive(self.index):
            self.release()
        self._show(None)

    @property
    def has_shown_life(self) -> bool:
        return self._connection is not None

    def expire(self) -> None:
        if not self._connection:
            fault = "did not connect; its command needs {host} and {port}"
            self.fail("not_started", fault, "no_connection")
        elif moves := self._late.at_deadline():
            self.answer(moves[0])
        elif self.context.clock.total_ms:
            super().expire()
        else:
            self.count_miss()
            self.proceed()

    def dismiss(self) -> None:
        self._hang_up()
        super().dismiss()

    def finish(self, outcome: Outcome) -> None:
        self._show(last_message(self.index, outcome))
        self._hang_up()
        super().finish(outcome)

    def close(self) -> None:
        super().close()
        self._stop_listening()
        if self._connection:
            self._connection.close()

    def on_lines(self, lines: list[bytes]) -> None:
        if self.log.tap:
            for line in lines:
                self.log.tap("tcp>", line)
        for line in lines[: self._late.owed + 1]:
            self.has_answered = True
            if self._late.owed:
                self._late.drop(self._parse_move(line))
            elif self.waiting and not self.released:
                self.answer(self._parse_move(line))

    def on_progress(self) -> None:
        if self._connection and self._connection.input_ended:
            self.on_drop("disconnected", "closed its connection")

    def on_drop(self, status: Status, why: str) -> None:
        if not self.released and self._game.alive(self.index):
            self.fail(status, why)

    def _accept(self, events: int) -> None:
        with suppress(BlockingIOError, ConnectionError):
            client, _ = self._listener.accept()
            self._stop_listening()
            self._connection = Connection(self.context.reactor, client, LINE_BYTES, lambda _: None)
            self._connection.peer, self._connection.sheds_floods = self, True
            self.proceed()

    def _stop_listening(self) -> None:
        self.context.reactor.forget(self._listener.fileno())
        self._listener.close()

    def _show(self, message: str | None) -> None:
        connection = self._connection
        if send := (connection.send if connection and connection.peer else self.sink):
            send(self._encoder.encode(self.index, message))

    def _hang_up(self) -> None:
        if self._connection:
            self._connection.hang_up()
