"""Writes a replay while its game is played."""

import gzip
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from bomber._core import turn_record
from bomber.errors import BomberError, HostError, InputError
from bomber.match.blame import is_shortage
from bomber.match.referee import Referee, StateRecord
from bomber.match.result import Result
from bomber.match.seat import Seat
from bomber.match.spec import MatchSpec
from bomber.replay.records import FORMAT, VERSION, End, Event, Header, Note, Statement, Turn

_ENCODER = msgspec.json.Encoder()
_BATCH_TURNS = 256


def header_of(spec: MatchSpec, start: StateRecord | None = None) -> Header:
    names = tuple(bot.name for bot in spec.bots)
    return Header(
        FORMAT,
        VERSION,
        spec.game.for_seed(spec.seed),
        spec.seed,
        names,
        spec.clock,
        spec.max_turns,
        spec.forfeits,
        start,
        tuple([bot.protocol for bot in spec.bots]),
        spec.clocks if any(bot.clock for bot in spec.bots) else (),
    )


turn_of = partial(turn_record, Turn)


class ReplayWriter:
    """`live` writes each turn through at once. Games that take microseconds do without."""

    def __init__(self, path: Path, header: Header, live: bool) -> None:
        self._path = path
        self._is_first_turn = True
        self._batch = 1 if live else _BATCH_TURNS
        try:
            self._file = gzip.open(path, "wb", 6) if path.suffix == ".gz" else path.open("wb")  # noqa: SIM115
        except OSError as error:
            kind = HostError if is_shortage(error) else InputError
            raise kind(f"{path}: cannot write the replay: {error.strerror}") from None
        self._unwritten: list[Header | Event] = [header]
        if live:
            try:
                self._flush()
            except BomberError:
                self.close()  # the caller never gets a writer to close
                raise

    def write_turn(
        self, turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
    ) -> None:
        record = turn_of(turn, seats, actions, referee.record())
        if self._is_first_turn:
            self._is_first_turn = False
            if referee.has_own_settings:
                settings = referee.settings().decode(errors="replace")
                record = msgspec.structs.replace(record, settings=settings)
        self._unwritten.append(record)
        if len(self._unwritten) >= self._batch:
            self._flush()

    def write_note(self, seat: int, text: str) -> None:
        self._unwritten.append(Note(seat, text))

    def write_statement(self, statement: Statement) -> None:
        self._unwritten.append(statement)

    def write_end(self, result: Result) -> None:
        self._unwritten.append(End(result))
        self._flush(last=True)

    def close(self) -> None:
        """Keep what there is of a game that did not reach `write_end`."""
        if not self._file.closed:
            with suppress(BomberError):
                self._flush(last=True)
            with suppress(OSError):
                self._file.close()

    def _flush(self, last: bool = False) -> None:
        records, self._unwritten = self._unwritten, []
        try:
            self._file.write(_ENCODER.encode_lines(records))
            if last:
                self._file.close()
            else:
                self._file.flush()
        except OSError as error:
            raise HostError(f"{self._path}: cannot write the replay: {error.strerror}") from None
