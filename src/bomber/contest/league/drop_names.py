"""Which entrant a dropped file is, and whether it may become that entrant's next version.

A file is the entrant of its own name, and only that file can update it. Once it is gone from the
folder, a file or folder of exactly the same name but for its ending can take its place.
"""

import os
import re
import unicodedata
from pathlib import Path

from bomber.contest.roster import Roster, Version
from bomber.entries.hand_ins import name_of

_COPY_NUMBER = re.compile(r" ?\(\d+\)$")  # as a browser names a second download: `bob (1).zip`


def entrant_of(path: Path, roster: Roster) -> str:
    """A file that has been taken before stays with its entrant, whatever that is called."""
    known = (each.name for each in roster.versions if each.watched == path.name)
    return next(known, None) or name_of(path)


def file_of(name: str, roster: Roster) -> str | None:
    """The file that an entrant's latest drop came from."""
    files = (each.watched for each in reversed(_versions_of(name, roster)))
    return next(filter(None, files), None)


def why_refused(path: Path, name: str, digest: str | None, roster: Roster) -> str | None:
    """Why a drop with this digest cannot be a version of `name`, and what to do about it."""
    versions = _versions_of(name, roster)
    if not versions:
        for original in _versions_of(_COPY_NUMBER.sub("", name), roster):
            if original.digest == digest:
                return f"it is an exact copy of {original.label}; change or rename it to enter it"
        return None
    is_same_name, name = name == versions[0].name, versions[0].name
    if roster.is_retired(name):
        return f"{name} is retired; only `bomber league add` brings it back"
    owner = file_of(name, roster)
    if not (owner and all(each.watched for each in versions)):
        return f"the host added {name}; rename the file, or update {name} with `bomber league add`"
    if owner == path.name or (is_same_name and not _is_listed(path.with_name(owner))):
        return None
    if unicodedata.normalize("NFC", owner) == unicodedata.normalize("NFC", path.name):
        owner = ascii(owner)  # the two would look the same
    update = f"remove {owner} from the folder" if is_same_name else f"replace {owner}"
    return (
        f"the name {name} belongs to {owner}; to update {name}, {update};"
        " to enter another bot, rename this one"
    )


def _is_listed(path: Path) -> bool:
    """Whether it exists with exactly this spelling, on a disk that ignores letter case too."""
    try:
        return path.name in os.listdir(path.parent)
    except OSError:
        return True


def _versions_of(name: str, roster: Roster) -> list[Version]:
    return [roster.versions[each] for each in roster.numbers_named(name)]
