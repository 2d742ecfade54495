# The public names, for type checkers. __init__.py loads each on first use.

from bomber._core import BombermanBomb, BombermanFlame, BombermanPlayer
from bomber.api.agents import fact, service_down, why_illegal
from bomber.api.frames import play_frames
from bomber.api.matches import run_match, run_series
from bomber.api.replays import Replay, read_replay
from bomber.errors import BomberError
from bomber.games.bomberman.client.observation import BombermanObservation
from bomber.games.bomberman.client.tcp import play_tcp
from bomber.games.bomberman.moves import Move
from bomber.games.bomberman.rules import CLASSIC, MODERN, Rules
from bomber.games.bomberman.state import BombermanState
from bomber.games.external.client import GameObservation
from bomber.games.external.python.state import GameState
from bomber.games.u3t.analysis import Analysis, Line, analyse
from bomber.games.u3t.client.observation import U3tObservation
from bomber.games.u3t.client.u3tp import play_u3tp
from bomber.games.u3t.state import U3tState
from bomber.match.result import PlayerResult, Result

__version__: str
__all__ = [
    "CLASSIC",
    "MODERN",
    "Analysis",
    "BomberError",
    "BombermanBomb",
    "BombermanFlame",
    "BombermanObservation",
    "BombermanPlayer",
    "BombermanState",
    "GameObservation",
    "GameState",
    "Line",
    "Move",
    "PlayerResult",
    "Replay",
    "Result",
    "Rules",
    "U3tObservation",
    "U3tState",
    "__version__",
    "analyse",
    "fact",
    "play_frames",
    "play_tcp",
    "play_u3tp",
    "read_replay",
    "run_match",
    "run_series",
    "service_down",
    "why_illegal",
]
