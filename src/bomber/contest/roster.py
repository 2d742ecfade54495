"""A contest's entrants, each with its versions. Only a league's roster ever changes."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import msgspec

from bomber.errors import InputError
from bomber.match.spec import BotSpec
from bomber.replay.redaction import public_names
from bomber.text import folded, is_utf8, printable

MOST_VERSIONS = 20_000  # of all entrants together
LONGEST_NAME = 200

State = Literal["playing", "replaced", "retired", "failed"]


class Flags(msgspec.Struct, frozen=True):
    """What the host said of an entrant. It holds for later versions with the same bot.toml."""

    protocol: str | None
    build: str | None
    run: tuple[str, ...] | None
    bot_file: str | None  # that file's digest, if the hand-in had one


class Version(msgspec.Struct, frozen=True):
    """Games name it by its place in the list of all versions, from 0."""

    name: str
    version: int  # from 1, for each name
    state: State
    added: int | None  # in seconds since 1970
    bot: BotSpec | None  # its `cwd` starts from the league's directory
    failure: str | None = None
    watched: str | None = None  # the name of the file that was dropped into a watched folder
    digest: str | None = None  # of the files that were handed in
    may_anchor: bool = True  # not if it was retired or held back before it had a game
    held: str | None = None  # why it cannot run under the league's limits, and so gets no games
    flags: Flags | None = None
    is_baseline: bool = False  # whether it is the host's, for all to be measured against
    upload: int | None = None  # its number, if it came through the site; `added` is its arrival

    @property
    def label(self) -> str:
        """Its name in results and replays."""
        return label_of(self.name, self.version)


def label_of(name: str, version: int) -> str:
    return name if version == 1 else f"{name}@{version}"


class Roster:
    def __init__(self, versions: Sequence[Version]) -> None:
        self.versions = versions
        fit = [each.state != "failed" and each.may_anchor for each in versions]
        self.anchor = fit.index(True) if any(fit) else None
        self.current = [number for number, each in enumerate(versions) if each.state == "playing"]
        # Every rating is measured against the anchor, so it plays on beside its successor.
        self.due = self.current
        if self.anchor is not None and versions[self.anchor].state == "replaced":
            self.due = [self.anchor, *self.current]
        self.playing = [number for number in self.due if not versions[number].held]
        self.by_name: dict[str, list[int]] = {}
        for number, each in enumerate(versions):
            self.by_name.setdefault(each.name, []).append(number)

    @cached_property
    def public_labels(self) -> dict[str, str]:
        """The label of each version as it may be published, by its own label."""
        names = public_names(list(self.by_name))
        return {
            each.label: names[each.name] + each.label.removeprefix(each.name)
            for each in self.versions
        }

    def spelling(self, name: str) -> str | None:
        """The entrant that a user means, whatever the letter case."""
        return name if name in self.by_name else self._spellings.get(folded(name))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {folded(known): known for known in reversed(self.by_name)}

    def numbers_named(self, name: str) -> list[int]:
        """Those of an entrant's versions, whatever the letter case; none if it has none."""
        return self.by_name.get(self.spelling(name) or "", [])

    def is_retired(self, name: str) -> bool:
        states = [self.versions[each].state for each in self.numbers_named(name)]
        return [state for state in states if state != "failed"][-1:] == ["retired"]

    def is_baseline(self, name: str) -> bool:
        return any(self.versions[each].is_baseline for each in self.by_name.get(name, ()))

    def numbers_of(self, name: str) -> list[int]:
        if (known := self.spelling(name)) is None:
            raise InputError(f"no entrant is named {name!r}")
        return self.by_name[known]

    def playing_version(self, name: str) -> int:
        """The number of an entrant's current version, which must not be held back."""
        for number in self.numbers_of(name):
            if self.versions[number].state == "playing" and not self.versions[number].held:
                return number
        raise InputError(printable(f"{name} has no version that can play"))


def fixed_roster(entrants: Sequence[BotSpec]) -> Roster:
    """The roster of a match or a tournament: one version of each entrant, and no anchor."""
    return Roster(
        [Version(bot.name, 1, "playing", None, bot, may_anchor=False) for bot in entrants]
    )


def checked_name(text: str) -> str:
    name = text.strip()
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"an entrant's name must have 1 to {LONGEST_NAME} characters")
    if not is_utf8(name) or printable(name) != name or "\t" in name:
        raise InputError(f"{name!a} cannot be a name: it is not UTF-8, or has control characters")
    if re.search(r"@\d+$", name):
        raise InputError(f"{name!r} cannot be a name: @ and a number stand for a version")
    return name
