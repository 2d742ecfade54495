"""Takes the copy of a hand-in that is a file, a folder or a zip."""

import os
from collections.abc import Iterable
from pathlib import Path

from bomber.entries.archive import OTHER_ARCHIVES, is_zip, unpack
from bomber.entries.files import EntryWriter, remove, unwrap, walk


def take(
    source: Path, folder: Path, avoided: Path | None = None, words: Iterable[str] = ()
) -> list[str]:
    """Fill `folder` anew, and say what was left out.

    `avoided` is a folder that is never copied. `words` are of the commands that will run there.
    """
    writer = fresh_writer(source, folder)
    if is_zip(source):
        unpack(source, writer)
    elif source.is_dir():
        root = source.resolve()
        try:
            writer.copy(walk(root, avoided and avoided.resolve()), root)
        except OSError as error:
            raise writer.refusal(f"{error.filename}: {error.strerror}") from None
    elif source.suffix.lower() in OTHER_ARCHIVES:
        raise writer.refusal("of archives, only a zip can be taken; unpack it, or zip it")
    else:
        writer.copy([source], source.parent, follow_links=True)
    unwrap(folder, words)
    if not os.listdir(folder):
        raise writer.refusal("it holds no file")
    return writer.notes


def fresh_writer(source: Path, folder: Path) -> EntryWriter:
    remove(folder)
    folder.mkdir(parents=True)
    return EntryWriter(source, folder)
