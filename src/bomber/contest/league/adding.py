"""Adds a version of an entrant. Nothing shows in the league until all of it is in place."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bomber.contest.league.roster import Version, checked_name
from bomber.contest.league.store import LeagueStore
from bomber.contest.plan import Plan
from bomber.contest.program_files import files_of
from bomber.contest.store.database import explaining_files
from bomber.entries.files import digest_of, remove
from bomber.entries.intake import fresh_writer, take
from bomber.entries.preparation import Instructions, Prepared, check_wire, prepare
from bomber.errors import InputError
from bomber.games.choice import parse_bot
from bomber.match.admission import check_confinement, check_seats, check_spec
from bomber.match.clocks import changed_clock
from bomber.match.spec import BotSpec, Clock
from bomber.system.disks import portable_path
from bomber.system.locks import wait_for_lock
from bomber.system.programs import Program, check_command, is_installed, shell_word

ENTRIES = "entries"


class Added(NamedTuple):
    version: Version
    log: list[str]


@contextmanager
def at_origin(league: LeagueStore) -> Iterator[None]:
    """In the directory from which the game's command finds its files."""
    origin = league.directory.resolve() / league.format.origin
    if not league.plan.game.program:
        origin = Path()
    elif not origin.is_dir():
        raise InputError(
            f"{league.directory}: its game's files were in {os.path.normpath(origin)}, which is"
            " gone; move the league and the game together"
        )
    with chdir(origin):
        yield


def check_not_live(league: LeagueStore) -> None:
    if league.format.live:
        raise InputError(f"{league.directory}: holds a live contest, whose games a server plays")


def check_playable(league: LeagueStore, plan: Plan) -> None:
    """Refuse a plan for the league that cannot be played here. Call it at the league's origin."""
    if plan.limits.sandbox:
        check_confinement(f"`bomber league set {shell_word(str(league.directory))} --no-sandbox`")
    check_spec(plan.sample_spec())


def add(
    league: LeagueStore, name: str, text: str, given: Instructions, changes: Mapping[str, int]
) -> Added:
    """`text` is a path, or a bot as for `bomber match`. `changes` are to its clock."""
    check_not_live(league)
    plan, source = league.plan, Path(text)
    spec = plan.sample_spec()
    clock = changed_clock(plan.clock, changes) if changes else None
    plan.game.check_conditions(replace(spec, clock=clock or plan.clock))
    if given.protocol:
        check_wire(spec, given.protocol)
    is_builtin = text.strip().lower() in plan.game.bots
    if os.path.exists(text) and not is_builtin:
        with Draft(league, name, clock) as draft:
            draft.take(source, given.words)
            return draft.finish(draft.prepare(given))
    if ":" not in text and not is_builtin:
        choices = f", nor one of {', '.join(plan.game.bots)}" * bool(plan.game.bots)
        raise InputError(f"{text}: no such file or folder{choices}")
    bot = parse_bot(text)
    if given.protocol or given.run or given.build:
        raise InputError("--protocol, --build and --run are for a file, a folder or a zip")
    check_seats(replace(spec, bots=(bot,) * plan.seats))
    with Draft(league, name, clock) as draft:
        if is_builtin:
            return draft.record(replace(bot, clock=clock), [])
        check_wire(spec, bot.protocol)
        check_command(bot.command, None)
        command = draft.take_named_files(bot.command)
        return draft.finish(draft.prepare(given._replace(protocol=bot.protocol, run=command)))


