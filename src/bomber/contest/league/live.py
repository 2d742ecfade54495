"""A live contest: a server plays the games, and they are kept as a league's."""

import sqlite3
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from bomber.contest.plan import Fixture, GameRecord, League, Plan
from bomber.contest.record import Recorder
from bomber.contest.roster import Version
from bomber.contest.store.database import REPLAYS, game_file
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.opening import writing
from bomber.errors import InputError
from bomber.match.blame import why_unscored
from bomber.match.result import Result
from bomber.match.spec import BotSpec, MatchSpec
from bomber.text import unused_name


class LiveContest:
    """An entrant is a protocol and a name, and it has one version."""

    def __init__(self, league: LeagueStore, say: Callable[[str], None]) -> None:
        self._league, self._say = league, say
        self._changes = league.changes_by_others()
        self._recorder = Recorder(league.board(), league, say)
        self._unstored: deque[tuple[int, Sequence[BotSpec], Result]] = deque()
        league.make_folder(REPLAYS)
        # A game that a kill cut off keeps its number and what there is of its replay.
        numbers = count(league.last_number() + 1)
        self.first_number = next(each for each in numbers if not self.replay_path(each).exists())

    @property
    def has_stored_all(self) -> bool:
        return not self._unstored

    def replay_path(self, number: int) -> Path:
        return self._league.directory / _replay_name(number)

    def meetings(self) -> dict[str, Counter[str]]:
        """How often each two named clients have met."""
        records, versions = self._recorder.board.records, self._recorder.board.roster.versions
        names = {
            n: each.bot.name
            for n, each in enumerate(versions)
            if each.bot and not each.bot.is_builtin
        }
        return {
            name: Counter(
                {
                    names[other]: met.games
                    for other, met in records[number].items()
                    if other in names
                }
            )
            for number, name in names.items()
        }

    def enter(self, bot: BotSpec) -> int:
        """Add the entrant if it is new, or bring it back if it was retired. Returns its number."""
        league = self._league
        if (changes := league.changes_by_others()) != self._changes:
            self._changes, self._recorder.board = changes, league.board()
        roster = self._recorder.board.roster
        number = next((n for n, each in enumerate(roster.versions) if each.bot == bot), None)
        if number is None:
            name, number = unused_name(bot.name, roster.by_name), len(roster.versions)
            league.add_version(Version(name, 0, "playing", int(time.time()), bot))
        elif roster.versions[number].state == "retired":
            league.change(roster, number, state="playing")
        else:
            return number
        self._recorder.board = league.board()
        return number

    def keep(self, number: int, bots: Sequence[BotSpec], result: Result) -> None:
        """The bots must differ. A game that cannot be stored is tried again with the next."""
        self._unstored.append((number, bots, result))
        try:
            while self._unstored:
                self._recorder.keep(game := self._record(*self._unstored[0]))
                self._unstored.popleft()
                self._recorder.score(game)
        except (sqlite3.Error, InputError) as error:
            waiting = len(self._unstored)
            self._say(f"{self._league.directory}: {error}; games not yet stored: {waiting}")

    def _record(self, number: int, bots: Sequence[BotSpec], result: Result) -> GameRecord:
        fixture = Fixture(number, number, result.seed, tuple(map(self.enter, bots)))
        error = "interrupted" if result.reason == "interrupted" else why_unscored(result)
        replay = _replay_name(number) if self.replay_path(number).exists() else None
        return GameRecord(fixture, result, error, replay)


def _replay_name(number: int) -> str:
    return game_file(REPLAYS, number, ".jsonl.gz")


@contextmanager
def hosting(directory: Path, spec: MatchSpec, say: Callable[[str], None]) -> Iterator[LiveContest]:
    """The contest in `directory`, new or resumed. `spec` is any of its games."""
    seats = len(spec.bots)
    plan = Plan(
        spec.game, (), League(seats, live=True), seats, 0, spec.clock, max_turns=spec.max_turns
    )
    with writing(directory, plan, say) as store:
        assert isinstance(store, LeagueStore)
        yield LiveContest(store, say)
