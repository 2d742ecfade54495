"""What the host of `serve-tcp` sees: who joined, who won, and on a terminal a live board."""

from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING

import click

from bomber.cli.terminal.live_area import LiveArea, can_redraw
from bomber.cli.terminal.output import describe, log, print_json
from bomber.games.bomberman.picture import picture
from bomber.games.bomberman.server.table import ServerTable
from bomber.match.audience import Audience
from bomber.match.loop import TurnListener
from bomber.match.result import Result

if TYPE_CHECKING:
    from bomber.web.live.broadcast import Broadcast

_FRAME_SECONDS = 1 / 30


class _Scroll(LiveArea):
    """Prints each picture below the last."""

    def draw(self, lines: list[str]) -> None:
        log("\n".join(lines))

    def lift(self) -> None:
        pass


class Console:
    def __init__(self, as_json: bool, board: bool, broadcast: "Broadcast | None") -> None:
        self.watching = board or bool(broadcast)
        self._broadcast = broadcast
        self._as_json = as_json
        self._area = (LiveArea() if can_redraw() else _Scroll()) if board else None
        self._shown: ServerTable | None = None
        self._next_frame = 0.0

    def say(self, line: str) -> None:
        if self._area:
            self._area.lift()
        log(line)

    def on_start(self, table: ServerTable) -> Sequence[TurnListener]:
        return [lambda *_: self._on_turn(table)] if self._area else []

    def audience(self, table: ServerTable) -> Audience | None:
        return self._broadcast.open_table(table.number, table.spec) if self._broadcast else None

    def on_result(self, table: ServerTable, result: Result) -> None:
        if self._area and table is self._shown:
            self._draw(self._area, table)
            self._area.keep()
            self._shown = None
        elif self._area:
            self._area.lift()
        line = f"table {table.number}, seed {result.seed}: {describe(result)}"
        if self._as_json:
            log(line)
            print_json(result)
        else:
            click.echo(line)

    def _on_turn(self, table: ServerTable) -> None:
        self._shown = self._shown or table
        if self._area and table is self._shown and perf_counter() >= self._next_frame:
            self._next_frame = perf_counter() + _FRAME_SECONDS
            self._draw(self._area, table)

    def _draw(self, area: LiveArea, table: ServerTable) -> None:
        game, names = table.referee.game, [seat.name for seat in table.seats]
        area.draw(picture(game, names, f"table {table.number}, turn {game.turn}"))
