"""`bomber report`: its rows are those of the games, and it marks only what is not luck."""

import csv
import io
import json
import math
import random
import shlex
from array import array
from collections import Counter
from contextlib import suppress

import pytest
import report_alarms
from click.testing import CliRunner
from contest.contests import decided, plan_of, summary_of
from contest.test_store import edit
from games.external.user_games import pile
from msgspec.structs import replace

from bomber._core import SeatTable
from bomber.cli.report import report as command
from bomber.contest.plan import GameRecord, RoundRobin, Series
from bomber.contest.report.columns import ABSENT, LABELS
from bomber.contest.report.groups import groups_of
from bomber.contest.schedules.fixtures import set_of
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.opening import reading, writing
from bomber.errors import InputError
from bomber.games.external.engine.game import EngineGame
from bomber.games.external.python.game import PythonGame
from bomber.web.reports import read_report
from harness import bomber, json_lines

HOSTILE = "=1+1<img src=x onerror=alert(1)>"


def with_facts(game, facts, *own, **fields):
    players = tuple(
        replace(player, facts=given, **{name: each[seat] for name, each in fields.items()})
        for seat, (player, given) in enumerate(zip(game.result.players, own, strict=True))
    )
    return replace(game, result=replace(game.result, players=players, facts=facts))


def cave_games(sets):
    """The first bot wins 7 games in 10, but only 2 in 10 in the cave."""
    dice = random.Random(1)
    for first in range(1, 2 * sets, 2):
        seed = dice.getrandbits(31)
        facts = {"map": dice.choice(["cave", "hill", HOSTILE]), "size": dice.randrange(1000)}
        for fixture in set_of((0, 1), first, first, seed):
            wins = dice.random() < (0.2 if facts["map"] == "cave" else 0.7)
            game = decided(fixture, [(each == 0) == wins for each in fixture.entrants])
            own = [{"map": "mine"} if each else {"tokens": 7} for each in fixture.entrants]
            game = with_facts(game, facts | {"key": f"key-{seed}"}, *own)
            yield replace(game, result=replace(game.result, turns=dice.randrange(100)))


def stored(directory, plan, games):
    with writing(directory, plan, print) as store, store.transaction():
        for game in games:
            store.add(game)
    return directory


def report(*arguments):
    return CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False).stdout


def rows_by(directory, fact, *flags):
    rows = json_lines(report(directory, "--by", fact, "--json", *flags))
    return {(row["name"], row["group"]): row for row in rows}


def counted(games, fact):
    return Counter(
        (player.name, game.result.facts[fact], "wins" if player.rank == 1 else "losses")
        for game in games
        if not game.error
        for player in game.result.players
    )


def reported(directory, fact):
    rows = rows_by(directory, fact).items()
    return +Counter({(*key, kind): row[kind] for key, row in rows for kind in ("wins", "losses")})


@pytest.fixture(scope="module")
def cave(tmp_path_factory):
    games = list(cave_games(200))
    games[0] = replace(games[0], error="void")
    return stored(tmp_path_factory.mktemp("cave"), plan_of(Series(400), 2), games), games


def test_a_match_is_split_as_its_standings_count_it_and_leads_to_a_replay(tmp_path):
    match = "match", "u3t", "random", "random", "--games", 12, "--seed", 1, "--out", "my run"
    standings = summary_of(*match, cwd=tmp_path)["standings"]
    rows = json_lines(bomber("report", "my run", "--by", "seat", "--json", cwd=tmp_path).stdout)
    assert [(row["group"], row["games"]) for row in rows] == [(1, 6), (2, 6)] * 2
    for total in standings:
        own = [row for row in rows if row["name"] == total["name"]]
        for kind in "wins", "draws", "losses":
            assert sum(row[kind] for row in own) == total[kind]
    *words, replay = shlex.split(rows[0]["worst_commands"][0])
    result = json.loads((tmp_path / replay).read_text().splitlines()[-1])["result"]
    assert (words, result["winner"]) == (["bomber", "view"], 2)
    assert result["players"][0]["name"] == rows[0]["name"]
    assert "bomber view " in report(tmp_path / "my run", "--by", "seat")


