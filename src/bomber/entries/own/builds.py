"""The cache of a user's builds. Each is named after its source's content, and never played in."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from bomber import __version__
from bomber.entries.own.git import Revision, revision_of
from bomber.entries.own.notation import PathBot
from bomber.entries.own.source import Listing, digest_of_listing, source_at
from bomber.errors import BomberError
from bomber.match.spec import MatchSpec
from bomber.system.disks import remove_folder, write_whole
from bomber.system.installation import user_cache

MOST_BUILDS = 30

_KEPT_SECONDS = 30 * 86_400


class Build(msgspec.Struct, frozen=True):
    protocol: str
    command: tuple[str, ...]  # without the user's arguments
    listing: Listing  # of its source


class Builds:
    """For games such as `spec`. `holds_results` tells the folders that are no part of a bot."""

    def __init__(self, spec: MatchSpec, holds_results: Callable[[Path], bool]) -> None:
        self._root = user_cache() / "builds"
        self._spec, self._holds_results = spec, holds_results
        # What else decides how a source is built, and which protocol it is found to speak.
        self._setting = __version__, sys.implementation.cache_tag, spec.game.name, spec.game.title

    def scratch(self) -> TemporaryDirectory[str]:
        """A folder in which programs can run, as they cannot in some machines' /tmp."""
        (folder := self._root / "scratch").mkdir(parents=True, exist_ok=True)
        return TemporaryDirectory(dir=folder, ignore_cleanup_errors=True)

    def folder_of(self, build: Build) -> Path:
        return self._place(digest_of_listing(build.listing))

    def build(self, bot: PathBot, origin: Path | Revision, say: Callable[[str], None]) -> Build:
        """`origin` is what `origin_of` gave."""
        if isinstance(origin, Path):
            source = source_at(origin, self._holds_results, True)
            if kept := self._kept(self._place(digest_of_listing(source.listing()))):
                return kept
            with self.scratch() as work:
                return self._made(source.copied(Path(work, "copy")), bot.arguments, say)
        # It spares a checkout.
        link = self._place(origin.commit, origin.place).with_suffix(".revision")
        with suppress(OSError):
            if kept := self._kept(self._root / link.read_text("ascii")):
                return kept
        with self.scratch() as work:
            source = source_at(origin.check_out(Path(work, "all")), self._holds_results, False)
            build = self._made(source.copied(Path(work, "copy")), bot.arguments, say)
        link.write_text(self.folder_of(build).name, "ascii")
        return build

    def _place(self, *content: str) -> Path:
        return self._root / sha256(ascii((*content, *self._setting)).encode()).hexdigest()[:20]

    def _kept(self, folder: Path) -> Build | None:
        with suppress(OSError, msgspec.DecodeError):
            os.utime(note := folder.with_suffix(".json"))  # so that it is not the next to go
            return msgspec.json.decode(note.read_bytes(), type=Build) if folder.is_dir() else None
        return None

    def _made(self, copy: Path, arguments: tuple[str, ...], say: Callable[[str], None]) -> Build:
        """The copy names the build, since the user may have saved a file meanwhile."""
        from bomber.entries.bot_file import Instructions
        from bomber.entries.cache import Entry, changing

        listing = source_at(copy, lambda folder: False, False).listing()
        folder = self._place(digest_of_listing(listing))
        with changing(self._root):
            if kept := self._kept(folder):
                return kept
            say("building")
            folder.with_suffix(".json").unlink(missing_ok=True)  # it would vouch for half a build
            self._make_room()
            entry = Entry(folder, self._root, self._root)
            try:
                entry.take(copy)
                prepared = entry.prepare(self._spec, Instructions(), arguments=arguments)
                if prepared.failure:
                    raise BomberError("\n".join([prepared.failure, *prepared.log[:-1]]))
            except BaseException:
                remove_folder(folder)
                raise
            build = Build(prepared.protocol, prepared.command, listing)
            write_whole(folder.with_suffix(".json"), msgspec.json.encode(build))
        return build

    def _make_room(self) -> None:
        newest_first = sorted(self._root.glob("*.json"), key=os.path.getmtime, reverse=True)
        for note in newest_first[MOST_BUILDS - 1 :]:
            note.unlink()
        for folder in self._root.glob("[0-9a-f]" * 20):  # also of a build that was killed
            if not folder.with_suffix(".json").exists():
                remove_folder(folder)
        for link in self._root.glob("*.revision"):
            if not (self._root / link.read_text("ascii")).is_dir():
                link.unlink()
        for left_over in self._root.glob("scratch/*"):
            with suppress(OSError):
                if os.path.getmtime(left_over) < time.time() - _KEPT_SECONDS:
                    remove_folder(left_over)


def origin_of(bot: PathBot) -> Path | Revision:
    """InputError says that its revision does not exist."""
    # A link to a file keeps its own name, whose ending tells the language.
    path = bot.path.resolve() if bot.path.is_dir() else bot.path.parent.resolve() / bot.path.name
    return revision_of(path, bot.revision) if bot.revision else path
