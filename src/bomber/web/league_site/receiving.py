"""Writes an upload to the disk as it comes."""

import os
import re
import shutil
import zipfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from multipart import MultipartError, MultipartSegment, PushMultipartParser, parse_options_header

from bomber.contest.site.uploads import UPLOADS
from bomber.entries.files import MOST_FILES
from bomber.system.disks import can_name_a_file, rename, sync_folder
from bomber.web.league_site.access import RefusedError
from bomber.web.league_site.requests import check_room, check_size

_PART = ".part-"
_MOST_NAME_CHARACTERS = 1 << 20  # of a folder's paths together, which stay in memory
_HOW = "Send one file, as in `curl -F file=@bot.zip`."


class Receipt:
    """The form has one `file`; or `files` with their paths in a folder, which become a zip."""

    def __init__(self, directory: Path, content_type: str) -> None:
        kind, options = parse_options_header(content_type)
        if kind != "multipart/form-data" or not 0 < len(options.get("boundary", "")) <= 200:
            raise RefusedError(415, _HOW)
        self.name, self.size, self.is_kept = "", 0, False
        self._directory, self._name_characters = directory, 0
        self._parser = PushMultipartParser(options["boundary"], max_segment_count=MOST_FILES)
        self._key = os.urandom(8).hex()
        self._folder = directory / UPLOADS / f"{_PART}{self._key}"
        self._open = ExitStack()
        self._file: IO[bytes] | None = None
        self._zip: zipfile.ZipFile | None = None
        self._part: IO[bytes] | None = None

    def feed(self, chunk: bytes) -> None:
        """An empty chunk is the end."""
        self.size += len(chunk)
        check_size(self.size)
        check_room(self._directory, len(chunk))  # others may be coming, or its size was not told
        try:
            for event in self._parser.parse(chunk):
                if isinstance(event, MultipartSegment):
                    self._begin(event)
                elif event and self._part:
                    self._part.write(event)
                elif self._zip and self._part:
                    self._part.close()
        except MultipartError as error:
            raise RefusedError(400, f"The form cannot be read: {error}.") from None

    def sync(self) -> str:
        """Make it last. Returns its path from the league's directory."""
        self.feed(b"")
        if not self._file:
            raise RefusedError(400, _HOW)
        if self._zip:
            self._zip.close()
        self._file.flush()
        os.fsync(self._file.fileno())
        self.size = self._file.tell()
        self._open.close()
        sync_folder(self._folder)
        rename(self._folder, kept := self._folder.with_name(self._key))
        self._folder = kept
        sync_folder(kept.parent)
        sync_folder(self._directory)
        return f"{UPLOADS}/{self._key}/{self.name}"

    def discard(self) -> None:
        """Remove it, unless it is kept."""
        if self.is_kept:
            return
        with suppress(OSError, ValueError), self._open:
            if self._part:
                self._part.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _begin(self, part: MultipartSegment) -> None:
        is_of_folder = part.name == "files"
        if not part.filename or part.name not in ("file", "files"):
            raise RefusedError(400, _HOW)
        if self._file and not (is_of_folder and self._zip):
            raise RefusedError(400, _HOW)
        if not self._file:
            self.name = "hand-in.zip" if is_of_folder else _safe_name(part.filename)
            self._folder.mkdir(parents=True)
            self._file = self._part = self._open.enter_context(
                (self._folder / self.name).open("xb")
            )
            if is_of_folder:
                self._zip = self._open.enter_context(zipfile.ZipFile(self._file, "w"))
        if self._zip:  # Whatever its paths are, they are checked when it is unpacked.
            self._name_characters += len(part.filename)
            if self._name_characters > _MOST_NAME_CHARACTERS:
                raise RefusedError(413, "The names of its files are too long.")
            member = zipfile.ZipInfo(part.filename)
            if member.filename in self._zip.NameToInfo:
                raise RefusedError(400, f"It holds {member.filename:.200} twice.")
            self._part = self._zip.open(member, "w")


def clear_unfinished(directory: Path) -> None:
    """Remove what a server that was killed had not yet acknowledged."""
    for folder in (directory / UPLOADS).glob(f"{_PART}*"):
        shutil.rmtree(folder, ignore_errors=True)


def _safe_name(given: str) -> str:
    """Its ending says what it is, and Java wants the rest."""
    name = re.sub(r"[^\w .()+-]", "_", re.split(r"[/\\]", given)[-1])[-60:].strip(" .") or "bot"
    return name if can_name_a_file(name) else f"_{name}"
