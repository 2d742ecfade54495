"""Holds a run to the programs that it began with."""

from collections.abc import Callable, Iterable

from bomber.arena.fingerprints import MOST_FILES, Fingerprint
from bomber.arena.plan import Plan
from bomber.arena.program_files import programs_of
from bomber.arena.store.database import Store
from bomber.errors import InputError
from bomber.text import printable


class ProgramWatch:
    """Refuses a store whose games were played by other programs."""

    def __init__(self, plan: Plan, store: Store | None, say: Callable[[str], None]) -> None:
        self._store, self._say = store, say
        self._names = [*(bot.name for bot in plan.entrants), "the game"]
        self._prints = {
            index: Fingerprint(program, store.directory if store else None)
            for index, program in enumerate(programs_of(plan))
            if program
        }
        stored = store.fingerprints() if store else {}
        self._saved = set(stored)
        for index, fingerprint in self._prints.items():
            name = self._names[index]
            if not fingerprint.is_whole:
                say(f"warning: only {MOST_FILES:,} of the files of {name} are watched for changes")
            if store and index in stored and (change := fingerprint.difference(stored[index])):
                raise InputError(
                    printable(
                        f"{store.directory}: holds games of another version of {name}: {change};"
                        " undo the change to resume it, or choose another --out"
                    )
                )

    def confirm(self, entrants: Iterable[int]) -> None:
        """Call it before keeping a game of these entrants. InputError refuses that game."""
        for index in (*entrants, len(self._names) - 1) if self._prints else ():
            if not (fingerprint := self._prints.get(index)):
                continue
            for path, is_code in fingerprint.changes():
                if is_code:
                    raise InputError(
                        printable(
                            f"{path}: changed during the run, so later games would not be those of"
                            f" the same program; undo the change to go on with {self._names[index]}"
                        )
                    )
                self._say(
                    f"warning: {path} changed during the run. If the program did not write it"
                    " itself, these results mix two versions"
                )
                self._saved.discard(index)
            if self._store and index not in self._saved:
                self._store.save_fingerprint(index, fingerprint.digests())
                self._saved.add(index)
