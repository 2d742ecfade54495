"""How often `bomber report` marks a fact that makes no difference, and finds one that does.

    python benchmarks/report_alarms.py [REPORTS]

Target: in each kind of contest, at most 5% of reports mark anything that is only luck.

Method: each report covers the seat, four facts of the game and two of each bot, on simulated games
in a real store. For comparison, `plain` marks a group if its wins are 1.96 standard errors from
those of the bot's other games. `found` is the share of reports that mark a map on which one bot's
form is lower by one logit. The kinds:

- `shared seeds`: luck goes with the set, so its games end alike.
- `unequal rivals`: five bots, far apart and not transitive. Two of the facts follow the rival.
- `lopsided`: one bot wins 19 games in 20, and some groups are rare.
- `four seats`: six bots meet at tables of four.
- `wild scores`: ranked by a score with a long tail, which scatters more on one map.
- `alone`: the same scores in a game for one.
"""

import math
import random
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from measuring import judge
from msgspec.structs import replace
from simulated import BOT

from bomber.contest.plan import GameRecord, Plan, RoundRobin
from bomber.contest.report.columns import Columns
from bomber.contest.report.splits import Row, Splitter
from bomber.contest.schedules.fixtures import set_of
from bomber.contest.store.database import Store
from bomber.contest.store.migrations import migrate
from bomber.games.external.engine.game import EngineGame
from bomber.match.result import PlayerResult, Result

KINDS = {  # the bots' strengths in logits, and the seats
    "shared seeds": ([0, 0], 2),
    "unequal rivals": ([0, 1, 2, 3, 4], 2),
    "lopsided": ([3, 0], 2),
    "four seats": ([0, 0.5, 1, 1.5, 2, 2.5], 4),
    "wild scores": ([0, 0.2], 2),
    "alone": ([0, 0.2], 1),
}
_BY_SCORE = "wild scores", "alone"


def games_of(kind: str, sets: int, dice: random.Random, flaw: float) -> Iterator[GameRecord]:
    strengths, seats = KINDS[kind]
    size = max(2, seats)

    def luck() -> float:
        return -math.log(dice.expovariate(1))

    for first in range(1, sets * size, size):
        table = tuple(dice.sample(range(len(strengths)), size))
        facts = {
            "map": dice.choice("abcd"),
            "size": dice.random(),
            "rarity": min(11, int(dice.expovariate(0.7))),
            "pool": sum(table) + dice.randrange(2),
        }
        shared = {each: luck() for each in table}
        for fixture in set_of(table, first, first, first, seats):
            form, seated = [], fixture.entrants
            for each in seated:
                own = shared[each] if kind == "shared seeds" else luck()
                if kind in _BY_SCORE:  # Its mean is 0.
                    own = (dice.lognormvariate(0, 1) - math.exp(0.5)) * (1 + (facts["map"] == "b"))
                own += strengths[each] - flaw * (each == 0 and facts["map"] == "a")
                form.append(own + 5 * (kind == "unequal rivals" and each == 0 and 4 in seated))
            ranks = [1 + sum(other > own for other in form) for own in form]
            players = tuple(
                PlayerResult(
                    seat + 1, "", ranks[seat], "ok", 0,
                    score=form[seat] if kind in _BY_SCORE else None,
                    facts={"depth": sum(seated) + dice.gauss(0, 1), "book": dice.choice("xyz")},
                )
                for seat in range(seats)
            )  # fmt: skip
            yield GameRecord(fixture, Result(ranks.index(1) + 1, 1, "", 0, players, facts))


def report(kind: str, sets: int, dice: random.Random, flaw: float = 0) -> dict[str, list[Row]]:
    """The rows, by fact."""
    strengths, seats = KINDS[kind]
    bots = tuple(replace(BOT, name=str(number)) for number in range(len(strengths)))
    measure = "score" if kind in _BY_SCORE else "wins"
    plan = Plan(EngineGame(("true",)), bots, RoundRobin(1), seats, ranked_by=measure)
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        migrate(database)
        store = Store(Path(), database, plan)
        for game in games_of(kind, sets, dice, flaw):
            store.add(game)
        splitter = Splitter(Columns(store))
        return {
            heading.name: [row for split in splitter.splits(heading) for row in split.rows]
            for heading in splitter.columns.headings
        }


def marks_any(facts: dict[str, list[Row]]) -> bool:
    return any(row.stands_out for rows in facts.values() for row in rows)


def plain_test_marks_any(facts: dict[str, list[Row]]) -> bool:
    """By wins."""
    for rows in facts.values():
        for row in rows:
            own = [each for each in rows if each.name == row.name]
            games = sum(each.games for each in own)
            rate = sum(each.wins for each in own) / games
            variance = row.games * (1 - row.games / games) * rate * (1 - rate)
            if (row.wins - rate * row.games) ** 2 > 1.96**2 * variance > 0:
                return True
    return False


def finds_flaw(facts: dict[str, list[Row]]) -> bool:
    return any((r.name, r.group, r.stands_out) == ("0", "a", "worse") for r in facts["map"])


def main(reports: int) -> None:
    dice = random.Random(1)
    for kind in KINDS:
        for sets in 20, 100, 1000:
            alarms = plain = found = 0
            for _ in range(reports):
                alarms += marks_any(facts := report(kind, sets, dice))
                plain += plain_test_marks_any(facts)
            for _ in range(tries := reports // 5):
                found += finds_flaw(report(kind, sets, dice, flaw=1))
            beside = "" if kind in _BY_SCORE else f"plain {plain / reports:.0%}, "
            what = f"{kind}, {sets} sets ({beside}found {found / tries:.0%}), % with a false alarm"
            judge(what, 100 * alarms / reports, at_most=5)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
