"""The process that serves live games. It reads what `broadcast` sends, until that ends."""

import socket
import sys
from collections import deque
from contextlib import suppress
from itertools import islice
from pathlib import Path

import msgspec

from bomber.games.registry import decode_game
from bomber.replay.records import End, Header, Statement, Turn
from bomber.replay.replayer import Replayer, make_replayer
from bomber.system.cores import give_way
from bomber.viewer.http.server import serving
from bomber.viewer.live.broadcast import Channel, TableEvent
from bomber.viewer.messages import Ending
from bomber.viewer.recording import Recording
from bomber.viewer.site import Home, Site

FINISHED_KEPT = 24
BOARDS_SHOWN = 12


class TableCard(msgspec.Struct):
    number: int
    players: tuple[str, ...]
    turns: int
    ending: Ending | None
    scene: object


class Tables(msgspec.Struct):
    tables: list[TableCard]
    rules: object


class TablesSite(Site):
    def __init__(self, page: Path | None, lone_game: bool, reveal: bool) -> None:
        home = Home("game", "Live game") if lone_game else Home("tables", "Live tables")
        super().__init__(home, page)
        self._reveal = reveal
        self._rules: object = None  # a server's tables all have the same
        self._recordings: dict[int, Recording] = {}
        self._replayers: dict[int, Replayer] = {}
        self._finished: deque[int] = deque()

    def hear(self, number: int, record: Header | Turn | Statement | End) -> None:
        if isinstance(record, Header):
            self._open(number, record)
        else:
            if isinstance(record, Turn):
                self._replayers[number].follow(record)
            elif isinstance(record, Statement):
                self._replayers[number].hear(record)
            self._recordings[number].add(record)
        if isinstance(record, End):
            del self._replayers[number]
            self._finished.append(number)
            if len(self._finished) > FINISHED_KEPT:
                del self._recordings[self._finished.popleft()]
        self.changed()

    def recording(self, number: int) -> Recording:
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
            cards.append(
                TableCard(number, recording.header.players, turns, recording.ending, scene)
            )
        return Tables(cards, self._rules)

    def _open(self, number: int, header: Header) -> None:
        replayer = self._replayers[number] = make_replayer(header)
        recording = Recording(header, replayer, live=True, guarded=not self._reveal)
        self._recordings[number], self._rules = recording, recording.rules


def main() -> None:
    channel = msgspec.json.decode(sys.argv[1], type=Channel)
    give_way()
    site = TablesSite(
        Path(channel.page) if channel.page else None, channel.lone_game, channel.reveal
    )
    events = map(msgspec.json.Decoder(TableEvent, dec_hook=decode_game).decode, sys.stdin.buffer)
    # A host that is killed may leave half a line.
    with suppress(msgspec.DecodeError):
        for event in islice(events, channel.lone_game):
            site.hear(*event)  # so that the page finds its game
        with serving(site, socket.socket(fileno=channel.listener), channel.host):
            for event in events:
                site.hear(*event)


if __name__ == "__main__":
    main()
