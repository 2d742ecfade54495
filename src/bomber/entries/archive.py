"""Unpacks a zip that may come from anybody."""

import io
import re
import stat
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from bomber.entries.files import MOST_BYTES, MOST_FILES, EntryWriter, is_litter
from bomber.errors import InputError
from bomber.text import printable

OTHER_ARCHIVES = ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar"

_LISTING_BYTES = 16 << 20
_ENCRYPTED, _UTF8 = 1, 1 << 11  # flags


class DamagedArchiveError(InputError):
    """The zip cannot be read, perhaps only because it has not yet arrived in full."""


class _LongListingError(Exception):
    pass


class _CappedReader(io.BufferedReader):
    """Refuses a huge read: zipfile takes a zip's whole listing at once, however long it is."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _LISTING_BYTES:
            raise _LongListingError
        return super().read(size)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(path: Path, writer: EntryWriter) -> None:
    try:
        with _CappedReader(io.FileIO(path)) as file, zipfile.ZipFile(file) as archive:
            members = [(member, _parts(member, writer)) for member in archive.infolist()]
            wanted = [
                (member, parts)
                for member, parts in members
                if parts and not any(map(is_litter, parts)) and member.filename[-1] not in "/\\"
            ]
            if sum(member.file_size for member, _ in wanted) > MOST_BYTES:
                raise writer.refusal(f"it holds more than the limit of {MOST_BYTES >> 20} MB")
            for member, parts in wanted:
                _unpack_member(archive, member, parts, writer)
    except _LongListingError:
        raise writer.refusal(f"it lists more than the limit of {MOST_FILES:,} files") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        why = str(error) or "it is cut off"
        raise DamagedArchiveError(printable(f"{path}: not a whole zip file: {why}")) from None
    except OSError as error:
        raise writer.refusal(error.strerror or str(error)) from None


def _parts(member: zipfile.ZipInfo, writer: EntryWriter) -> list[str]:
    name = member.filename
    if not member.flag_bits & _UTF8:  # Many programs write UTF-8 and do not say so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    # macOS writes an accent apart from its letter, and Windows may part folders with backslashes.
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name))
    if ".." in parts or re.match(r"[/\\]|[A-Za-z]:", member.filename):
        raise writer.refusal(f"{member.filename[:200]} would lie outside the entry")
    return [part for part in parts if part not in ("", ".")]


def _unpack_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, parts: list[str], writer: EntryWriter
) -> None:
    mode = member.external_attr >> 16
    if stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        writer.leave_out(parts)
    elif member.flag_bits & _ENCRYPTED:
        raise writer.refusal("it has a password; zip it again without one")
    elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile would expand each part of the others with no bound on memory.
        raise writer.refusal("it uses an unusual compression; zip it again with Deflate")
    else:
        with archive.open(member) as content:
            writer.write(parts, content, mode)
