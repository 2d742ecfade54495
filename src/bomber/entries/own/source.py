"""The files of a bot that is a path, and a name for their content."""

from collections.abc import Callable, Iterator
from hashlib import file_digest, sha256
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from bomber.entries.files import MOST_BYTES, MOST_FILES, EntryWriter, is_litter, walk
from bomber.entries.own.git import repository_of, unignored
from bomber.errors import InputError
from bomber.text import as_utf8

Listing = dict[str, str]  # a digest of each file, by its relative path


class Source(NamedTuple):
    root: Path
    files: list[Path]
    is_folder: bool

    def listing(self) -> Listing:
        listing = {}
        for path in self.files:
            with path.open("rb") as file:
                name = as_utf8(path.relative_to(self.root).as_posix())
                listing[name] = file_digest(file, "sha256").hexdigest()[:32]
        return listing

    def copied(self, folder: Path) -> Path:
        """Copy it into the new `folder`, and return the place of what the user named."""
        folder.mkdir()
        EntryWriter(self.root, folder).copy(self.files, self.root, follow_links=True)
        return folder if self.is_folder else next(folder.iterdir())


def source_at(path: Path, holds_results: Callable[[Path], bool], asks_git: bool) -> Source:
    """`path` is absolute. A link to a file counts as that file."""
    if not path.is_dir():
        if not path.is_file():
            raise InputError("it is no file and no folder")
        return _within_limits(Source(path.parent, [path], False))
    left_out: dict[Path, bool] = {path: False}

    def is_left_out(folder: Path) -> bool:
        if folder not in left_out:
            is_other = is_litter(folder.name) or holds_results(folder)
            left_out[folder] = is_other or is_left_out(folder.parent)
        return left_out[folder]

    def kept(paths: Iterator[Path]) -> list[Path]:
        own = (each for each in paths if not (is_litter(each.name) or is_left_out(each.parent)))
        return sorted(islice(filter(Path.is_file, own), MOST_FILES + 1))

    listed = kept(unignored(path)) if asks_git and repository_of(path) else []
    # A folder that git ignores whole, such as build/, is still what the user asked for.
    return _within_limits(Source(path, listed or kept(walk(path, is_left_out)), True))


def digest_of_listing(listing: Listing) -> str:
    return sha256(msgspec.json.encode(listing, order="sorted")).hexdigest()[:20]


def first_difference(old: Listing, new: Listing) -> str | None:
    for name in sorted({*old, *new}):
        if old.get(name) != new.get(name):
            how = "is new" if name not in old else "is gone" if name not in new else "has changed"
            return f"{name} {how}"
    return None


def _within_limits(source: Source) -> Source:
    advice = "; name the bot's own folder, or have git ignore the rest" * source.is_folder
    if not source.files:
        raise InputError("it holds no file")
    if len(source.files) > MOST_FILES:
        raise InputError(f"it holds more than the limit of {MOST_FILES:,} files{advice}")
    if sum(path.stat().st_size for path in source.files) > MOST_BYTES:
        raise InputError(f"it holds more than the limit of {MOST_BYTES >> 20} MB{advice}")
    return source
