"""Turns a block of games into columns."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

import msgspec

from bomber.contest.plan import GameRecord, Plan
from bomber.contest.stats.counts import outcomes_of
from bomber.contest.stats.scores import PARTS, ScoreRange, scores_of
from bomber.match.facts import Fact, Facts

OF_GAME, OF_BOT = "game.", "bot."  # one of these and a fact's name make the key of its column
RESULTS = ""  # the key of a block's `Results`
DAMAGE = msgspec.DecodeError, IndexError, OverflowError, ValueError  # what a damaged game raises

_EXACT = 2**53  # A double would merge larger integers, so they become labels.
# In a report's column, a number past these limits would be taken for a label.
_Whole = Annotated[int, msgspec.Meta(ge=-_EXACT, le=_EXACT)]
_Decimal = Annotated[float, msgspec.Meta(ge=-(2.0**63), le=2.0**63)]


class Results(msgspec.Struct):
    """The scored games of one block. All bytes are arrays, as `SeatTable` takes them."""

    numbers: bytes
    sets: bytes
    digests: bytes
    turns: bytes
    entrants: bytes
    outcomes: bytes
    scores: bytes  # the first part of each
    score_places: list[list[int]]  # for each of the other parts, the seats that have that score
    score_range: ScoreRange
    counts: dict[str, int]  # of the values of each fact, by its key
    void_amounts: list[tuple[str, int, float]]  # a bot's numbers in void games: key, entrant, value


class Values(msgspec.Struct, array_like=True):
    """One fact in the scored games of one block."""

    places: list[int] = []  # among the block's games or seats; empty if each has a value
    values: list[_Whole | _Decimal | str] = []


def packed(plan: Plan, games: Sequence[GameRecord]) -> dict[str, bytes]:
    """The columns of a block, by key."""
    scored = [game for game in games if game.result and not game.error]
    results = [game.result for game in scored if game.result]
    players = [player for result in results for player in result.players]
    facts = _columns(OF_GAME, [result.facts for result in results])
    facts |= _columns(OF_BOT, [player.facts for player in players])
    scores, score_places, score_range = _scores(plan, scored)
    void_amounts = [
        (OF_BOT + name, entrant, float(value))
        for game in games
        if game.error and game.result
        for entrant, player in zip(game.fixture.entrants, game.result.players, strict=True)
        for name, value in player.facts.items()
        if not isinstance(value, str)
    ]
    outcomes, digests = _outcomes_and_digests(scored)
    whole = Results(
        _ints([game.fixture.number for game in scored]),
        _ints([plan.first_of_set(game.fixture) for game in scored]),
        _ints(digests),
        _ints([result.turns for result in results]),
        _ints([entrant for game in scored for entrant in game.fixture.entrants]),
        bytes(outcomes),
        array("d", scores).tobytes(),
        score_places,
        score_range,
        {key: 0 for key, _, _ in void_amounts} | {key: len(facts[key].values) for key in facts},
        void_amounts,
    )
    return {key: msgspec.msgpack.encode(each) for key, each in {RESULTS: whole, **facts}.items()}


def _outcomes_and_digests(games: Sequence[GameRecord]) -> tuple[list[int], list[int]]:
    outcomes, digests = list[int](), list[int]()
    for game in games:
        assert game.result
        outcomes += outcomes_of(game.result)
        digest = game.digest if all(each.status == "ok" for each in game.result.players) else None
        # As in the ratings, games with a fault never count as repeats.
        digests.append(0 if digest is None else digest % 0x7FFFFFFF + 1)
    return outcomes, digests


def _scores(
    plan: Plan, games: Sequence[GameRecord]
) -> tuple[list[float], list[list[int]], ScoreRange]:
    numbers, score_range = list[float](), ScoreRange()
    places: list[list[int]] = [[] for _ in range(PARTS - 1)]
    for game in games if plan.game.gives_scores else ():
        assert game.result
        score_range.add(game.result, plan.game.score_range)
        for number, *parts in scores_of(game.result):
            if any(parts):
                places[parts.index(1)].append(len(numbers))
            numbers.append(number)
    return numbers, places, score_range


def column_value(value: Fact) -> Fact:
    return str(value) if type(value) is int and abs(value) > _EXACT else value


def _columns(prefix: str, rows: Sequence[Facts]) -> dict[str, Values]:
    columns = defaultdict[str, Values](Values)
    for place, facts in enumerate(rows) if any(rows) else ():
        for name, value in facts.items():
            column = columns[name]
            column.places.append(place)
            column.values.append(column_value(value))
    for column in columns.values():
        if len(column.places) == len(rows):
            column.places.clear()
    return {prefix + name: column for name, column in columns.items()}


def _ints(numbers: list[int]) -> bytes:
    return array("i", numbers).tobytes()
