"""Writes the replay of a game whose actions are known already."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from bomber.match.game import Game
from bomber.match.journal import Journal
from bomber.match.loop import TurnListener
from bomber.match.result import Result
from bomber.match.run import make_match
from bomber.match.seat import Context, Seat
from bomber.match.seats.seating import Seating
from bomber.match.spec import BotSpec, Clock, MatchSpec
from bomber.replay.writer import ReplayWriter
from bomber.system.reactor import Reactor

Script = Sequence[Sequence[str | None]]  # by turn and seat


class _ScriptedSeat(Seat):
    def __init__(self, seating: Seating, script: Script) -> None:
        super().__init__(seating.context, seating.place, seating.bot.name)
        self._referee, self._script = seating.referee, script

    def ask(self) -> None:
        self.account(self._script[self._referee.turn][self.index], 0.0)


def write_scripted(
    path: Path, game: Game, seed: int, names: Sequence[str], script: Script, max_turns: int = 0
) -> None:
    """Play `script` into a replay. If it stops before the game's end, that is `interrupted`."""
    bots = tuple(BotSpec(name, "script", ()) for name in names)
    spec = MatchSpec(game, bots, seed, Clock(move_ms=0), max_turns=max_turns)
    referee = game.referee(len(bots), seed)

    def stop_at_the_end(*_: object) -> None:
        if referee.turn == len(script) and not 0 < max_turns <= referee.turn:
            match.interrupt()

    def end(result: Result) -> None:
        writer.on_end(result)
        reactor.stop()

    with (
        closing(Reactor()) as reactor,
        closing(ReplayWriter(path, live=False)) as writer,
    ):
        writer.on_start(spec, referee)
        context = Context(reactor, Journal(writer.on_note), spec.clock, spec.limits)
        seats = {"script": lambda seating: _ScriptedSeat(seating, script)}
        listeners: list[TurnListener] = [writer.on_turn, stop_at_the_end]
        match = make_match(context, spec, referee, None, listeners, end, seats)
        with closing(match):
            stop_at_the_end()
            match.start()
            reactor.run()
