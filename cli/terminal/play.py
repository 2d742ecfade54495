"""`bomber play --terminal`: keys become a person's commands, and the game becomes text."""

from concurrent.futures import Future
from contextlib import closing

from bomber.cli.terminal.output import describe
from bomber.system.reactor import Reactor
from bomber.system.terminal import REDRAW_SIGNALS, draw, watch_keys, whole_screen
from bomber.text import printable
from bomber.web.play.controls import NewGame
from bomber.web.play.person import TerminalGame
from bomber.web.play.session import PlaySession

_GIVE_UP = "press n again to give up this game"


def play_in_terminal(session: PlaySession, game: TerminalGame, games: Future[None]) -> None:
    message, is_stale = "", False

    def redraw() -> None:
        nonlocal is_stale
        is_stale = False
        result = session.recording(1).result
        problems = "\n".join(session.controls().problems).splitlines()
        said = describe(result) if result else printable(message)
        draw([*game.lines(), said, game.KEYS, *map(printable, problems)])

    def press(key: str) -> str:
        if key != "n":
            return game.press(key)
        if message != _GIVE_UP and session.controls().is_at_stake:
            return _GIVE_UP
        session.send(NewGame())
        return ""

    def on_change(*_: object) -> None:
        nonlocal is_stale
        if not is_stale:  # a slow terminal skips pictures instead of falling behind
            is_stale = True
            reactor.call_from_thread(redraw)

    def on_keys(keys: list[str]) -> None:
        nonlocal message
        for key in keys:
            if key in ("q", "\x04"):
                reactor.stop()
                return
            try:
                message = press(key)
            except ValueError as error:
                message = str(error)
        redraw()

    with (
        whole_screen(),
        closing(Reactor()) as reactor,
        reactor.on_signals(REDRAW_SIGNALS, on_change),
    ):
        session.changed = on_change
        games.add_done_callback(lambda _: reactor.call_from_thread(reactor.stop))
        watch_keys(reactor, on_keys)
        redraw()
        reactor.run()
    if games.done():
        games.result()
