"""What a contest is to play, and the record that each of its games leaves."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from bomber.match.game import Game, Measure
from bomber.match.result import Result
from bomber.match.seats.shares import private_paths
from bomber.match.spec import BotSpec, Clock, Limits, MatchSpec, stand_in
from bomber.system.programs import Program

MOST_GAMES = 100_000_000
PRACTICE_ROUND = 0  # of a site's unrated games, which have numbers of their own

Values = tuple[Mapping[str, str], ...]  # by seat, then by the name of a parameter


class Sprt(msgspec.Struct, frozen=True):
    """A sequential test of H0, that the first bot leads by `elo0`, against H1, by `elo1`."""

    elo0: float
    elo1: float
    model: str = "normalized"  # or "logistic"
    alpha: float = 0.05  # the chance of accepting H1 when H0 holds
    beta: float = 0.05  # and of the reverse


class _Format(msgspec.Struct, frozen=True, tag_field="name"):
    games: int  # at each table


class Series(_Format, frozen=True, tag="match"):
    """What `bomber match` plays: every entrant plays in every set."""

    sprt: Sprt | None = None
    game_seed: int | None = None  # of every game, in place of those that the run's seed gives


class Parameter(msgspec.Struct, frozen=True):
    """A number in a bot's command, to be tuned."""

    name: str
    low: float
    high: float
    start: float
    is_whole: bool = False


class Tuning(Series, frozen=True, tag="tune"):
    """What `bomber tune` plays: a match of one bot with itself, under other values in each set."""

    parameters: tuple[Parameter, ...] = ()


class RoundRobin(_Format, frozen=True, tag="round-robin"):
    pass


class Gauntlet(_Format, frozen=True, tag="gauntlet"):
    challengers: tuple[int, ...]


class Swiss(_Format, frozen=True, tag="swiss"):
    rounds: int


class Knockout(_Format, frozen=True, tag="knockout"):
    tiebreaks: int  # extra sets at a tied table, after which the better seed goes through


class Final(_Format, frozen=True, tag="final"):
    """A league's final. Each entrant plays `games` against each baseline."""

    baselines: tuple[int, ...]
    versions: tuple[int, ...]  # which of its versions in the league each entrant is
    league: str  # its directory, which has the entrants' files
    revision: int = 1  # of the league


class League(_Format, frozen=True, tag="league"):
    """It has no end and no schedule, and its store lists its entrants."""

    origin: str = "."  # where the game's relative paths start, from the league's directory
    live: bool = False  # whether its games are those of a server
    has_copy: bool = False  # whether `origin` lies in the league's own copy of the game
    # The limits that an older release gave it, until its entrants are tried under today's.
    former_limits: Limits | None = None
    revision: int = 1  # of its game and its clock
    earlier_games: int = 0  # the last number that a game of its earlier ratings had
    has_ended: bool = False  # whether this store is the record of an earlier revision
    replays_mb: int | None = None  # 0 is no limit, and None is the usual one


Format = Series | Tuning | RoundRobin | Gauntlet | Swiss | Knockout | Final | League


class Fixture(msgspec.Struct, frozen=True):
    """A game in the schedule."""

    number: int  # from 1, in schedule order
    round: int  # from 1
    seed: int
    entrants: tuple[int, ...]  # by seat, as indexes into the plan's entrants

    @property
    def is_practice(self) -> bool:
        return self.round == PRACTICE_ROUND


class GameRecord(msgspec.Struct, frozen=True):
    """A fixture that has been played. One with an error is unscored, but may have a result."""

    fixture: Fixture
    result: Result | None
    error: str | None = None
    replay: str | None = None  # relative to the run's directory
    digest: int | None = None  # the same for games that went the same way; store 1 has none

    @property
    def is_game_failure(self) -> bool:
        """Whether the game itself failed. Such a game is played again once that is mended."""
        return self.result is None


class Secret(msgspec.Struct, frozen=True):
    """What decides the games' seeds in the place of a typed seed, so that no bot can know them."""

    key: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{32}$")]
    bits: Literal[31, 63]  # in each game's seed