class Draft:
    """A version in the making. Only one process has one at a time."""

    def __init__(
        self, league: LeagueStore, name: str, clock: Clock | None = None, watched: str | None = None
    ) -> None:
        self._league, self._name = league, checked_name(name)
        self._clock, self._watched = clock, watched
        self._notes: list[str] = []
        self._is_kept = False
        self.digest: str | None = None

    def __enter__(self) -> "Draft":
        entries = self._league.directory / ENTRIES
        with explaining_files(entries):
            entries.mkdir(exist_ok=True)
            self._lock = (entries / "lock").open("ab")
            wait_for_lock(self._lock)
        self.roster = self._league.roster()
        self._name = self.roster.spelling(self._name) or self._name
        number = len(self.roster.versions)
        for orphan in entries.glob(f"{number}-*"):  # of an `add` that was killed
            remove(orphan)
        self._cwd = self._folder = (
            entries / f"{number}-{re.sub('[^A-Za-z0-9]', '_', self._name)[:40]}"
        )
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            if not self._is_kept:
                remove(self._folder)

    def take(self, source: Path, words: Iterable[str] = ()) -> None:
        with explaining_files(self._folder):
            self._notes = take(source, self._folder, self._league.directory, words)
            self.digest = digest_of(self._folder)

    def take_named_files(self, command: tuple[str, ...]) -> tuple[str, ...]:
        """Copy what the command needs, and return the command that runs the copy."""
        found = files_of(Program(command), self._league.directory)
        paths = [path for path in found if not is_installed(path)]
        try:
            root = Path(os.path.commonpath([os.getcwd(), *map(os.path.dirname, paths)]))
        except ValueError:
            raise InputError("the bot's files are on another drive; add it from there") from None
        with explaining_files(self._folder):
            writer = fresh_writer(Path(command[0]), self._folder)
            writer.copy(map(Path, paths), root, follow_links=True)
            self._cwd = self._folder / Path.cwd().relative_to(root)
            self._cwd.mkdir(parents=True, exist_ok=True)
        self._notes = [f"Copied {os.path.relpath(path)}" for path in paths[:20]]
        if not paths:
            self._notes = ["Its command names no file to copy, so it changes if that program does"]
        copied = {*paths, *(str(folder) for path in paths for folder in Path(path).parents)}

        def moved(word: str) -> str:
            path = os.path.normpath(word)
            is_copied = path in copied and Path(path).is_relative_to(root)
            if is_copied:
                return f"./{portable_path(path)}"
            # With forward slashes, the league can move to another system.
            return word.replace(os.sep, "/") if os.path.abspath(word) in copied else word

        # A path may also be a flag's value, or part of a class path.
        return tuple(
            "".join(map(moved, re.split(f"([={os.pathsep}])", moved(word)))) for word in command
        )

    @property
    def earlier(self) -> list[Version]:
        return [self.roster.versions[each] for each in self.roster.by_name.get(self._name, ())]

    def prepare(self, given: Instructions) -> Prepared:
        self._league.read_plan()
        plan = self._league.plan
        spec = replace(plan.sample_spec(), clock=self._clock or plan.clock)
        with at_origin(self._league):
            check_playable(self._league, plan)
            return prepare(self._cwd, spec, given)

    def finish(self, prepared: Prepared) -> Added:
        cwd = self._cwd.relative_to(self._league.directory).as_posix()
        bot = BotSpec(self._name, prepared.protocol, prepared.command, cwd, self._clock)
        return self.record(None if prepared.failure else bot, prepared.log, prepared.failure)

    def record(self, bot: BotSpec | None, log: list[str], failure: str | None = None) -> Added:
        version = Version(
            self._name,
            0,
            "playing" if bot else "failed",
            int(time.time()),
            bot,
            failure,
            self._watched,
            self.digest,
        )
        # From here on the files stay. Should the version not be stored, the next one clears them.
        self._is_kept, log = bool(bot), [*self._notes, *log]
        return Added(self._league.add_version(version, log), log)


def announcement(added: Added, league: LeagueStore) -> str:
    version = added.version
    if not version.failure:
        return f"{version.name}: version {version.version} is in"
    roster = league.roster()
    staying = set(roster.by_name[version.name]) & set(roster.current)
    stays = "".join(f"; version {roster.versions[each].version} stays in" for each in staying)
    return f"{version.name}: version {version.version} failed: {version.failure.rstrip('.')}{stays}"