def test_the_map_that_a_bot_loses_on_is_marked_with_its_shortest_losses(cave):
    directory, games = cave
    assert reported(directory, "map") == counted(games, "map")
    row = rows_by(directory, " MAP")["bot0", "cave"]
    assert row["win_rate_low95"] < 0.2 < row["win_rate_high95"] < row["win_rate_low95"] + 0.2
    assert (row["stands_out"], row["difference"]) == ("worse", pytest.approx(-0.5, abs=0.1))
    lost = [
        (game.result.turns, -game.fixture.number)
        for game in games[1:]
        if game.result.facts["map"] == "cave" and game.fixture.entrants[game.result.winner - 1]
    ]
    assert row["worst_games"] == [-number for _, number in sorted(lost)[:3]]
    assert not any(row["stands_out"] for row in rows_by(directory, "size").values())


def test_without_by_a_person_reads_what_matters_and_totals_with_void_games(cave):
    lines = [line.split() for line in report(cave[0], "--for", "BOT0").splitlines()]
    assert [line[:3] for line in lines if "worse," in line] == [["bot0", "map", "cave"]]
    assert ["bot0", "tokens", "2,800", "7"] in lines
    assert lines[0][:6] == ["Scored", "games:", "399,", "and", "1", "void"]


def test_the_table_has_a_row_for_each_seat_and_no_formula(cave):
    directory, games = cave
    table = list(csv.DictReader(io.StringIO(report(directory, "--csv").removeprefix("\ufeff"))))
    lines = json_lines(report(directory, "--json"))
    assert len(table) == len(lines) == 800
    assert list(table[0]) == list(lines[0])
    assert {row["map"] for row in table} == {"cave", "hill", f"'{HOSTILE}"}
    result = games[2].result
    assert lines[5] == {
        "game": 3,
        "round": 3,
        "seed": result.seed,
        "seat": 2,
        "name": "bot1",
        "outcome": "win" if result.winner == 2 else "loss",
        "rank": result.players[1].rank,
        "score": None,
        "status": "ok",
        "turns": result.turns,
        **result.facts,
        "tokens": None,
        "bot.map": "mine",
    }
    assert lines[0]["outcome"] == "void"
    assert f"bot0,'{HOSTILE}," in report(directory, "--by", "map", "--csv")


def test_a_bots_fact_is_apart_from_the_games_of_that_name(cave):
    assert list(rows_by(cave[0], "bot.map")) == [("bot0", None), ("bot1", "mine")]


def test_an_unknown_fact_or_entrant_is_refused_with_those_that_exist(cave):
    done = bomber("report", cave[0], "--by", "mpa")
    assert (done.returncode, done.stdout) == (2, "")
    assert "'mpa'; --by takes seat, key, map, size, bot.map, tokens" in done.stderr
    with pytest.raises(InputError, match=r"'ann'.*'bot0', 'bot1'"):
        report(cave[0], "--for", "ann")


def test_a_store_without_games_gives_no_rows(tmp_path):
    stored(tmp_path, plan_of(Series(2), 2), [])
    assert rows_by(tmp_path, "seat") == rows_by(tmp_path, "seat", "--for", "bot0") == {}
    assert "Scored games: 0" in report(tmp_path)


def test_a_bot_that_gives_new_names_in_every_game_does_not_widen_the_table(tmp_path):
    def flooded(game):
        names = {f"n{game.fixture.number}-{n}": 1 for n in range(31)}
        return with_facts(game, {"map": 1}, names | {"cost": 1}, {})

    stored(tmp_path, plan_of(Series(20), 2), map(flooded, cave_games(10)))
    heads = report(tmp_path, "--csv").splitlines()[0].split(",")
    assert (heads[10:12], len(heads)) == (["map", "cost"], 210)
    assert rows_by(tmp_path, "n9-30")["bot0", 1]["games"] == 1


def test_a_bots_many_facts_do_not_crowd_out_a_rivals(tmp_path):
    def crowded(game):
        number = game.fixture.number
        own = {f"n{number % 7}-{n}": 1 for n in range(32)}, {"rare": 1} if number == 3 else {}
        return with_facts(game, {}, *(own[each] for each in game.fixture.entrants))

    stored(tmp_path, plan_of(Series(14), 2), map(crowded, cave_games(7)))
    assert "rare" in json_lines(report(tmp_path, "--json"))[0]
    assert list(json_lines(report(tmp_path, "--json", "--for", "bot1"))[0])[10:] == ["rare"]


