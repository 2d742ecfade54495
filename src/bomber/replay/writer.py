"""Writes a replay while its game is played."""

import gzip
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from io import BufferedIOBase
from pathlib import Path

import msgspec

from bomber._core import turn_record
from bomber.errors import BomberError, HostError, InputError
from bomber.match.audience import Audience
from bomber.match.blame import is_shortage
from bomber.match.referee import Referee, StateRecord
from bomber.match.result import Result
from bomber.match.seat import Seat
from bomber.match.spec import MatchSpec
from bomber.replay.records import FORMAT, VERSION, End, Event, Header, Note, Retry, Statement, Turn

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
        spec.faults_last,
        start,
        tuple([bot.protocol for bot in spec.bots]),
        spec.clocks if any(bot.clock for bot in spec.bots) else (),
        spec.faults_last,
    )


turn_of = partial(turn_record, Turn)


class ReplayWriter(Audience):
    """Writes a game's replay to `path`.

    If `live`, each turn reaches the file at once. With None, it does unless all bots are instant.
    """

    def __init__(self, path: Path | str, live: bool | None = None) -> None:
        self._path, self._live = str(path), live
        self._file: BufferedIOBase | None = None
        self._unwritten: list[Header | Event] = []

    def on_start(self, spec: MatchSpec, referee: Referee) -> None:
        path, live = self._path, self._live
        if live is None:
            live = not all(bot.is_builtin and not spec.searches(bot) for bot in spec.bots)
        self._is_first_turn, self._batch = True, 1 if live else _BATCH_TURNS
        self._has_retries = any(clock.retries for clock in spec.clocks)
        self._unwritten = [header_of(spec, referee.first_record())]
        try:
            self._file = gzip.open(path, "wb", 6) if path.endswith(".gz") else open(path, "wb")  # noqa: SIM115
        except OSError as error:
            self._fail(HostError if is_shortage(error) else InputError, error)
        if live:
            self._flush()

    def on_turn(
        self, turn: int, referee: Referee, seats: Sequence[Seat], actions: Sequence[str | None]
    ) -> None:
        record = turn_of(turn, seats, actions, referee.record())
        if self._is_first_turn:
            self._is_first_turn = False
            if referee.has_own_settings:
                settings = referee.settings().decode(errors="replace")
                record = msgspec.structs.replace(record, settings=settings)
        if self._has_retries:
            retries = [Retry(seat.index + 1, *each) for seat in seats for each in seat.refusals]
            record = msgspec.structs.replace(record, retries=retries or None)
        self._unwritten.append(record)
        if len(self._unwritten) >= self._batch:
            self._flush()

    def on_note(self, seat: int, line: str) -> None:
        self._unwritten.append(Note(seat, line))

    def on_statement(self, label: str, body: str) -> None:
        self._unwritten.append(Statement(label, body))

    def on_end(self, result: Result) -> None:
        self._unwritten.append(End(result))
        self._flush(last=True)

    def close(self) -> None:
        """Keep what there is of a game that did not reach its end."""
        with suppress(BomberError):
            self._flush(last=True)

    def report(self, error: BomberError) -> None:
        """The replay cannot be written, and nothing more will be."""
        raise error from None

    def _flush(self, last: bool = False) -> None:
        records, self._unwritten = self._unwritten, []
        if not (file := self._file):
            return
        try:
            file.write(_ENCODER.encode_lines(records))
            if last:
                self._file = None
                file.close()
            else:
                file.flush()
        except OSError as error:
            self._file = None
            with suppress(OSError):
                file.close()
            self._fail(HostError, error)

    def _fail(self, kind: type[BomberError], error: OSError) -> None:
        self.report(kind(f"{self._path}: cannot write the replay: {error.strerror}"))


def recording_to(path: Path | str | None) -> list[Audience]:
    """The audiences of a game that is recorded only if a path is given."""
    return [ReplayWriter(path)] if path else []
