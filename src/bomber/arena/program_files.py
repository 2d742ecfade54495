"""Which files make up the programs of a plan."""

import os
from collections.abc import Iterator
from pathlib import Path

from bomber.arena.plan import Plan
from bomber.system.programs import Program


def programs_of(plan: Plan) -> list[Program | None]:
    """Each entrant's, then the game's. What is built in has none."""
    bots = [
        None if bot.protocol == "builtin" else Program(bot.command, bot.cwd)
        for bot in plan.entrants
    ]
    return [*bots, plan.game.program]


def named_paths(program: Program) -> Iterator[str]:
    """The files and the relative directories that its command names, as absolute paths."""
    for word in program.command:
        path = os.path.abspath(os.path.join(program.cwd or "", word))
        wanted = os.path.isfile(path) or (word and not os.path.isabs(word) and os.path.isdir(path))
        if wanted and not is_installed(path):
            yield path


def is_installed(path: str) -> bool:
    """Whether it is on PATH or in a virtual environment, as interpreters are."""
    folder = Path(path).parent
    return str(folder) in os.get_exec_path() or (folder.parent / "pyvenv.cfg").exists()
