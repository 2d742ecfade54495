"""A live contest: a server plays the games, and they are kept as a league's."""

import sqlite3
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from bomber.contest.league.history import History
from bomber.contest.league.ratings import fit_of
from bomber.contest.league.roster import Version
from bomber.contest.league.store import LeagueStore, create
from bomber.contest.plan import Fixture, GameRecord, League, Plan
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.database import REPLAYS, check_same, connected, game_file, locked
from bomber.errors import InputError
from bomber.match.blame import why_unscored
from bomber.match.result import Result
from bomber.match.spec import BotSpec, MatchSpec
from bomber.text import unused_name


class Contest:
    """An entrant is a protocol and a name, and it has one version."""

    def __init__(self, league: LeagueStore, say: Callable[[str], None]) -> None:
        self._league, self._say = league, say
        self._history = History(league)
        self._changes, self._roster = league.changes_by_others(), league.roster()
        self._board: Scoreboard | None = None
        self._unstored: deque[tuple[int, Sequence[BotSpec], Result]] = deque()
        league.store.make_folder(REPLAYS)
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
        names = {
            number: version.bot.name
            for number, version in enumerate(self._roster.versions)
            if version.bot and not version.bot.is_builtin
        }
        records = self._league.board(self._roster).records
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
        """Its number. It is added if it is new, and comes back if it was retired."""
        if (changes := self._league.changes_by_others()) != self._changes:
            self._changes, self._roster = changes, self._league.roster()
        for number, version in enumerate(self._roster.versions):
            if version.bot == bot:
                if version.state == "retired":
                    self._league.change(self._roster, number, state="playing")
                    self._roster = self._league.roster()
                return number
        name = unused_name(bot.name, self._roster.by_name)
        self._league.add_version(Version(name, 0, "playing", int(time.time()), bot))
        self._roster, self._board = self._league.roster(), None
        return len(self._roster.versions) - 1

    def keep(self, number: int, bots: Sequence[BotSpec], result: Result) -> None:
        """The bots must differ. A game that cannot be stored is tried again with the next."""
        self._unstored.append((number, bots, result))
        try:
            while self._unstored:
                board = self._store(*self._unstored[0])
                self._unstored.popleft()
            if self._history.is_due:
                self._history.note(board, self._roster, partial(fit_of, board))
        except (sqlite3.Error, InputError) as error:
            waiting = len(self._unstored)
            self._say(f"{self._league.directory}: {error}; games not yet stored: {waiting}")

    def _store(self, number: int, bots: Sequence[BotSpec], result: Result) -> Scoreboard:
        fixture = Fixture(number, number, result.seed, tuple(map(self.enter, bots)))
        error = "interrupted" if result.reason == "interrupted" else why_unscored(result)
        replay = _replay_name(number) if self.replay_path(number).exists() else None
        game = GameRecord(fixture, result, error, replay)
        # Should the store refuse the game, the board is read afresh.
        board, self._board = self._board or self._league.board(self._roster), None
        board.add(game)
        with self._league.transaction():
            self._league.keep(game, board)
        self._board = board
        return board


def _replay_name(number: int) -> str:
    return game_file(REPLAYS, number, ".jsonl.gz")


@contextmanager
def hosting(directory: Path, spec: MatchSpec, say: Callable[[str], None]) -> Iterator[Contest]:
    """The contest in `directory`, new or resumed. `spec` is any of its games."""
    seats = len(spec.bots)
    plan = Plan(
        spec.game, (), League(seats, live=True), seats, 0, spec.clock, max_turns=spec.max_turns
    )
    with locked(directory), connected(directory) as store:
        if store.is_empty():
            create(store, plan)
        stored = store.plan()
        if not (isinstance(stored.format, League) and stored.format.live):
            raise InputError(
                f"{directory}: holds games that no server played; choose another --out"
            )
        if store.count():
            check_same(directory, stored, plan)
        else:
            store.replace_plan(plan)
        store.database.execute("PRAGMA synchronous = NORMAL")
        yield Contest(LeagueStore(store), say)
