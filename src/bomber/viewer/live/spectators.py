"""The process that serves live games. It reads what `broadcast` sends, until that ends."""

import socket
import sys
from collections import deque
from contextlib import suppress
from itertools import islice

import msgspec

from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.rules import Rules
from bomber.match.referee import Referee
from bomber.replay.records import End, Header, Turn
from bomber.runner.seating import make_referee
from bomber.system.cores import give_way
from bomber.viewer.http.server import serving
from bomber.viewer.live.broadcast import Channel, TableEvent
from bomber.viewer.messages import Ending
from bomber.viewer.recording import Recording
from bomber.viewer.scenes import Scene, common_sight
from bomber.viewer.site import Home, Site

FINISHED_KEPT = 24
BOARDS_SHOWN = 12


class TableCard(msgspec.Struct):
    number: int
    players: tuple[str, ...]
    turns: int
    ending: Ending | None
    scene: Scene | None


class Tables(msgspec.Struct):
    tables: list[TableCard]
    rules: Rules | None


class TablesSite(Site):
    def __init__(self, lone_game: bool, reveal: bool) -> None:
        super().__init__(Home("game", "Live game") if lone_game else Home("tables", "Live tables"))
        self._reveal = reveal
        self._rules: Rules | None = None  # a server's tables all have the same
        self._recordings: dict[int, Recording] = {}
        self._referees: dict[int, Referee] = {}
        self._finished: deque[int] = deque()

    def hear(self, number: int, record: Header | Turn | End) -> None:
        if isinstance(record, Header):
            self._open(number, record)
        else:
            if isinstance(record, Turn) and number in self._referees:
                self._referees[number].play(record.actions)
            self._recordings[number].add(record)
        if isinstance(record, End):
            self._referees.pop(number, None)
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
        game, sight = header.game, None
        if isinstance(game, BombermanGame):
            self._referees[number] = make_referee(game, len(header.players), header.seed)
            self._rules = game.rules
            sight = None if self._reveal or game.rules.view_radius else common_sight
        self._recordings[number] = Recording(
            header, self._referees.get(number), live=True, guarded=not self._reveal, sight=sight
        )


def main() -> None:
    channel = msgspec.json.decode(sys.argv[1], type=Channel)
    give_way()
    site = TablesSite(channel.lone_game, channel.reveal)
    events = map(msgspec.json.Decoder(TableEvent).decode, sys.stdin.buffer)
    # A host that is killed may leave half a line.
    with suppress(msgspec.DecodeError):
        for event in islice(events, channel.lone_game):
            site.hear(*event)  # so that the page finds its game
        with serving(site, socket.socket(fileno=channel.listener), channel.host):
            for event in events:
                site.hear(*event)


if __name__ == "__main__":
    main()
