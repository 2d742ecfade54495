"""A copy of a referee's program that reads what the real one does, and changes no file.

A trial's game is made up, so it must not reach the program's own records.
"""

import os
from functools import cache
from typing import TypeVar

import msgspec
from msgspec.structs import asdict

from bomber.errors import InputError
from bomber.games.external.program_game import ProgramGame
from bomber.match.admission import check_confinement
from bomber.system.sandbox.settings import Sandbox

_MEMORY_MB, _SCRATCH_MB = 8192, 1024

_Game = TypeVar("_Game", bound=ProgramGame)


@cache
def can_confine() -> bool:
    try:
        check_confinement()
    except InputError:
        return False
    return True


def confined_copy(game: _Game) -> _Game:
    copy: _Game = _confined_kind(type(game))(**asdict(game))
    return copy


@cache
def _confined_kind(kind: type[ProgramGame]) -> type:
    tag, namespace = kind.__struct_config__.tag, {"confinement": _confinement}
    return msgspec.defstruct(kind.__name__, [], bases=(kind,), namespace=namespace, tag=tag)


def _confinement(game: ProgramGame, *writable: str) -> Sandbox:
    from bomber.system.sandbox.shown import readable_paths

    tops = (f"/{name}" for name in os.listdir("/") if name not in ("dev", "proc"))
    # Of /tmp, a confined program sees only the folders that lead to paths that are named here.
    own = os.path.realpath(game.cwd or "."), *readable_paths(game.program, frozenset())
    readable = *(path for path in tops if not os.path.islink(path)), *own
    return Sandbox(readable, 0, _MEMORY_MB, _SCRATCH_MB, (os.devnull, *writable))
