"""Adds a version of an entrant. Nothing shows in the league until all of it is in place."""

import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bomber.contest.fingerprints import Fingerprint, fingerprint_of_copy
from bomber.contest.league.game_copy import ENTRIES, GAME_TRIAL, at_game
from bomber.contest.plan import Plan
from bomber.contest.roster import Flags, Version, checked_name
from bomber.contest.store.league import LeagueStore
from bomber.entries.bot_file import Instructions, bot_file_digest
from bomber.entries.cache import Entry, changing
from bomber.entries.preparation import Prepared, check_wire
from bomber.errors import InputError
from bomber.games.choice import parse_bot
from bomber.match.admission import check_confinement, check_seats, check_spec
from bomber.match.clocks import changed_clock
from bomber.match.spec import BotSpec, Clock
from bomber.system.disks import remove_folder
from bomber.system.programs import check_command, shell_word


class Added(NamedTuple):
    version: Version
    log: list[str]


def check_not_live(league: LeagueStore) -> None:
    if league.format.live:
        raise InputError(f"{league.directory}: holds a live contest, whose games a server plays")


def check_playable(league: LeagueStore, plan: Plan) -> None:
    """Refuse a plan for the league that cannot be played here. Call it at the league's origin."""
    if plan.limits.sandbox:
        check_confinement(f"`bomber league set {shell_word(str(league.directory))} --no-sandbox`")
    check_spec(plan.sample_spec())


def add(
    league: LeagueStore,
    name: str,
    text: str,
    given: Instructions,
    changes: Mapping[str, int],
    forgets: bool,
    is_baseline: bool = False,
) -> Added:
    """`text` is a path, or a bot as for `bomber match`. `changes` are to its clock.

    If it `forgets`, the instructions that were given for earlier versions hold no more.
    """
    check_not_live(league)
    plan, source = league.plan, Path(text)
    spec = plan.sample_spec()
    clock = changed_clock(plan.clock, changes) if changes else None
    plan.game.check_conditions(replace(spec, clock=clock or plan.clock))
    if given.protocol:
        check_wire(spec, given.protocol)
    is_builtin = text.strip().lower() in plan.game.bots
    if os.path.exists(text) and not is_builtin:
        with drafting(league, name, clock) as draft:
            draft.is_baseline = is_baseline
            # A dropped file that the host helps in stays its author's to replace.
            if any(each.watched == source.name for each in draft.earlier[-1:]):
                draft.watched = source.name
            return draft.finish(draft.prepare(draft.take(source, given, forgets)))
    if ":" not in text and not is_builtin:
        choices = f", nor one of {', '.join(plan.game.bots)}" if plan.game.bots else ""
        raise InputError(f"{text}: no such file or folder{choices}")
    bot = parse_bot(text)
    if given.protocol or given.run or given.build:
        raise InputError("--protocol, --build and --run are for a file, a folder or a zip")
    check_seats(replace(spec, bots=(bot,) * plan.seats))
    with drafting(league, name, clock) as draft:
        draft.is_baseline = is_baseline
        if is_builtin:
            return draft.record(replace(bot, clock=clock), [])
        check_wire(spec, bot.protocol)
        check_command(bot.command, None)
        command = draft.entry.take_named_files(bot.command)
        return draft.finish(draft.prepare(given._replace(protocol=bot.protocol, run=command)))


@contextmanager
def drafting(
    league: LeagueStore, name: str, clock: Clock | None = None, watched: str | None = None
) -> Iterator["Draft"]:
    """The next version of `name`, whose files go again unless it is recorded as a good one."""
    with changing(league.directory / ENTRIES):
        draft = Draft(league, checked_name(name), clock, watched)
        try:
            yield draft
        finally:
            if not draft.is_kept:
                remove_folder(draft.entry.folder)


class Draft:
    """A version in the making. Only one process has one at a time."""

    def __init__(
        self, league: LeagueStore, name: str, clock: Clock | None, watched: str | None
    ) -> None:
        self.roster, self.is_kept = league.roster(), False
        self._league, self._name = league, self.roster.spelling(name) or name
        self._clock, self.watched = clock, watched
        self._flags: Flags | None = None
        self.upload: int | None = None  # its number, if it came through the site
        self.arrived: float | None = None
        self.is_baseline = False
        entries, number = league.directory / ENTRIES, len(self.roster.versions)
        for orphan in entries.glob(f"{number}-*"):  # of an `add` that was killed
            remove_folder(orphan)
        folder = entries / f"{number}-{re.sub('[^A-Za-z0-9]', '_', self._name)[:40]}"
        self.entry = Entry(folder, entries, league.directory)

    @property
    def earlier(self) -> list[Version]:
        return [self.roster.versions[each] for each in self.roster.by_name.get(self._name, ())]

    def take(self, source: Path, given: Instructions, forgets: bool = False) -> Instructions:
        """Copy the hand-in. Returns `given`, or if that is empty, what the host said earlier."""
        good = [each for each in self.earlier if each.bot] or self.earlier
        is_told = forgets or given.protocol or given.build or given.run
        known = good[-1].flags if good and not is_told else None
        used = Instructions(known.protocol, known.build, known.run, given.check) if known else given
        self.entry.take(source, used.words)
        digest = bot_file_digest(self.entry.folder)
        if known and digest and digest != known.bot_file:
            used = given
        elif known:
            self.entry.notes.append("Following the flags that the host gave for an earlier version")
        if used.protocol or used.build or used.run:
            self._flags = Flags(used.protocol, used.build, used.run, digest)
        return used

    def prepare(self, given: Instructions) -> Prepared:
        self._league.read_plan()
        plan = self._league.plan
        spec = replace(plan.sample_spec(), clock=self._clock or plan.clock)
        with at_game(self._league, GAME_TRIAL):
            check_playable(self._league, plan)
            return self.entry.prepare(spec, given)

    def finish(self, prepared: Prepared) -> Added:
        cwd = self.entry.cwd.relative_to(self._league.directory).as_posix()
        bot = BotSpec(self._name, prepared.protocol, prepared.command, cwd, self._clock)
        return self.record(None if prepared.failure else bot, prepared.log, prepared.failure)

    def record(self, bot: BotSpec | None, log: list[str], failure: str | None = None) -> Added:
        added = int(time.time() if self.arrived is None else self.arrived)
        about = added, bot, failure, self.watched, self.entry.digest
        version = Version(self._name, 0, "playing" if bot else "failed", *about, flags=self._flags)
        version = replace(version, upload=self.upload, is_baseline=self.is_baseline)
        files = fingerprint_of_entry(self._league, version)
        # From here on the files stay. Should the version not be stored, the next one clears them.
        self.is_kept = bool(bot)
        return Added(
            self._league.add_version(version, log, files.digests() if files else None), log
        )


def fingerprint_of_entry(league: LeagueStore, version: Version) -> Fingerprint | None:
    """The fingerprint of a version's files, if it has any."""
    if not (version.bot and version.bot.cwd and (program := league.bot(version).program)):
        return None
    folder = league.directory.joinpath(*version.bot.cwd.split("/")[:2])
    return fingerprint_of_copy(program, folder, not league.plan.limits.sandbox)


def announcement(added: Added, league: LeagueStore) -> str:
    version = added.version
    if not version.failure:
        return f"{version.name}: version {version.version} is in"
    roster = league.roster()
    staying = set(roster.by_name[version.name]) & set(roster.current)
    stays = "".join(f"; version {roster.versions[each].version} stays in" for each in staying)
    return f"{version.name}: version {version.version} failed: {version.failure.rstrip('.')}{stays}"
