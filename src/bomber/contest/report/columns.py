"""A store's scored games as columns, and the facts that they have."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Literal, NamedTuple

import msgspec

from bomber._core import SeatTable
from bomber.contest.plan import League
from bomber.contest.roster import Roster, fixed_roster
from bomber.contest.stats.scores import ScoreRange
from bomber.contest.store.database import FILE_NAME, Store
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.packing import DAMAGE, OF_BOT, OF_GAME, RESULTS, Results, Values
from bomber.errors import InputError
from bomber.match.facts import Fact

MOST_LISTED = 200  # facts; a faulty bot may give new names in every game
# A column holds doubles. Above all numbers come those that stand for labels, and then this one.
LABELS, ABSENT = 2.0**64, math.inf

_decode_results = msgspec.msgpack.Decoder(Results).decode
decode_values = msgspec.msgpack.Decoder(Values).decode


class Heading(NamedTuple):
    """Something to split results by."""

    name: str  # as a user types it
    key: str  # of its column in the store
    source: Literal["seat", "game", "bot"]


SEAT = Heading("seat", "seat", "seat")


class Column(NamedTuple):
    values: "array[float]"  # for each game, or for each seat of each game
    labels: dict[float, str]


class _Codes(dict[Fact, float]):
    """Gives each label a double of its own."""

    def __missing__(self, value: Fact) -> float:
        if not isinstance(value, str):
            return value
        code = self[value] = LABELS + len(self) * math.ulp(LABELS)
        return code


class Columns:
    """Use it while the store is open."""

    def __init__(self, store: Store) -> None:
        self.store, self.plan, blocks = store, store.plan, store.blocks
        self.roster: Roster = (
            store.roster() if isinstance(store, LeagueStore) else fixed_roster(self.plan.entrants)
        )
        self._block_numbers = blocks.numbers()
        with self._explaining():
            self._unpacked = {each: blocks.worked_out(self.plan, each) for each in blocks.missing()}
            self._blocks = [_decode_results(data or b"") for data in self._column(RESULTS)]
            self.numbers = self._joined("numbers", "i")
        self._score_range = _whole_range([block.score_range for block in self._blocks])
        self.has_scores = self._score_range.count > 0
        self.headings = self._headings()

    def listed(self, entrants: Container[int] | None = None) -> list[Heading]:
        """The seat, the game's facts, then those of the bots, as far as the limit allows.

        Each bot's commonest fact comes before any bot's second, so that none crowds out a rival's.
        """
        if entrants is None and len(self.headings) <= 1 + MOST_LISTED:
            return self.headings
        places: dict[str, int] = {}
        for entrant, counts in self._counts_by_entrant().items():
            if entrants is None or entrant in entrants:
                for place, (key, _) in enumerate(counts.most_common()):
                    places[key] = min(place, places.get(key, place))
        wanted = (each for each in self.headings if each.source != "bot" or each.key in places)
        return sorted(wanted, key=lambda each: places.get(each.key, -1))[: 1 + MOST_LISTED]

    def heading(self, name: str) -> Heading:
        word = name.strip()
        found = [each for each in self.headings if word in (each.name, each.key)]
        found = found or [each for each in self.headings if word.lower() == each.name.lower()]
        if len(found) != 1:
            names = ", ".join(each.name for each in self.headings[: 1 + MOST_LISTED])
            raise InputError(
                f"{self.store.directory}: no fact is named {name!r}; --by takes {names}"
            )
        return found[0]

    @cached_property
    def seats(self) -> SeatTable:
        # A league keeps the replays of its latest games, so those go before the shortest.
        is_league = isinstance(self.plan.format, League)
        turns = array("i", [0]) * len(self.numbers) if is_league else self._joined("turns", "i")
        with self._explaining():
            return SeatTable(
                len(self.roster.versions),
                self.plan.seats,
                self._joined("sets", "i"),
                self._joined("digests", "i"),
                turns,
                self._joined("entrants", "i"),
                self._joined("outcomes", "B"),
                self._scores(),
            )

    def values(self, heading: Heading) -> Column:
        if heading is SEAT:
            return Column(array("d", range(1, self.plan.seats + 1)) * len(self.numbers), {})
        whole, codes = array("d"), _Codes()
        width = self.plan.seats if heading.source == "bot" else 1
        with self._explaining():
            for block, data in zip(self._blocks, self._column(heading.key), strict=True):
                stored = decode_values(data) if data else Values()
                values = _doubles(stored.values, codes)
                if len(values) < (size := width * len(block.outcomes) // self.plan.seats):
                    given, values = values, array("d", [ABSENT]) * size
                    for place, value in zip(stored.places, given, strict=True):
                        values[place] = value
                whole += values
            if len(whole) != width * len(self.numbers):
                raise ValueError(f"the fact {heading.name!r} has too many values")
        return Column(whole, {code: str(label) for label, code in codes.items()})

    def void_amounts(self, heading: Heading) -> dict[int, float]:
        """By entrant: what its bot's fact adds up to in games that were scored for nobody."""
        amounts = defaultdict[int, float](float)
        for block in self._blocks:
            for key, entrant, amount in block.void_amounts:
                if key == heading.key:
                    amounts[entrant] += amount
        return dict(amounts)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            raise InputError(f"{self.store.directory / FILE_NAME}: damaged: {error}") from None

    def _column(self, key: str) -> Iterator[bytes | None]:
        return (self._data(block, key) for block in self._block_numbers)

    def _data(self, block: int, key: str) -> bytes | None:
        unpacked = self._unpacked.get(block)
        return unpacked.get(key) if unpacked else self.store.blocks.column(block, key)

    def _counts_by_entrant(self) -> dict[int, Counter[str]]:
        """How often each bot gave each of its facts."""
        counts = defaultdict[int, Counter[str]](Counter)
        with self._explaining():
            for number, block in zip(self._block_numbers, self._blocks, strict=True):
                seated = array("i", block.entrants)
                for key, entrant, _ in block.void_amounts:
                    counts[entrant][key] += 1
                for key, count in block.counts.items():
                    if count and key.startswith(OF_BOT):
                        places = decode_values(self._data(number, key) or b"").places
                        givers = Counter(map(seated.__getitem__, places) if places else seated)
                        for entrant, times in givers.items():
                            counts[entrant][key] += times
        return counts

    def _joined(self, field: str, kind: Literal["i", "B"]) -> "array[int]":
        return array(kind, b"".join([getattr(block, field) for block in self._blocks]))

    def _scores(self) -> "array[float]":
        if not self.has_scores:
            return array("d", [0]) * (len(self.numbers) * self.plan.seats)
        whole, (_, *worths) = array("d"), self._score_range.parts
        for block in self._blocks:
            scores = array("d", block.scores)
            for worth, places in zip(worths, block.score_places, strict=True):
                for place in places:
                    scores[place] = worth
            whole += scores
        return whole

    def _headings(self) -> list[Heading]:
        counts = Counter[str]()
        for block in self._blocks:
            counts.update(block.counts)
        headings = [SEAT]
        for key in sorted(counts, key=lambda key: (key.startswith(OF_BOT), -counts[key], key)):
            if key.startswith(OF_GAME):
                headings.append(Heading(key.removeprefix(OF_GAME), key, "game"))
            else:  # A bot cannot take the name of one of the game's facts.
                name = key.removeprefix(OF_BOT)
                headings.append(Heading(key if OF_GAME + name in counts else name, key, "bot"))
        return headings


def _doubles(values: list[Any], codes: _Codes) -> "array[float]":
    try:
        return array("d", values)
    except TypeError:  # Some are labels.
        return array("d", [*map(codes.__getitem__, values)])


def _whole_range(parts: list[ScoreRange]) -> ScoreRange:
    return ScoreRange(
        min((part.worst for part in parts if part.worst is not None), default=None),
        max((part.best for part in parts if part.best is not None), default=None),
        sum(part.total for part in parts),
        sum(part.count for part in parts),
    )
