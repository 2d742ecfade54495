"""A summary as it may be published."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from bomber.arena.stats.summary import Standing, Summary
from bomber.text import unused_name

# The folders of an absolute path, up to its last part. Within quotes they may hold spaces.
_FOLDERS = re.compile(r"""(?<=')~?/[^']*/|(?<![\w./~-])~?/[^\s'"]*/""")


def public_names(names: Sequence[str]) -> dict[str, str]:
    """An unnamed bot is called by its command, which may hold paths of the host."""
    shown: dict[str, str] = {}
    taken = {name for name in names if not _FOLDERS.search(name)}
    for name in names:
        short = _FOLDERS.sub("", name)
        shown[name] = name if short == name else unused_name(short, taken)
        taken.add(shown[name])
    return shown


def public_fault(row: Standing) -> str | None:
    """A fault's text may quote the bot's output. Its game and its status do not."""
    game = row.first_fault and row.first_fault.partition(":")[0]
    return game and f"{game}: {next(iter(row.faults))}"


def public_summary(summary: Summary, names: dict[str, str]) -> Summary:
    def public(row: Standing) -> Standing:
        return replace(row, name=names[row.name], first_fault=public_fault(row))

    crosstable = {
        names[name]: {names[other]: record for other, record in row.items()}
        for name, row in summary.crosstable.items()
    }
    return replace(summary, standings=list(map(public, summary.standings)), crosstable=crosstable)
