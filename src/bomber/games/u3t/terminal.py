"""`bomber play u3t --terminal`."""

from bomber.games.u3t.evaluation import evaluate
from bomber.games.u3t.scenes import U3tScene
from bomber.games.u3t.u3tp import GRID_PLACES, MOVE_NAMES, MOVE_NUMBERS
from bomber.system.colours import paint
from bomber.text import printable
from bomber.web.play.controls import Press, Redo, Undo
from bomber.web.play.session import PlaySession

_STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_COLOURS = {"X": "cyan", "O": "magenta"}


class U3tTerminal:
    KEYS = "arrows, enter or digits: move   u: undo   y: redo   h: hint   n: new   q: quit"

    def __init__(self, session: PlaySession) -> None:
        self._session = session
        self._x = self._y = 4
        self._typed = ""
        self._turn: str | None = None  # the one on the screen

    def lines(self) -> list[str]:
        self._turn = self._session.controls().turn
        snapshot = self._session.snapshot(1)
        scene, names = snapshot.frame.scene, snapshot.about.players
        assert isinstance(scene, U3tScene)
        rule = "+".join(["-" * 9] * 3)
        lines = [f"X {printable(names[0])}   O {printable(names[1])}", ""]
        for y in range(9):
            cells = [self._cell(scene, x, y) for x in range(9)]
            lines.append("|".join("".join(cells[x : x + 3]) for x in (0, 3, 6)))
            if y in (2, 5):
                lines.append(rule)
        whose = printable(names[scene.to_move])
        last = f"last move {scene.last}; " if scene.last else ""
        return [*lines, "", f"{last}{whose} to move" if scene.legal else ""]

    def press(self, key: str) -> str:
        typed, self._typed = self._typed, ""
        if key in _STEPS:
            self._x, self._y = (self._x + _STEPS[key][0]) % 9, (self._y + _STEPS[key][1]) % 9
        elif key in ("\n", " "):
            self._session.send(Press(_move_at(self._x, self._y), self._turn))
        elif key.isdecimal() and typed:
            self._session.send(Press(typed + key, self._turn))
        elif key.isdecimal():
            self._typed = key
            return f"board {key}, cell?"
        elif key in ("u", "y"):
            self._session.send(Undo() if key == "u" else Redo())
        elif key == "h":
            recording = self._session.recording(1)
            position = recording.state(recording.turns).position
            for move in evaluate(position).line[:1]:
                self._y, self._x = divmod(GRID_PLACES[MOVE_NUMBERS[move]], 9)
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
    return MOVE_NAMES[GRID_PLACES[y * 9 + x]]
