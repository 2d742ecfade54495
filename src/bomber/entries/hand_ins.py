"""A tournament's `[folders]`: one entrant for each hand-in in a directory."""

import os
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from bomber.entries.archive import OTHER_ARCHIVES, is_zip
from bomber.entries.bot_file import Instructions
from bomber.entries.cache import Entry, changing
from bomber.entries.fetching import RegistryError
from bomber.entries.files import digest_of, stamp_of
from bomber.entries.languages import is_source_name
from bomber.entries.preparation import Prepared
from bomber.entries.recipe import runnable_bot
from bomber.errors import InputError
from bomber.match.spec import BotSpec, MatchSpec
from bomber.text import folded, is_utf8, printable

COPIES = Path(".bomber-entries")  # beside the tournament's file
NOT_BUILT = ("./this entry was not built",)


class _Kept(msgspec.Struct):
    key: str  # of the hand-in and of how it was prepared
    prepared: Prepared
    digest: str | None = None  # of its folder after the build


class HandIn(NamedTuple):
    name: str
    path: Path
    copies: Path  # a folder that is this tournament's alone
    has_begun: bool

    def bot(self, spec: MatchSpec, given: Instructions, warn: Callable[[str], None]) -> BotSpec:
        """Its entrant. If the hand-in cannot be prepared, that entrant forfeits its games."""
        if given.protocol and given.run and not given.build and self.path.is_dir():
            return BotSpec(self.name, given.protocol, given.run, str(self.path))
        folder = self.copies / "bots" / self.name
        log = self.copies / "logs" / f"{self.name}.log"
        with changing(self.copies):
            prepared = self._prepared(Entry(folder, self.copies, COPIES), spec, given, warn)
            log.parent.mkdir(exist_ok=True)
            log.write_text("".join(f"{line}\n" for line in prepared.log), "utf-8", "replace")
        if prepared.failure:
            warn(printable(f"warning: {self.name} will forfeit: {prepared.failure} (see {log})"))
            return BotSpec(self.name, spec.bots[0].protocol, NOT_BUILT, str(folder))
        return runnable_bot(BotSpec(self.name, prepared.protocol, prepared.command, str(folder)))

    def _prepared(
        self, entry: Entry, spec: MatchSpec, given: Instructions, say: Callable[[str], None]
    ) -> Prepared:
        """Build the hand-in unless it is built already, so that a resumed run has the same files.

        A failure may have been the host's, such as a missing compiler. So a new run tries again.
        """
        note = self.copies / f"{self.name}.json"
        key = msgspec.json.encode([stamp_of(self.path), given, spec]).decode()
        with suppress(OSError, msgspec.DecodeError):
            kept = msgspec.json.decode(note.read_bytes(), type=_Kept)
            if entry.folder.is_dir() and self._may_reuse(kept, key, entry.folder, spec):
                return kept.prepared
        say(printable(f"preparing {self.name}"))
        note.unlink(missing_ok=True)
        try:
            entry.take(self.path, given.words)
        except InputError as error:
            return Prepared("", (), [str(error)], str(error))
        name = printable(self.name)
        try:
            prepared = entry.prepare(
                spec, given, lambda error: say(f"warning: {name} is not checked: {error}")
            )
        except RegistryError as error:
            raise RegistryError(
                f"{name}: {error}\nNo game was played, so that {name} does not forfeit; run it"
                " again once the registry can be reached"
            ) from None
        note.write_bytes(msgspec.json.encode(_Kept(key, prepared, digest_of(entry.folder))))
        return prepared

    def _may_reuse(self, kept: _Kept, key: str, folder: Path, spec: MatchSpec) -> bool:
        # A bot that is not confined may write in its folder.
        if spec.limits.sandbox and kept.digest and kept.digest != digest_of(folder):
            return False
        if not self.has_begun:
            return kept.key == key and not kept.prepared.failure
        # The store refuses another game, so only the hand-in and its instructions are compared.
        return bool(msgspec.json.decode(kept.key)[:2] == msgspec.json.decode(key)[:2])


def is_hidden(path: Path) -> bool:
    """Archivers and Python leave __MACOSX and __pycache__ behind."""
    return path.name.startswith((".", "__"))


def name_of(path: Path) -> str:
    if not is_utf8(path.name):
        raise InputError(f"the name of {path.name!a} is not UTF-8; rename it")
    return path.name if path.is_dir() else path.stem.removesuffix(".tar")


def find_hand_ins(
    directory: Path,
    tournament: str,
    listed: Container[Path],
    takes_files: bool,
    known: Container[str] | None,
    warn: Callable[[str], None],
) -> Iterator[HandIn]:
    """Folders and zips that are not `listed` already, and source files if it `takes_files`."""
    try:
        paths = [directory / name for name in sorted(os.listdir(directory))]
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None

    def hand_in(path: Path) -> HandIn:
        return HandIn(name_of(path), path, COPIES / tournament, known is not None)

    folders = {folded(path.name) for path in paths if path.is_dir()}
    for path in paths:
        if is_hidden(path) or path.resolve() in listed:
            continue
        why = None
        if path.is_dir():
            yield hand_in(path)
        elif path.suffix.lower() in OTHER_ARCHIVES:
            why = "of archives, only a zip can be taken"
        elif not is_zip(path) and not (takes_files and is_source_name(path.name)):
            continue
        elif folded(path.stem) in folders:
            why = "the folder of that name plays"
        elif known is not None and path.stem not in known:
            why = "the tournament began without it"
        else:
            yield hand_in(path)
        if why:
            warn(printable(f"warning: {path} is left out: {why}"))
