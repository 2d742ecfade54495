"""The process that serves live games. It reads what `broadcast` sends, until that ends."""

import os
import sys
from collections import deque
from contextlib import suppress
from threading import Event
from time import perf_counter

import msgspec

from bomber.games.registry import decode_game
from bomber.replay.records import End, Header
from bomber.system.cores import give_way
from bomber.system.workers import given_listener
from bomber.web.http.access import is_local
from bomber.web.http.server import serving
from bomber.web.live.broadcast import Pulse, Record, Showing, TableEvent
from bomber.web.messages import Ending, Mark
from bomber.web.recording import Recording, live_recording
from bomber.web.site import PUBLIC_VIEW, Home, Site

FINISHED_KEPT = 24
BOARDS_SHOWN = 12

_OPENING_SECONDS = 10


class TableCard(msgspec.Struct):
    number: int
    players: tuple[str, ...]
    turns: int
    ending: Ending | None
    live: bool
    latest_mark: Mark | None
    scene: object


class Tables(msgspec.Struct):
    tables: list[TableCard]
    rules: object


class TablesSite(Site):
    """The site of a host's live games. If it `is_public`, it keeps only what is fit to publish."""

    def __init__(self, showing: Showing, is_public: bool) -> None:
        home = Home("game", "Live game") if showing.lone_game else Home("tables", "Live tables")
        home.left_out, home.is_live = PUBLIC_VIEW if is_public else None, True
        super().__init__(home, showing.game)
        self._showing, self._is_public = showing, is_public
        self._has_visitor = False
        self._opened = Event()
        self._heard_up_to = perf_counter()
        self._rules: object = None  # a server's tables all have the same
        self._recordings: dict[int, Recording] = {}
        self._finished: deque[int] = deque()

    def hear(self, number: int, record: Record) -> None:
        if isinstance(record, Pulse):
            self._heard_up_to = record.time
            return
        number = 1 if self._showing.lone_game else number
        if isinstance(record, Header):
            self._open(number, record)
        else:
            self._recordings[number].follow(record)
        if isinstance(record, End):
            self._finished.append(number)
            if len(self._finished) > FINISHED_KEPT:
                del self._recordings[self._finished.popleft()]
        self.changed()

    def abandon(self) -> None:
        for recording in self._recordings.values():
            recording.abandon()

    def on_visit(self) -> None:
        if not self._has_visitor:
            self._has_visitor = True
            with suppress(OSError):  # the host has gone
                os.write(1, b"\n")  # which lets it start

    def lag(self) -> float:
        return perf_counter() - self._heard_up_to

    def recording(self, number: int) -> Recording:
        if self._showing.lone_game:  # its page may be a moment ahead of it
            self._opened.wait(_OPENING_SECONDS)
        return self._recordings.get(number) or super().recording(number)

    def overview(self) -> Tables:
        """Games in play, the oldest first, then finished ones, the newest first."""
        tables = sorted(
            self._recordings.copy().items(),
            key=lambda table: (1, -table[0]) if table[1].result else (0, table[0]),
        )
        cards = []
        for place, (number, recording) in enumerate(tables):
            turns = recording.turns
            scene = recording.frame(turns).scene if place < BOARDS_SHOWN else None
            players, ending, marks = recording.header.players, recording.ending, recording.marks()
            mark = marks[-1] if marks else None
            cards.append(TableCard(number, players, turns, ending, recording.is_live, mark, scene))
        return Tables(cards, self._rules)

    def _open(self, number: int, header: Header) -> None:
        guarded = not self._showing.reveal
        recording = live_recording(header, is_public=self._is_public, guarded=guarded)
        self._recordings[number], self._rules = recording, recording.rules
        self._opened.set()


def main() -> None:
    give_way()
    listener = given_listener()
    events = map(msgspec.json.Decoder(TableEvent, dec_hook=decode_game).decode, sys.stdin.buffer)
    # A host that is killed may leave half a line.
    with suppress(msgspec.DecodeError):
        first = sys.stdin.buffer.readline()
        showing = msgspec.json.decode(first, type=Showing, dec_hook=decode_game)
        site = TablesSite(showing, is_public=not is_local(listener))
        with serving(site, listener, showing.host):
            try:
                for event in events:
                    site.hear(*event)
            finally:
                site.abandon()
