"""Holds a run to the programs that it began with."""

from collections.abc import Callable, Iterable, Mapping

from bomber.contest.fingerprints import MOST_FILES, Digests, Fingerprint
from bomber.contest.plan import Plan
from bomber.contest.program_files import programs_of
from bomber.contest.store.database import Store
from bomber.errors import InputError
from bomber.text import printable


class ProgramWatch:
    """Refuses a store whose games were played by other programs."""

    def __init__(
        self, plan: Plan, store: Store | None, allow_changes: bool, say: Callable[[str], None]
    ) -> None:
        self._store, self._allow_changes, self._say = store, allow_changes, say
        self._allowed: set[str] = set()
        self._names = [*(bot.name for bot in plan.entrants), "the game"]
        self._prints = {
            index: Fingerprint(program, store.directory if store else None)
            for index, program in enumerate(programs_of(plan))
            if program
        }
        stored = store.fingerprints() if store else {}
        self._have_played, self._saved = set(stored), set(stored)
        if store:
            self._note_built_in_bots(plan, store, stored)
        for index, fingerprint in self._prints.items():
            name = self._names[index]
            if not fingerprint.is_whole:
                say(f"warning: only {MOST_FILES:,} of the files of {name} are watched for changes")
            if store and index in stored and (change := fingerprint.difference(stored[index])):
                self._refuse(
                    f"{store.directory}: holds games of another version of {name}: {change}"
                )
                self._saved.remove(index)

    def confirm(self, entrants: Iterable[int]) -> None:
        """Call it before keeping a game of these entrants. InputError refuses that game."""
        for index in (*entrants, len(self._names) - 1) if self._prints else ():
            if not (fingerprint := self._prints.get(index)):
                continue
            for path, is_output in fingerprint.changes(index not in self._have_played):
                self._saved.discard(index)
                if is_output:
                    self._say(
                        f"warning: {path} changed during the run. If the program did not write it"
                        " itself, these results mix two versions"
                    )
                else:
                    self._refuse(f"{path}: changed, or was being written, during the run")
            self._have_played.add(index)
            if self._store and index not in self._saved:
                self._store.save_fingerprint(index, fingerprint.digests())
                self._saved.add(index)

    def _note_built_in_bots(self, plan: Plan, store: Store, stored: Mapping[int, Digests]) -> None:
        """A change there comes with a release, and nobody can undo it, so the run goes on."""
        has_games = store.count()
        for index, bot in enumerate(plan.entrants):
            if not bot.is_builtin or bot.command[0] not in plan.game.bot_versions:
                continue
            version = {"built-in": str(plan.game.bot_versions[bot.command[0]])}
            if not has_games:
                store.save_fingerprint(index, version)
            elif stored.get(index) != version:
                self._say(
                    f"warning: the built-in {bot.command[0]} has changed since this run began, so"
                    f" any new games of {bot.name} mix two versions"
                )

    def _refuse(self, change: str) -> None:
        if not self._allow_changes:
            raise InputError(
                f"{printable(change)}. To go on, put it back as it was; or start again, in another"
                " --out; or add --allow-changes, which lets two versions share a row"
            )
        if change not in self._allowed:
            self._allowed.add(change)
            self._say(f"warning: {change}, so these results mix two versions")
