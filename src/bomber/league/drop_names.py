"""Which entrant a dropped file is, and whether it may become that entrant's next version.

A file is the entrant of its own name, and only a file of exactly that name can update it.
"""

import re
import unicodedata
from pathlib import Path

from bomber.entries.hand_ins import name_of
from bomber.league.roster import Roster, Version

_COPY_NUMBER = re.compile(r" ?\(\d+\)$")  # as a browser names a second download: `bob (1).zip`


def entrant_of(path: Path, roster: Roster) -> str:
    """A file that has been taken before stays with its entrant, whatever that is called."""
    known = (each.name for each in roster.versions if each.watched == path.name)
    return next(known, None) or name_of(path)


def why_refused(file_name: str, name: str, digest: str | None, roster: Roster) -> str | None:
    """Why a drop with this digest cannot be a version of `name`, and what to do about it."""
    versions = _versions_of(name, roster)
    if not versions:
        for original in _versions_of(_COPY_NUMBER.sub("", name), roster):
            if original.digest == digest:
                return f"it is an exact copy of {original.label}; change or rename it to enter it"
        return None
    name, files = versions[0].name, [each.watched for each in versions if each.watched]
    good = [each for each in versions if each.state != "failed"]
    if good and good[-1].state == "retired":
        return f"{name} is retired; only `bomber league add` brings it back"
    if len(files) < len(versions):
        return f"the host added {name}; rename the file, or update {name} with `bomber league add`"
    if file_name not in files:
        owner = files[-1]
        if unicodedata.normalize("NFC", owner) == unicodedata.normalize("NFC", file_name):
            owner = ascii(owner)  # the two would look the same
        return f"the name {name} belongs to {owner}; replace that to update it, or rename this one"
    return None


def _versions_of(name: str, roster: Roster) -> list[Version]:
    return [roster.versions[each] for each in roster.by_name.get(roster.spelling(name) or "", ())]
