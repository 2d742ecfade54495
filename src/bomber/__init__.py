"""Write, test and rank game bots.

The names in `__all__`, and `bomber.envs`, are the public API; docs/python-api.md is its manual.
"""

import sys

__version__ = "0.2.0"

# Every command imports this file, so each name is loaded on first use.
_MODULES = {
    "_core": ("BombermanBomb", "BombermanFlame", "BombermanPlayer"),
    "games.u3t.analysis": ("Analysis", "Line", "analyse"),
    "api.matches": ("run_match", "run_series"),
    "api.replays": ("Replay", "read_replay"),
    "api.agents": ("fact", "service_down", "why_illegal"),
    "api.frames": ("play_frames",),
    "games.bomberman.client.observation": ("BombermanObservation",),
    "games.u3t.client.observation": ("U3tObservation",),
    "games.external.client": ("GameObservation",),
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
__all__ = ["__version__", *(name for names in _MODULES.values() for name in names)]

# A pickle names the module of its class. The first release had U3tState in this one.
sys.modules["bomber.games.u3t_state"] = sys.modules[__name__]


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = value = getattr(__import__(f"bomber.{module}", fromlist=names), name)
            return value
    raise AttributeError(f"module 'bomber' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
