"""`bomber play --terminal`: keys become a session's commands, and its games become text."""

import select
import signal
import socket
from concurrent.futures import Future
from contextlib import ExitStack, suppress

from bomber.cli.terminal.live_area import paint
from bomber.cli.terminal.output import describe
from bomber.games.bomberman.terminal import picture
from bomber.games.u3t.evaluation import analyse
from bomber.system.terminal import draw, read_keys, whole_screen
from bomber.text import printable
from bomber.viewer.play.controls import NewGame, Pause, Press, Undo
from bomber.viewer.play.session import PlaySession
from bomber.viewer.scenes import U3tScene

_STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_BOMBERMAN_KEYS = {"w": "up", "s": "down", "a": "left", "d": "right", " ": "bomb"}
_COLOURS = {"X": "cyan", "O": "magenta"}


def play_in_terminal(session: PlaySession, games: Future[None]) -> None:
    is_u3t = session.recording(1).about().game == "u3t"
    game = _U3t(session) if is_u3t else _Bomberman(session)
    bell, bell_pull = socket.socketpair()
    bell_pull.setblocking(False)

    def ring(*_: object) -> None:
        with suppress(OSError):
            bell_pull.send(b"!")

    session.changed = ring
    games.add_done_callback(ring)
    with bell, bell_pull, whole_screen(), ExitStack() as restore:
        for number in (signal.SIGWINCH, signal.SIGCONT):
            restore.callback(signal.signal, number, signal.signal(number, ring))
        message = ""
        while not games.done():
            result = session.recording(1).result
            draw([*game.lines(), describe(result) if result else printable(message), game.KEYS])
            ready = select.select([0, bell.fileno()], [], [])[0]
            if bell.fileno() in ready:
                bell.recv(4096)
            for key in read_keys() if 0 in ready else ():
                if key in ("q", "\x04"):
                    return
                try:
                    message = game.press(key)
                except ValueError as error:
                    message = str(error)
    games.result()


class _Bomberman:
    KEYS = "arrows or wasd: walk   space: bomb   p: pause   n: new game   q: quit"

    def __init__(self, session: PlaySession) -> None:
        self._sitting = session

    def lines(self) -> list[str]:
        recording, controls = self._sitting.recording(1), self._sitting.controls()
        game = recording.board()
        title = "press a key to go" if controls.paused else f"turn {game.turn}"
        return picture(game, recording.header.players, title)

    def press(self, key: str) -> str:
        if key in _STEPS or key in _BOMBERMAN_KEYS:
            self._sitting.send(Press(_BOMBERMAN_KEYS.get(key, key)))
        elif key in ("p", "n"):
            self._sitting.send(Pause() if key == "p" else NewGame())
        return ""


class _U3t:
    KEYS = "arrows, enter or two digits: move   u: undo   h: hint   n: new game   q: quit"

    def __init__(self, session: PlaySession) -> None:
        self._sitting = session
        self._x = self._y = 4
        self._typed = ""

    def lines(self) -> list[str]:
        snapshot = self._sitting.snapshot(1)
        scene, names = snapshot.frame.scene, snapshot.about.players
        assert isinstance(scene, U3tScene)
        rule = "+".join(["-" * 9] * 3)
        lines = [f"X {printable(names[0])}   O {printable(names[1])}", ""]
        for y in range(9):
            cells = [self._cell(scene, x, y) for x in range(9)]
            lines.append("|".join("".join(cells[x : x + 3]) for x in (0, 3, 6)))
            lines += [rule] if y in (2, 5) else []
        whose = printable(names[scene.to_move])
        last = f"last move {scene.last}; " if scene.last else ""
        return [*lines, "", f"{last}{whose} to move" if scene.legal else ""]

    def press(self, key: str) -> str:
        """Returns what to tell the person."""
        typed, self._typed = self._typed, ""
        if key in _STEPS:
            self._x, self._y = (self._x + _STEPS[key][0]) % 9, (self._y + _STEPS[key][1]) % 9
        elif key in ("\n", " "):
            self._sitting.send(Press(_move_at(self._x, self._y)))
        elif key.isdecimal() and typed:
            self._sitting.send(Press(typed + key))
        elif key.isdecimal():
            self._typed = key
            return f"board {key}, cell?"
        elif key in ("u", "n"):
            self._sitting.send(Undo() if key == "u" else NewGame())
        elif key == "h":
            recording = self._sitting.recording(1)
            for move in analyse(recording.position(recording.turns)).line[:1]:
                self._y, self._x = next(
                    (y, x) for y in range(9) for x in range(9) if _move_at(x, y) == move
                )
                return f"hint: {move}"
        return ""

    def _cell(self, scene: U3tScene, x: int, y: int) -> str:
        """A won board is filled with its owner's mark, and a legal cell shows its number."""
        move = _move_at(x, y)
        owner = scene.boards[int(move[0]) - 1]
        mark = owner if owner in _COLOURS else scene.cells[y * 9 + x]
        text = mark if mark in _COLOURS else move[1] if move in scene.legal else "."
        text = f"[{text}]" if (x, y) == (self._x, self._y) else f" {text} "
        colour = _COLOURS.get(mark, "yellow" if move in scene.legal else "bright_black")
        return paint(text, colour, reverse=owner in _COLOURS)


def _move_at(x: int, y: int) -> str:
    return f"{y // 3 * 3 + x // 3 + 1}{y % 3 * 3 + x % 3 + 1}"