class Plan(msgspec.Struct, frozen=True):
    """All that decides a run's results. How and where it is played is no part of it."""

    game: Game
    entrants: tuple[BotSpec, ...]
    format: Format
    seats: int = 2
    seed: int = 0
    clock: Clock = Clock()
    limits: Limits = Limits()
    max_turns: int = 0
    secret: Secret | None = None
    ranked_by: Measure = "wins"
    mixes_seats: bool = False  # whether the order around a table changes from set to set
    whole_cycles: bool = False  # whether a table plays on until all have been mates equally often
    cuts_fail: bool = False  # whether nobody chose `max_turns`, so that no game may be drawn there

    @property
    def table_size(self) -> int:
        """How many entrants a set compares. In a game for one, each plays the set's seed alone."""
        if isinstance(self.format, Series) or (self.seats == 1 and self.all_meet):
            return len(self.entrants)
        return max(2, self.seats)

    @property
    def set_size(self) -> int:
        """How many games share a seed, with the seats rotated."""
        if self.seats == 1:
            return self.table_size
        return 1 if isinstance(self.format, League) and self.format.live else self.seats

    @property
    def meetings(self) -> int:
        """How often a set compares two of its entrants. One with several seats meets from each."""
        return 1 if self.seats == 1 else self.set_size * (self.seats - self.table_size + 1)

    @property
    def repeats_tables(self) -> bool:
        """Whether the same entrants may play more than one set together."""
        return self.format.games > self.seats or not isinstance(self.format, RoundRobin | Gauntlet)

    @property
    def all_meet(self) -> bool:
        """Whether every entrant meets every other equally often."""
        is_one_table = self.seats == 1 and isinstance(self.format, Final)
        return is_one_table or isinstance(self.format, Series | RoundRobin)

    @property
    def follows_results(self) -> bool:
        """Whether results decide which games a fixed schedule has."""
        return isinstance(self.format, Swiss | Knockout) or bool(self.sprt)

    def first_of_set(self, fixture: Fixture) -> int:
        """The number of the first game in the fixture's set."""
        if isinstance(self.format, League):
            return fixture.round
        return fixture.number - (fixture.number - 1) % self.set_size

    @property
    def sprt(self) -> Sprt | None:
        return self.format.sprt if isinstance(self.format, Series) else None

    def names(self, fixture: Fixture) -> list[str]:
        return [self.entrants[entrant].name for entrant in fixture.entrants]

    def spec(self, entrants: tuple[int, ...], seed: int = 0, values: Values = ()) -> MatchSpec:
        bots = tuple([self.entrants[entrant] for entrant in entrants])
        if values:
            bots = tuple(map(with_values, bots, values))
        return MatchSpec(
            self.game, bots, seed, self.clock, self.limits, self.max_turns, faults_last=True
        )

    @property
    def programs(self) -> list[Program | None]:
        """Each entrant's, then the game's. What is built in has none."""
        return [*(bot.program for bot in self.entrants), self.game.program]

    def private_paths(self, directory: Path) -> frozenset[Path]:
        """What a confined bot may not see of a run in `directory`, unless it is the bot's own."""
        if not (self.limits.sandbox or any(bot.confined for bot in self.entrants)):
            return frozenset()
        # The directory holds the secret seed, and a league's entries.
        roots = {directory.absolute()}
        if isinstance(self.format, Final):
            roots.add(Path(self.format.league))
        others = [bot for bot in self.entrants if roots.isdisjoint(Path(bot.cwd or "").parents)]
        programs = [*(bot.program for bot in others), self.game.program]
        return private_paths(programs) | {root.resolve() for root in roots}

    def sample_spec(self) -> MatchSpec:
        """A game with a stand-in in each seat, for checking the settings apart from any entrant."""
        wire = next(name for name, wire in self.game.wires.items() if not wire.connects)
        return msgspec.structs.replace(self.spec(()), bots=(stand_in(wire),) * self.seats)


def with_values(bot: BotSpec, values: Mapping[str, str]) -> BotSpec:
    """The bot, with `values` in the place of their names in braces."""
    return msgspec.structs.replace(bot, command=tuple(filled(word, values) for word in bot.command))


def filled(text: str, values: Mapping[str, str]) -> str:
    for name, value in values.items():
        text = text.replace(f"{{{name}}}", value)
    return text
