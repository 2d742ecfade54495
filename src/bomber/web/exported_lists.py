"""The lists of games that an export carries, since it has no server to ask."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

import msgspec

from bomber.contest.listing import Listing
from bomber.contest.plan import GameRecord
from bomber.contest.report.groups import Group
from bomber.contest.stats.counts import FAULTS, OUTCOMES, Count, Mark, counts_in, marks_of
from bomber.web.overview import ListedGame
from bomber.web.reports import Report

LISTED_GAMES = 1000  # for each of the counts that choose an export's games
_FEWEST_FAULTS = 5  # for each count of an entrant's faults, however many such counts there are

OF_CONTEST = [Count(kind) for kind in ("all", "void", "cut", "repeated")]


class CarriedList(NamedTuple):
    total: int
    numbers: list[int]
    amounts: list[int]


class CarriedLists(msgspec.Struct):
    games: dict[int, ListedGame]
    lists: dict[str, CarriedList]  # by the page's name for each: its path, without a start


def carried_lists(
    listing: Listing,
    chosen: Iterable[Count],
    entrants: int,
    listed: Callable[[GameRecord], ListedGame],
    report_of: Callable[[int], Report],
    paired: Container[int | None],
) -> CarriedLists:
    """The first games of each count in `chosen` or of faults, and each list that has any of them.

    Only the entrants in `paired` get lists against each other.
    """
    faults = [Count(kind, entrant) for entrant in range(entrants) for kind in (*FAULTS, "missed")]
    faults = list(filter(listing.total, faults))
    most = {count: max(_FEWEST_FAULTS, LISTED_GAMES // len(faults)) for count in faults}
    most |= dict.fromkeys(chosen, LISTED_GAMES)
    found = (game for count in most for game in listing.find(count, most[count]).games)
    games, lists = {game.fixture.number: game for game in found}, dict[str, CarriedList]()

    def add(name: str, number: int, amount: int, count: Count, group: Group | None) -> None:
        if name not in lists:
            lists[name] = CarriedList(listing.total(count, group), [], [])
        lists[name].numbers.append(number)
        lists[name].amounts.append(amount)

    for number in sorted(games, reverse=listing.is_newest_first):
        game = games[number]
        marks = [mark for mark in listing.marks(game) if mark[2] is None or mark[2] in paired]
        for count, amount in counts_in(game, marks).items():
            name = "/".join(str(word) for word in count if word is not None)
            add(name, number, amount, count, None)
        for entrant in set(game.fixture.entrants):
            for part, row, group, marks in _in_groups(game, entrant, report_of(entrant)):
                for count, amount in counts_in(game, marks).items():
                    add(f"{count.kind}/{entrant}/by/{part}/{row}", number, amount, count, group)
    return CarriedLists({number: listed(game) for number, game in games.items()}, lists)


def _in_groups(
    game: GameRecord, entrant: int, report: Report
) -> Iterator[tuple[int, int, Group, list[Mark]]]:
    """Each row of the report, with the outcomes that the entrant has there from this game."""
    seats = [seat for seat, each in enumerate(game.fixture.entrants) if each == entrant]
    outcomes = [mark for mark in marks_of(game) if mark[0] in OUTCOMES and mark[1] in seats]
    for part, (_, groups) in enumerate(report.parts):
        for row, group in enumerate(groups):
            if marks := [mark for mark in outcomes if group.has(game, mark[1])]:
                yield part, row, group, marks
