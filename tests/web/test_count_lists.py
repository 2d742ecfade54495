"""Every count that a site offers is what its list adds up to, on a server and in an export."""

import random
from collections import Counter
from itertools import chain, product

import pytest
from contest.contests import decided, plan_of
from msgspec.structs import astuple, replace

from bomber.contest.plan import GameRecord, League, RoundRobin, Series
from bomber.contest.roster import Version
from bomber.contest.schedules.fixtures import batches, set_of
from bomber.contest.stats.counts import FAULTS, MEETINGS, OUTCOMES, Count
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.blocks import BLOCK_GAMES
from bomber.contest.store.opening import writing
from bomber.games.external.engine.game import EngineGame
from bomber.match.spec import builtin
from bomber.web import exported_lists, stored
from bomber.web.public import PublicContest

ENTRANTS = 4  # of a league


def made_up_game(fixture, dice, is_repeat):
    if is_repeat:
        return replace(decided(fixture, fixture.entrants), digest=1)
    strengths = [dice.randrange(4) for _ in fixture.entrants]  # 0 forfeits, and 1 is put out later
    result = decided(fixture, strengths).result
    players = tuple(
        replace(
            player,
            status=dice.choice(FAULTS) if strength < 2 else "ok",
            missed=dice.choice([0, 0, 10]),
            moves=strength,
            score=-player.rank,
            facts=dice.choice([{}, {"plan": dice.choice(["rush", 2, 2**60])}]),
        )
        for player, strength in zip(result.players, strengths, strict=True)
    )
    facts = {"map": dice.choice(["cave", "<b>", str(dice.random())]), "size": dice.random()}
    reason = dice.choice(["winner", "max_turns"])
    result = replace(result, players=players, reason=reason, facts=dice.choice([{}, facts, facts]))
    error = dice.choice([None] * 12 + ["it failed"])
    return GameRecord(fixture, dice.choice([None, result]) if error else result, error)


def fill(folder, format, entrants, seats):
    """The first table only repeats itself. A league has a packed block, and one that is not."""
    dice, plan = random.Random(seats), plan_of(format, entrants, seats)
    plan = replace(plan, game=EngineGame(("true",)))
    with writing(folder, plan, print) as store, store.transaction():
        if isinstance(format, League):
            for number in range(ENTRANTS):
                store.add_version(Version(f"bot{number}", 0, "playing", 0, builtin("random")))
            size = plan.set_size
            firsts = range(BLOCK_GAMES - 20 * size - 1, BLOCK_GAMES + 10 * size, size)
            tables = [tuple(dice.sample(range(ENTRANTS), plan.table_size)) for _ in firsts]
            sets = [set_of(t, n, n, n, seats) for t, n in zip(tables, firsts, strict=True)]
            fixtures, add = [*chain.from_iterable(sets)], store.add_game
        else:
            fixtures, add = [*chain.from_iterable(batches(Scoreboard(plan)))], store.add
        tables = {}
        for fixture in fixtures:
            tables.setdefault(plan.first_of_set(fixture), set()).update(fixture.entrants)
        dice.shuffle(fixtures)  # Games end out of order.
        for fixture in fixtures:
            is_repeat = tables[plan.first_of_set(fixture)] == tables[min(tables)]
            add(made_up_game(fixture, dice, is_repeat and entrants != 2))
        store.blocks.pack(plan, 0)


def counts_of(site):
    """Each number of games on the pages, with its count and its row of a report, if any."""
    overview = site.overview()
    summary, numbers = overview.summary, [row.number for row in overview.summary.standings]
    whole = {"all": summary.games + summary.failed, "scored": summary.games, "void": summary.failed}
    for kind, shown in (whole | {"cut": summary.cut, "repeated": summary.repeats}).items():
        yield shown, Count(kind), ()

    def record(numbers, kinds, *of, row=()):
        for shown, kind in zip((*numbers, sum(numbers)), kinds, strict=True):
            yield shown, Count(kind, *of), row

    outcomes, meetings = (*OUTCOMES, "scored"), (*MEETINGS, "met")
    if hasattr(summary, "wins"):
        kinds = meetings if overview.seats == 1 else outcomes
        yield from record((summary.losses, summary.draws, summary.wins), kinds, 0)
    for row in summary.standings:
        own = {"all": row.games + row.void, "void": row.void, "repeated": row.repeats}
        own |= {"missed": row.missed, "faulted": sum(row.faults.values()), **row.faults}
        yield from ((shown, Count(kind, row.number), ()) for kind, shown in own.items())
        yield from record((row.losses, row.draws, row.wins), outcomes, row.number)
        for place, part in enumerate(site.report(row.number).parts):
            for at, group in enumerate(part.rows):
                three = group.losses, group.draws, group.wins
                yield from record(three, outcomes, row.number, row=(place, at))
    for (own, entrant), (other, rival) in product(enumerate(numbers), repeat=2):
        if met := overview.crosstable[own][other]:
            yield from record(astuple(met), meetings, entrant, rival)


def whole_list(site, count, row):
    """Its games, each with what it adds; and every total that its parts gave."""
    games, totals, start = [], set(), 0
    while start is not None:
        part = site.group_results(count, start, *row) if row else site.results(count, start)
        games += zip([game.fixture.number for game in part.games], part.amounts, strict=True)
        totals, start = totals | {part.total}, part.next
    return games, totals


class Owner(PublicContest):
    def owns(self, entrant):
        return entrant == 0


@pytest.mark.parametrize(
    ("format", "entrants", "seats", "repeats"),
    [
        (League(2), 0, 2, True),
        (League(3), 0, 3, True),
        (League(1), 0, 1, True),
        (Series(30), 2, 3, False),
        (Series(21), 2, 1, False),
        (RoundRobin(16), 3, 2, True),
    ],
)
def test_every_count_is_what_its_list_adds_up_to(
    tmp_path, monkeypatch, format, entrants, seats, repeats
):
    fill(tmp_path, format, entrants, seats)
    monkeypatch.setattr(stored, "_PAGE_GAMES", 20)
    site, seen = Owner(stored.ContestSite(tmp_path)), Counter()
    carried = dict(site.exported())["results"].lists
    for shown, count, row in counts_of(site):
        games, totals = whole_list(site, count, row)
        assert (sum(amount for _, amount in games), totals) == (shown, {shown}), (count, row)
        assert games == sorted(dict(games).items(), reverse=isinstance(format, League))
        seen[count.kind] += shown
        name = "/".join(str(word) for word in (*count, *(row and ("by", *row))) if word is not None)
        if row and site.report(count.entrant).parts[row[0]].source == "bot":
            assert name not in carried
        elif shown:
            assert carried[name] == (shown, *map(list, zip(*games, strict=True)))
    assert all(seen[kind] for kind in ("void", "cut", "missed", "faulted", "ahead", "drawn"))
    assert bool(seen["repeated"]) == repeats
    with pytest.raises(LookupError):  # A rival's own facts are in no part that the reader gets.
        site.group_results(Count("scored", 1), 0, len(site.report(1).parts), 0)


def test_an_export_of_a_long_run_has_games_for_every_count_of_faults(tmp_path, monkeypatch):
    fill(tmp_path, RoundRobin(16), 3, 2)
    monkeypatch.setattr(exported_lists, "LISTED_GAMES", 1)
    site = PublicContest(stored.ContestSite(tmp_path))
    carried = dict(site.exported())["results"].lists
    for row in site.overview().summary.standings:
        assert row.faults
        for kind, games in row.faults.items():
            assert len(carried[f"{kind}/{row.number}"].numbers) >= min(games, 5)
