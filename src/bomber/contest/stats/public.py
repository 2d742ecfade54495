"""A summary as it may be published."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from bomber.contest.stats.summary import Standing, Summary

_Row = TypeVar("_Row", bound=Standing)


def public_standing(row: _Row, names: Mapping[str, str]) -> _Row:
    """As anyone may know it. Of a fault, anyone may know the game and the status."""
    fault = row.first_fault
    if fault:
        game = fault.partition(":")[0]
        fault = f"{game}: {next(iter(row.faults))}"
    return replace(row, name=names[row.name], first_fault=fault)


def public_summary(summary: Summary, names: Mapping[str, str]) -> Summary:
    standings = [public_standing(row, names) for row in summary.standings]
    crosstable = {
        names[name]: {names[other]: record for other, record in row.items()}
        for name, row in summary.crosstable.items()
    }
    return replace(summary, standings=standings, crosstable=crosstable)