def test_the_blocks_follow_a_change_of_the_games_worst_score(tmp_path):
    game = PythonGame.named(pile(tmp_path, "score_range = (-10, 10)"), {})
    plan = replace(plan_of(Series(2), 2), game=game)
    lost = with_facts(next(cave_games(1)), {}, {}, {}, score=[1, 1], status=["crashed", "ok"])
    with writing(tmp_path, plan, print) as store, store.transaction():
        store.add(lost)
        store.blocks.pack(plan, 0)
    assert rows_by(tmp_path, "seat")["bot0", 1]["mean_score"] == -10
    mended = PythonGame.named(pile(tmp_path, "score_range = (-50, 10)"), {})
    with writing(tmp_path, replace(plan, game=mended), print, allow_changes=True):
        pass
    assert rows_by(tmp_path, "seat")["bot0", 1]["mean_score"] == -50


def test_a_damaged_block_is_refused_with_no_traceback(tmp_path):
    dice, plan, refused = random.Random(1), plan_of(Series(6), 2), 0
    with writing(tmp_path, plan, print) as store, store.transaction():
        for game in cave_games(3):
            store.add(with_facts(game, {"size": dice.random()}, {"map": "cave"}, {"cost": 1.5}))
        whole = store.blocks.worked_out(plan, 0)
        for _ in range(1000):
            store.blocks.pack(plan, 0)
            data = bytearray(whole[key := dice.choice(list(whole))])
            data[dice.randrange(len(data))] = dice.choice([0, 9, 127, 255])
            damaged = dice.choices([data, "text"], [30, 1])[0]
            store.database.execute("UPDATE blocks SET data = ? WHERE key = ?", (damaged, key))
            try:
                read_report(store, is_public=False)
            except InputError:
                refused += 1
    assert refused > 300


def test_the_blocks_follow_every_change_to_the_games(tmp_path):
    games, plan = list(cave_games(1700)), plan_of(Series(3400), 2)

    def check(missing):
        with reading(tmp_path) as store:
            assert store.blocks.missing() == missing
        assert reported(tmp_path, "map") == counted(games, "map")

    stored(tmp_path, plan, games)
    check([2, 3])
    games[1022] = GameRecord(games[1022].fixture, None, "void")
    stored(tmp_path, plan, games[1022:1023])
    check([0, 2, 3])
    edit(tmp_path, f"DELETE FROM games WHERE number = {games.pop(1023).fixture.number}")
    check([0, 1, 2, 3])
    stored(tmp_path, plan, games[-512:])
    check([2, 3])
    edit(tmp_path, "UPDATE games SET result = '{' WHERE number = 5")
    with pytest.raises(InputError, match="damaged"):
        report(tmp_path)


@pytest.mark.parametrize("seats", [1, 3])
def test_mean_scores_are_those_of_the_standings_whoever_is_put_out(tmp_path, seats):
    dice, games = random.Random(seats), []
    plan = replace(plan_of(RoundRobin(1), 3, seats), game=EngineGame(("true",)), ranked_by="score")
    for first in range(1, 90, 3):
        for fixture in set_of((0, 1, 2), first, 1, first, seats):
            scores = [1e9 + dice.gauss(each, 1) for each in fixture.entrants]
            statuses = dice.choices(["ok", "crashed"], [9, 1], k=seats)
            game = decided(fixture, scores)
            games.append(with_facts(game, {"map": 0}, *[{}] * seats, score=scores, status=statuses))
    board = Scoreboard(plan)
    for game in games:
        board.add(game)
    for entrant, row in enumerate(rows_by(stored(tmp_path, plan, games), "map").values()):
        assert [row["losses"], row["draws"], row["wins"]] == board.tallies[entrant].outcomes
        assert row["mean_score"] == pytest.approx(board.mean_score(entrant), abs=0.01)
        assert 0.2 < row["score_error95"] < 1
        assert (row["win_rate"] is None, len(row["worst_games"])) == (seats == 1, 3)


@pytest.mark.parametrize(("repeats", "verdict"), [(True, None), (False, "better")])
def test_sets_that_only_repeat_the_first_are_no_evidence(tmp_path, repeats, verdict):
    fixtures = [each for first in range(1, 100, 2) for each in set_of((0, 1), first, 1, first)]
    games = [
        replace(decided(each, [1, 0]), digest=each.entrants[0] if repeats else each.number)
        for each in fixtures
    ]
    row = rows_by(stored(tmp_path, plan_of(Series(100), 2), games), "seat")["bot0", 1]
    assert (row["wins"], row["stands_out"]) == (50, verdict)
    assert (row["win_rate_low95"] > 0.9) != repeats


