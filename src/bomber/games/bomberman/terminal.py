"""`bomber play bomberman --terminal`."""

from bomber.games.bomberman.picture import picture
from bomber.web.play.controls import Pause, Press, Skip
from bomber.web.play.session import PlaySession

_KEYS = {"w": "up", "s": "down", "a": "left", "d": "right", " ": "bomb"}


class BombermanTerminal:
    KEYS = "arrows or wasd: walk   space: bomb   p: pause   n: new game   q: quit"

    def __init__(self, session: PlaySession) -> None:
        self._session = session

    def lines(self) -> list[str]:
        recording, controls = self._session.recording(1), self._session.controls()
        game = recording.state(recording.turns)
        title = "press a key to go" if controls.paused else f"turn {game.turn}"
        if controls.can_skip:
            title += "   enter: skip to the result"
        return picture(game, recording.header.players, title)

    def press(self, key: str) -> str:
        if key in _KEYS or key in _KEYS.values():
            self._session.send(Press(_KEYS.get(key, key)))
        elif key in ("p", "\n"):
            self._session.send(Pause() if key == "p" else Skip())
        return ""
