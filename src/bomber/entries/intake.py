"""Takes the copy of a hand-in that is a file, a folder or a zip."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from bomber.entries.archive import OTHER_ARCHIVES, is_zip, unpack
from bomber.entries.bot_file import bot_file_in
from bomber.entries.files import EntryWriter, walk
from bomber.system.disks import remove_folder

_DOCUMENTS = (
    ".pdf",
    ".md",
    ".doc",
    ".docx",
    ".odt",
    ".pptx",
    ".png",
    ".jpg",
    "readme.txt",
    "license",
)


def take(
    source: Path, folder: Path, avoided: Path | None = None, words: Iterable[str] = ()
) -> list[str]:
    """Fill `folder` anew, and say what was left out.

    `avoided` is a folder that is never copied. `words` are of the commands that will run there.
    """
    remove_folder(folder)
    unpacked = folder.with_name(f"{folder.name}.unpacked")
    try:
        writer = fresh_writer(source, unpacked)
        _copy(source, writer, avoided)
        if not os.listdir(inner := _unwrapped(unpacked, words)):
            raise writer.refusal("it holds no file")
        try:
            inner.rename(folder)
        except PermissionError:  # Windows moves no folder while a virus scanner reads a file in it.
            shutil.copytree(inner, folder)
    finally:
        remove_folder(unpacked)
    return writer.notes


def fresh_writer(source: Path, folder: Path) -> EntryWriter:
    remove_folder(folder)
    folder.mkdir(parents=True)
    return EntryWriter(source, folder)


def _copy(source: Path, writer: EntryWriter, avoided: Path | None) -> None:
    if is_zip(source):
        unpack(source, writer)
    elif source.is_dir():
        root, avoided = source.resolve(), avoided and avoided.resolve()
        try:
            writer.copy(walk(root, lambda folder: folder == avoided), root)
        except OSError as error:
            raise writer.refusal(f"{error.filename}: {error.strerror}") from None
    elif source.suffix.lower() in OTHER_ARCHIVES:
        raise writer.refusal("of archives, only a zip can be taken; unpack it, or zip it")
    else:
        writer.copy([source], source.parent, follow_links=True)


def _unwrapped(folder: Path, words: Iterable[str]) -> Path:
    """`folder`, or the one within it if it holds nothing else, unless `words` name that one."""
    named = {part for word in words for part in Path(word).parts[:1]}
    while len(shown := [*folder.glob("[!.]*")]) == 1 and shown[0].is_dir():
        if shown[0].name in named:
            break
        folder = shown[0]
    # A bot's own folder often has a report beside it.
    rest = [
        path for path in shown if not (path.is_file() and path.name.lower().endswith(_DOCUMENTS))
    ]
    is_bot = (
        len(rest) == 1 and rest[0].is_dir() and rest[0].name not in named and bot_file_in(rest[0])
    )
    return rest[0] if is_bot else folder