def test_errors_of_rounding_are_never_marked(tmp_path):
    fixtures = [each for first in range(1, 900, 3) for each in set_of((0, 1, 2), first, 1, first)]
    games = (
        with_facts(decided(each, [1, 0, 0]), {"late": int(each.number > 300)}, {}, {}, {})
        for each in fixtures
    )
    rows = rows_by(stored(tmp_path, plan_of(Series(900), 3, 3), games), "late").values()
    assert {(row["stands_out"], row["difference"]) for row in rows} == {(None, 0)}


@pytest.mark.parametrize(
    "draw",
    [
        lambda dice: dice.random(),
        lambda dice: dice.randrange(-7, 7),
        lambda dice: dice.randrange(20),
        lambda dice: dice.lognormvariate(0, 9),
        lambda dice: 0 if dice.random() < 0.99 else dice.random(),
        lambda dice: 50 if dice.random() < 0.9 else dice.randrange(50),
        lambda dice: 1 + dice.randrange(20) * 2**-52,
        lambda dice: dice.randrange(1, 99) * 5e-324,
        lambda dice: dice.choice([ABSENT, LABELS, dice.random()]),
    ],
)
def test_a_number_with_many_values_is_cut_into_a_few_ranges_that_hold_what_they_say(draw):
    dice = random.Random(1)
    values = array("d", [draw(dice) for _ in range(3000)])
    names, cuts, members = groups_of(values, {LABELS: "label"})
    found = {value: names[members[sum(cut <= value for cut in cuts)]] for value in set(values)}
    assert (found.pop(ABSENT, None), found.pop(LABELS, "label")) == (None, "label")
    assert 2 <= len(set(found.values())) <= 5
    for value, name in found.items():
        low = -math.inf if name.startswith("under") else float(name.split()[0])
        assert low <= value < (math.inf if name.endswith("more") else float(name.split()[-1]))


def test_rare_labels_share_a_group(cave):
    rows = rows_by(cave[0], "key", "--for", "bot0")
    assert (len(rows), rows["bot0", "(others)"]["games"]) == (101, 199)


def test_luck_alone_seldom_marks_anything_though_it_fools_a_plain_test():
    dice = random.Random(1)
    kinds = list(report_alarms.KINDS) * 12
    reports = [report_alarms.report(kind, 80, dice) for kind in kinds]
    assert sum(map(report_alarms.marks_any, reports)) <= 0.05 * len(reports)
    assert sum(map(report_alarms.plain_test_marks_any, reports)) > len(reports) / 2


@pytest.mark.parametrize("kind", ["shared seeds", "unequal rivals"])
def test_shared_luck_and_facts_that_follow_the_rival_hide_no_flaw_and_make_none(kind):
    facts = report_alarms.report(kind, 1000, random.Random(1), flaw=2)
    assert report_alarms.finds_flaw(facts)
    del facts["map"]
    assert not report_alarms.marks_any(facts)


def test_intervals_allow_for_games_that_share_their_luck():
    dice = random.Random(2)
    reports = [report_alarms.report("shared seeds", 60, dice) for _ in range(30)]
    rows = [row for facts in reports for row in facts["map"] + facts["size"]]
    held = sum(row.win_rate_low95 < 0.5 < row.win_rate_high95 for row in rows)
    assert 0.92 < held / len(rows) < 0.99


def test_no_columns_make_the_core_read_out_of_bounds():
    dice, done = random.Random(1), 0

    def column(kind, size, *usual):
        size = max(0, size + dice.choices([0, -1, 1], [40, 1, 1])[0])
        odd = {"i": [-1, 2**31 - 1], "B": [255], "d": [math.nan, math.inf]}[kind]
        return array(kind, dice.choices(usual if dice.random() < 0.95 else odd, k=size))

    for _ in range(2000):
        games, seats, entrant = dice.randrange(6), dice.randrange(4), dice.randint(-1, 2)
        of_games = [column("i", games, 0, 1) for _ in range(3)]
        of_seats = [column(kind, games * seats, 0, 1) for kind in "iBd"]
        with suppress(ValueError, IndexError):
            table = SeatTable(2, seats, *of_games, *of_seats)
            values = table.own_values(entrant, column("d", games, 0, 1, 2))
            groups = column("B", 3, 0, 1, 2).tobytes()
            found = table.split(entrant, values, column("d", 2, 1, 2), groups, dice.random() < 0.5)
            assert sum(sum(sums[:3]) for sums in found if sums) == table.count(entrant)
            done += 1
    assert done > 300
