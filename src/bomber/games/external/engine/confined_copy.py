"""A copy of an engine that reads what the real one does, and changes no file."""

import os
from functools import cache

from msgspec.structs import asdict, replace

from bomber.errors import InputError
from bomber.games.external.engine.game import EngineGame
from bomber.match.admission import check_confinement
from bomber.system.sandbox.settings import Sandbox

_MEMORY_MB, _SCRATCH_MB = 8192, 1024


class _ConfinedCopy(EngineGame, frozen=True, dict=True, tag="engine"):
    sandbox: Sandbox | None = None

    def confinement(self) -> Sandbox | None:
        return self.sandbox


@cache
def can_confine() -> bool:
    try:
        check_confinement()
    except InputError:
        return False
    return True


def confined_copy(game: EngineGame) -> EngineGame:
    from bomber.system.sandbox.shown import readable_paths

    tops = (f"/{name}" for name in os.listdir("/") if name not in ("dev", "proc"))
    # Of /tmp, a confined program sees only the folders that lead to paths that are named here.
    own = os.path.realpath(game.cwd or "."), *readable_paths(game.program, frozenset())
    readable = *(path for path in tops if not os.path.islink(path)), *own
    sandbox = Sandbox(readable, 0, _MEMORY_MB, _SCRATCH_MB, (os.devnull,))
    return replace(_ConfinedCopy(**asdict(game)), sandbox=sandbox)
