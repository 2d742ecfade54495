"""Write, test and rank game bots.

The names in `__all__`, and `bomber.envs`, are the public API; docs/python-api.md is its manual.
"""

# Every command imports this file, so each name is loaded on first use; even `typing` would show.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from bomber._core import BombermanBomb, BombermanFlame, BombermanPlayer
    from bomber.api.analysis import Analysis, Line, analyse
    from bomber.api.matches import run_match
    from bomber.api.replays import Replay, read_replay
    from bomber.client.frames import play_frames
    from bomber.client.observations import BombermanObservation, U3tObservation
    from bomber.client.tcp import play_tcp
    from bomber.client.u3tp import play_u3tp
    from bomber.errors import BomberError
    from bomber.games.bomberman.moves import Move
    from bomber.games.bomberman.rules import CLASSIC, MODERN, Rules
    from bomber.games.bomberman.state import BombermanState
    from bomber.games.u3t_state import U3tState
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
]

_MODULES = {
    "_core": ("BombermanBomb", "BombermanFlame", "BombermanPlayer"),
    "api.analysis": ("Analysis", "Line", "analyse"),
    "api.matches": ("run_match",),
    "api.replays": ("Replay", "read_replay"),
    "client.frames": ("play_frames",),
    "client.observations": ("BombermanObservation", "U3tObservation"),
    "client.tcp": ("play_tcp",),
    "client.u3tp": ("play_u3tp",),
    "errors": ("BomberError",),
    "games.bomberman.moves": ("Move",),
    "games.bomberman.rules": ("CLASSIC", "MODERN", "Rules"),
    "games.bomberman.state": ("BombermanState",),
    "games.u3t_state": ("U3tState",),
    "match.result": ("PlayerResult", "Result"),
}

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
