"""Holds a run to the programs that it began with."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bomber.contest.fingerprints import MOST_FILES, Digests, Fingerprint, fingerprint_of_command
from bomber.contest.plan import Plan
from bomber.contest.store.database import GAME_PROGRAM, Store
from bomber.errors import InputError
from bomber.system.program_files import named_paths
from bomber.text import printable


@dataclass
class _Watched:
    fingerprint: Fingerprint
    has_played: bool
    is_saved: bool
    is_copy: bool = False


class ProgramWatch:
    """Refuses to mix the games of two versions of a program. Each is known by its number."""

    def __init__(
        self, store: Store | None, allow_changes: bool, say: Callable[[str], None]
    ) -> None:
        self._store, self._allow_changes, self._say = store, allow_changes, say
        self.has_game_changed = False  # since the store's last run
        self._allowed: set[str] = set()
        self._watched: dict[int, _Watched] = {}

    def watch_commands(self, plan: Plan, awaits_mending: bool = False) -> None:
        """Watch the programs of a plan where they are. A game that has failed may have changed."""
        out = self._store.directory if self._store else None
        mended: set[str] = set()
        if game := plan.game.program:
            mended = set(named_paths(game)) if awaits_mending else set()
            fingerprint = fingerprint_of_command(game, out, True)
            self._watch(GAME_PROGRAM, "the game", fingerprint, may_differ=awaits_mending)
        for index, bot in enumerate(plan.entrants):
            if bot.program:
                may_write = not (bot.confined or plan.limits.sandbox)
                fingerprint = fingerprint_of_command(bot.program, out, may_write)
                if mended and self._store and (stored := self._store.fingerprint(index)):
                    # The game's file may lie beside the bot's, and so be watched as one of those.
                    theirs = mended - {*named_paths(bot.program)}
                    self._store.save_fingerprint(index, stored | fingerprint.digests(theirs))
                self._watch(index, bot.name, fingerprint)
        if self._store:
            self._note_built_in_bots(plan, self._store)

    def watch_copy(
        self, number: int, name: str, fingerprint: Fingerprint, has_played: bool
    ) -> None:
        """Watch a league's copy of an entry. No flag lets it play with a file missing."""
        assert self._store
        if gone := fingerprint.missing(self._store.fingerprint(number) or {}):
            raise InputError(printable(f"{gone} is gone from the copy of {name}; put it back"))
        watched = self._watch(number, name, fingerprint)
        watched.has_played, watched.is_copy = has_played, True
        self._save(number, watched)

    def check_game_copy(self, fingerprint: Fingerprint) -> None:
        """Check a league's copy of its game. It is not what runs, so it needs no watching."""
        self._save(GAME_PROGRAM, self._watch(GAME_PROGRAM, "the game", fingerprint, True))
        del self._watched[GAME_PROGRAM]

    def check_function(self, number: int, name: str, digests: Digests) -> None:
        """Check the parts of a Python function, which cannot change while the run lasts."""
        assert self._store
        stored = (self._store.count() and self._store.fingerprint(number)) or digests
        if changed := sorted(stored.items() ^ digests.items()):
            place = f"{self._store.directory}: holds another version of {name}"
            self._refuse(f"{place}: {changed[0][0]} has changed")
        self._store.save_fingerprint(number, digests)

    def confirm(self, entrants: Iterable[int]) -> None:
        """Call it before keeping a game of these entrants. InputError refuses that game."""
        for number in (*entrants, GAME_PROGRAM) if self._watched else ():
            if not (watched := self._watched.get(number)):
                continue
            for path, is_output in watched.fingerprint.changes(not watched.has_played):
                watched.is_saved = False
                if is_output:
                    self._say(
                        f"warning: {path} changed during the run. If the program did not write it"
                        " itself, these results mix two versions"
                    )
                elif watched.is_copy and not os.path.exists(path):
                    raise InputError(printable(f"{path}: removed during the run; put it back"))
                else:
                    self._refuse(f"{path}: changed, or was being written, during the run")
            watched.has_played = True
            self._save(number, watched)

    def _watch(
        self,
        number: int,
        name: str,
        fingerprint: Fingerprint,
        counts_new_data: bool = False,
        may_differ: bool = False,
    ) -> _Watched:
        stored = self._store.fingerprint(number) if self._store else None
        self._watched[number] = watched = _Watched(
            fingerprint, stored is not None, stored is not None
        )
        if not fingerprint.is_whole:
            self._say(
                f"warning: only {MOST_FILES:,} of the files of {name} are watched for changes"
            )
        if (
            self._store
            and stored is not None
            and (change := fingerprint.difference(stored, counts_new_data))
        ):
            if may_differ:
                self._say(
                    f"note: {printable(change)}, which is taken to mend {name}. The scored games"
                    " stand; if its rules have changed, start again in another directory"
                )
            else:
                self._refuse(f"{self._store.directory}: holds another version of {name}: {change}")
            watched.is_saved = False
            self.has_game_changed |= number == GAME_PROGRAM
        return watched

    def _save(self, number: int, watched: _Watched) -> None:
        if self._store and not watched.is_saved:
            self._store.save_fingerprint(number, watched.fingerprint.digests())
            watched.is_saved = True

    def _note_built_in_bots(self, plan: Plan, store: Store) -> None:
        """A change in one comes with a release, and nobody can undo it, so the run goes on."""
        has_games = store.count()
        for index, bot in enumerate(plan.entrants):
            if not bot.is_builtin or bot.command[0] not in plan.game.bot_versions:
                continue
            version = {"built-in": str(plan.game.bot_versions[bot.command[0]])}
            if not has_games:
                store.save_fingerprint(index, version)
            elif store.fingerprint(index) != version:
                self._say(
                    f"warning: the built-in {bot.command[0]} has changed since this run began, so"
                    f" any new games of {bot.name} mix two versions"
                )

    def _refuse(self, change: str) -> None:
        if not self._allow_changes:
            raise InputError(
                f"{printable(change)}. To go on, put it back as it was; or start again, in another"
                " directory; or run with --allow-changes, which lets two versions share a row"
            )
        if change not in self._allowed:
            self._allowed.add(change)
            self._say(f"warning: {change}, so these results mix two versions")
