"""A built-in bot as a function that any of the wires can run."""

from bomber.errors import InputError
from bomber.games.bomberman import bots as bomberman
from bomber.games.bomberman.client.observation import BombermanObservation
from bomber.games.bomberman.state import core_game
from bomber.games.u3t import bots as u3t
from bomber.games.u3t.client import U3tObservation
from bomber.games.u3t.state import core_position

NAMES = tuple(dict.fromkeys(bomberman.NAMES + u3t.NAMES))


class BuiltinFunction:
    """Plays one game, of whichever kind it is shown. A limit of 0 is none."""

    def __init__(self, name: str, seed: int, move_ms: int, nodes: int) -> None:
        self._name = name
        self._seed = seed
        self._move_ms = move_ms
        self._nodes = nodes
        self._bomberman: bomberman.BombermanBot | None = None
        self._u3t: u3t.U3tBot | None = None

    def __call__(self, seen: BombermanObservation | U3tObservation) -> str:
        # Half of what the wire allows leaves time for the way there and back.
        move_ms = min(filter(None, (self._move_ms, -(-seen.move_ms // 2))), default=0)
        if isinstance(seen, BombermanObservation):
            self._bomberman = self._bomberman or bomberman.make_bot(
                self._name, self._seed, seen.seat
            )
            return self._bomberman.choose(core_game(seen.model()), move_ms, self._nodes) or "stay"
        if self._name not in u3t.NAMES:
            raise InputError(f"{self._name} does not play u3t; {' and '.join(u3t.NAMES)} do")
        self._u3t = self._u3t or u3t.make_bot(self._name, self._seed)
        return self._u3t.choose(core_position(seen.model()), move_ms, self._nodes)
