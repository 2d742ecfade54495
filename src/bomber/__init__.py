"""Write, test and rank game bots.

The names in `__all__`, and `bomber.envs`, are the public API; docs/python-api.md is its manual.
"""

import sys

# Every command imports this file, so each name is loaded on first use; even `typing` would show.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from bomber._core import BombermanBomb, BombermanFlame, BombermanPlayer
    from bomber.api.frames import play_frames
    from bomber.api.matches import run_match, run_series
    from bomber.api.replays import Replay, read_replay
    from bomber.errors import BomberError
    from bomber.games.bomberman.client.observation import BombermanObservation
    from bomber.games.bomberman.client.tcp import play_tcp
    from bomber.games.bomberman.moves import Move
    from bomber.games.bomberman.rules import CLASSIC, MODERN, Rules
    from bomber.games.bomberman.state import BombermanState
    from bomber.games.external.python.state import GameState
    from bomber.games.u3t.analysis import Analysis, Line, analyse
    from bomber.games.u3t.client.observation import U3tObservation
    from bomber.games.u3t.client.u3tp import play_u3tp
    from bomber.games.u3t.state import U3tState
    from bomber.match.result import PlayerResult, Result

__version__ = "0.1.0"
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
    "play_frames",
    "play_tcp",
    "play_u3tp",
    "read_replay",
    "run_match",
    "run_series",
]

_MODULES = {
    "_core": ("BombermanBomb", "BombermanFlame", "BombermanPlayer"),
    "games.u3t.analysis": ("Analysis", "Line", "analyse"),
    "api.matches": ("run_match", "run_series"),
    "api.replays": ("Replay", "read_replay"),
    "api.frames": ("play_frames",),
    "games.bomberman.client.observation": ("BombermanObservation",),
    "games.u3t.client.observation": ("U3tObservation",),
    "games.bomberman.client.tcp": ("play_tcp",),
    "games.u3t.client.u3tp": ("play_u3tp",),
    "games.external.python.state": ("GameState",),
    "errors": ("BomberError",),
    "games.bomberman.moves": ("Move",),
    "games.bomberman.rules": ("CLASSIC", "MODERN", "Rules"),
    "games.bomberman.state": ("BombermanState",),
    "games.u3t.state": ("U3tState",),
    "match.result": ("PlayerResult", "Result"),
}

# Older pickles name these modules. Each class that they ask for is public, so this module has it.
for _old in (
    "api.analysis",
    "client",
    "client.frames",
    "client.observations",
    "client.tcp",
    "client.u3tp",
    "games.u3t_state",
):
    sys.modules[f"bomber.{_old}"] = sys.modules[__name__]

if not TYPE_CHECKING:  # a checker that saw this would accept any misspelt name

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = value = getattr(import_module(f"bomber.{module}"), name)
                return value
        raise AttributeError(f"module 'bomber' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
