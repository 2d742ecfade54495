"""The right measure, no fault that pays, fair teams, cuts, and tables that read rightly."""

import csv
import json
import re
import shlex
import shutil
from collections import Counter
from itertools import combinations
from statistics import fmean

import pytest
from contest.contests import plan_of, simulate, summary_of, untimed
from contest.leagues import League
from msgspec.structs import replace

from bomber import run_series
from bomber.contest.plan import Gauntlet, Knockout, RoundRobin, Swiss
from bomber.contest.schedules.fixtures import planned_games
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.opening import reading
from bomber.games.external.python.game import PythonGame
from harness import ROOT, bomber, json_lines, unix_only

pytestmark = unix_only

# Each seat is dealt a card and stakes on it. A stake of 1 wins often, and one of 9 wins more.
STAKES = """\
from bomber import GameState
class Stakes(GameState):
    ranked_by = "score"
    def __init__(self, seats, random):
        self.cards, self.stakes = [random.randrange(100) for _ in range(seats)], []
    def acting(self): return [len(self.stakes)] if len(self.stakes) < len(self.cards) else []
    def view(self, seat): return f"CARD {self.cards[seat]}"
    def legal_moves(self, seat): return [1, 9]
    def play(self, actions): self.stakes += actions.values()
    def scores(self):
        return [1 if s == 1 else 30 * (c > 74) for s, c in zip(self.stakes, self.cards)]
"""
BROKEN = STAKES.replace(
    "        return [1 if", "        1 / (self.cards[0] % 4)\n        return [1 if"
)


def stakes(move, first=":", argument=""):
    answer = f'printf "START action\\n{move}\\nSTOP action\\n" {argument}'
    script = f'while read a b; do [ "$a" = CARD ] && {{ {first}; {answer}; }}; done'
    return f"frames:sh -c {shlex.quote(script)}"


def tournament(folder, game, bots, **keys):
    (folder / "game.py").write_text(game)
    lines = [f"{key} = {json.dumps(value)}" for key, value in {"game": "game.py", **keys}.items()]
    for name, bot in bots.items():
        lines += "[[entrants]]", f'name = "{name}"', f"bot = {json.dumps(bot)}"
    (folder / "t.toml").write_text("\n".join(lines))
    return "tournament", folder / "t.toml", "--seed", 1, "--workers", 1


def names(summary):
    return [row["name"] for row in summary["standings"]]


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_measure_decides_the_standings_and_may_change_afterwards(tmp_path):
    run = *tournament(tmp_path, STAKES, {"safe": stakes(1), "bold": stakes(9)}, games=60), "--out"
    by_score = summary_of(*run, tmp_path / "out")
    assert (by_score["ranked_by"], names(by_score)) == ("score", ["bold", "safe"])
    bold, safe = by_score["standings"]
    assert abs(bold["mean_score"] - 7.5) < bold["score_error95"] < 4
    assert by_score["score_table"]["safe"] == {"bold": safe["mean_score"]} == {"bold": 1}
    assert float(csv_rows(tmp_path / "out/crosstable.csv")[0]["safe"]) == bold["mean_score"]
    assert csv_rows(tmp_path / "out/standings.csv")[0]["ranked_by"] == "score"

    (tmp_path / "t.toml").write_text('ranked_by = "wins"\n' + (tmp_path / "t.toml").read_text())
    by_wins = summary_of(*run, tmp_path / "out")
    assert (names(by_wins), by_wins["crosstable"]) == (["safe", "bold"], by_score["crosstable"])


@pytest.mark.parametrize("format", ["swiss", "knockout", "gauntlet"])
def test_every_format_follows_the_score(tmp_path, format):
    bots = {"safe": stakes(1), "bold": "random", "calm": stakes(1)}
    run = tournament(tmp_path, STAKES.replace("30 *", "300 *"), bots, games=24, format=format)
    assert names(summary_of(*run))[0] == "bold"


def test_sprt_follows_the_score(tmp_path):
    (game := tmp_path / "game.py").write_text(STAKES)
    options = {"sprt": (0, 100), "workers": 1}
    assert run_series(str(game), ["random", stakes(1)], **options)["verdict"] == "H1"
    by_wins = run_series(str(game), ["random", stakes(1)], ranked_by="wins", **options)
    assert by_wins["verdict"] == "H0"


def test_a_game_without_scores_is_not_ranked_by_them():
    done = bomber("match", "u3t", "random", "random", "--ranked-by", "score")
    assert (done.returncode, "u3t gives no scores" in done.stderr) == (2, True)


@pytest.mark.parametrize(("declared", "worst"), [("", 0), ("    score_range = -5, 30\n", -5)])
def test_a_crash_on_bad_cards_takes_the_worst_score(tmp_path, declared, worst):
    (game := tmp_path / "game.py").write_text(STAKES + declared)
    bots = stakes(9, '[ "$b" -lt 75 ] && exit 1'), stakes(9)
    summary = summary_of(
        "match", game, *bots, "--games", 20, "--workers", 1, "--out", tmp_path / "o"
    )
    sound, crasher = summary["standings"]
    crashes = crasher["faults"]["crashed"]
    assert crasher["mean_score"] == (crashes * worst + (20 - crashes) * 30) / 20
    assert sound["mean_score"] > crasher["mean_score"]
    assert all(
        bomber("verify", path).returncode == 0 for path in sorted(tmp_path.glob("o/r*/*"))[:4]
    )


def test_a_bot_that_crashes_loses_a_contests_game_and_its_older_replay_stands(tmp_path):
    script = 'while read a; do [ "$a" = "STOP turn" ] && printf "START action\\nU\\nSTOP action\\n"'
    crasher = f"frames:sh -c {shlex.quote(script + ' && exit 1; done')}"
    game = "bomberman", crasher, "random", "--rules", "modern", "--size", "9x9", "--games", 2
    summary = summary_of("match", *game, "--out", tmp_path, "--workers", 1)
    assert summary["losses"] == 2
    older = ROOT / "tests/replay/version-1/crashed-winner.jsonl"
    for path, winner in (older, 1), (tmp_path / "replays/000001.jsonl", 2):
        assert bomber("verify", path).returncode == 0
        assert json_lines(path.read_text())[-1]["result"]["winner"] == winner


@pytest.mark.parametrize("format", ["round-robin", "swiss", "knockout"])
def test_void_games_are_played_again_once_the_game_is_mended(tmp_path, format):
    bots = dict.fromkeys("abcd", "random")
    run = *tournament(tmp_path, BROKEN, bots, games=8, format=format), "--out", tmp_path / "out"
    for _ in range(2):
        done = bomber(*run, "--json")
        summary = json_lines(done.stdout)[-1]
        assert (done.returncode, "once it is mended" in done.stderr) == (1, True)
        assert 0 < 2 * summary["failed"] == sum(row["void"] for row in summary["standings"])
        assert summary["finished"] == (format == "round-robin")
    with reading(tmp_path / "out") as store:
        scored = {game.fixture.number: game for game in store.games() if not game.error}

    (tmp_path / "game.py").write_text(STAKES)
    mended = summary_of(*run)
    assert untimed(mended) == untimed(summary_of(*run[:-2]))
    with reading(tmp_path / "out") as store:
        assert scored.items() <= {game.fixture.number: game for game in store.games()}.items()
    (tmp_path / "game.py").write_text(STAKES + "# another change")
    assert bomber(*run).returncode == 2


def test_a_game_is_mended_beside_its_bot_and_keeps_its_schedule(tmp_path):
    (tmp_path / "bot.py").write_text("import os, sys; os.execvp('sh', ['sh', *sys.argv[1:]])")
    bot = stakes(1).replace("sh ", "python3 -S bot.py ", 1)
    bots = {"a": bot, "b": "random", "c": "random", "d": "random"}
    run = tournament(
        tmp_path, BROKEN.replace("% 4", "% 2") + "    seats = 4", bots, seats=4, games=16
    )
    assert bomber(*run, "--out", tmp_path / "out").returncode == 1
    (tmp_path / "game.py").write_text(STAKES + "    seats, has_teams = 4, True")
    assert summary_of(*run, "--out", tmp_path / "out")["games"] == 16


def test_a_cut_game_brings_the_mean_score(tmp_path):
    stalling = (
        "    def acting(self): return [0] if len(self.stakes) < 2 or self.cards[0] % 2 else []"
    )
    (tmp_path / "game.py").write_text(STAKES + stalling)
    match = "match", tmp_path / "game.py", "random", "random", "--max-turns", 3, "--json"
    *results, summary = json_lines(bomber(*match, "--games", 40, "--workers", 1).stdout)
    given = [p["score"] for result in results for p in result["players"] if p["score"] is not None]
    assert summary["cut"] > 5
    assert fmean(row["mean_score"] for row in summary["standings"]) == pytest.approx(fmean(given))


def test_a_leagues_void_games_are_played_again_once_its_copy_is_mended(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/game.py").write_text(BROKEN)
    league = League(tmp_path, "rules/game.py", "--seed", 1)
    for name in "abc":
        league.ok("add", name, "random")
    said = league.ok("run", "--games", 24).stderr
    assert "played again once you mend it in league/game-copy/rules/game.py and" in said
    failed = league.summary()["failed"]
    assert "Void" in league.ok("show").stdout
    next(league.path.glob("game-copy/**/game.py")).write_text(STAKES)
    league.ok("run", "--games", 1, "--allow-changes")
    assert league.summary()["failed"] == failed - 1
    without = shutil.copytree(league.path, tmp_path / "without")
    bomber("league", "retire", without, "a")
    bomber("league", "run", without, "--games", failed, "--workers", 1)
    with reading(without) as store:
        assert {(without / game.replay).exists() for game in store.games() if game.error} == {True}
    league.ok("run", "--games", failed - 1)
    summary = league.summary()
    assert (summary["games"], summary["failed"]) == (24, 0)
    assert [row["void"] for row in summary["standings"]] == [0] * 3
    league.ok("set", "--ranked-by", "wins")
    assert league.summary()["rating_model"] == "bradley-terry"


def test_a_cut_is_counted_if_somebody_chose_the_limit_and_else_fails(tmp_path):
    endless = STAKES + "    def acting(self): return [0] * (self.cards[0] % 2 or not self.stakes)\n"
    endless += "    def scores(self): return self.cards\n"
    (tmp_path / "game.py").write_text(endless)
    match = "match", tmp_path / "game.py", "random", "random", "--games", 4, "--workers", 1
    match += "--seed", 1, "--replays", "none", "--out", tmp_path / "out"
    done = bomber(*match)
    assert (done.returncode, done.stderr.count("set max_turns in the game")) == (1, 2)
    assert "Games cut at the limit of 101 turns: 2" in bomber(*match, "--max-turns", 101).stdout
    (tmp_path / "game.py").write_text(endless + "    max_turns = 5\n")
    assert summary_of(*match[:-2])["cut"] == 2


@pytest.mark.parametrize("seats", [4, 5, 6])
@pytest.mark.parametrize("kind", [RoundRobin, Gauntlet, Swiss, Knockout])
def test_with_teams_any_two_at_a_table_have_any_two_seats_equally_often(kind, seats):
    format = kind(seats, *{Gauntlet: [(0,)], Swiss: [1], Knockout: [0]}.get(kind, []))
    fields = {"fewest_seats": 2, "most_seats": 6, "lists_moves": True, "has_teams": True}
    game = PythonGame(source="", digest="", **fields)
    plan = replace(plan_of(format, seats, seats), game=game, mixes_seats=True, whole_cycles=True)
    _, fixtures = simulate(plan, lambda entrant: entrant)
    assert len(fixtures) == planned_games(plan)
    for one, other in combinations(range(seats), 2):
        mates = Counter(frozenset((f.entrants[one], f.entrants[other])) for f in fixtures)
        assert (len(mates), len(set(mates.values()))) == (seats * (seats - 1) // 2, 1)


def test_equal_bots_score_alike_under_rules_with_teams(tmp_path):
    (tmp_path / "teams.toml").write_text('preset = "modern"\nteams = true')
    rules = "--rules", tmp_path / "teams.toml", "--size", "9x9", "--max-turns", 20
    match = summary_of("match", "bomberman", *["idle"] * 4, *rules, "--workers", 1)
    assert match["games"] == match["cut"] == 204
    league = League(tmp_path, "bomberman", "--seats", 4, *rules)
    for name in "abcd":
        league.ok("add", name, "idle")
    league.ok("run", "--games", 12)
    with reading(league.path) as store:
        mates = Counter(frozenset(game.fixture.entrants[:2]) for game in store.games())
    assert list(mates.values()) == [2] * 6


def test_a_game_that_does_not_say_whether_it_has_teams_gets_new_neighbours(tmp_path):
    (tmp_path / "game.py").write_text(STAKES + "    seats = 4\n")
    options = "--games", 12, "--json", "--workers", 1
    done = bomber("match", tmp_path / "game.py", *["random"] * 4, *options)
    *results, _ = json_lines(done.stdout)
    mates = Counter(frozenset(p["name"] for p in result["players"][::2]) for result in results)
    assert list(mates.values()) == [2] * 6


def test_a_leagues_tables_read_rightly(tmp_path):
    league = League(tmp_path, "u3t", "--opening-plies", 0)
    given = ["base", "20231234", "007", "李雷", "Mar-1", "a;=1+1", 'b; "@x', "+1", "\uff1d1"]
    for name in given:
        league.ok("add", "--clock", "nodes=1", "--", name, "search")
    league.ok("add", "base", "random")
    league.ok("run", "--games", 200)
    text = league.ok("show", "--csv").stdout
    assert text.startswith("\ufeffrank,")
    rows = list(csv.DictReader(text[1:].splitlines()))
    assert {row["name"].replace("'", "") for row in rows} == set(given)
    assert {row["name"] for row in rows} > set(given[:5])
    for cells in csv.reader(text.splitlines(), delimiter=";"):
        assert not any(re.match(r'[\s"]*[-=+@\uff1d]', cell) for cell in cells)
    assert sum(int(row["repeats"]) for row in rows) > 0

    shown = league.ok("show").stdout
    assert re.search(r"\n +base \(anchor\) +1 +0.0 ", shown)
    assert "The anchor is version 1 of base, at 0." in shown
    assert "rated as one set" in shown


# Each seat names a number, and the higher card wins. `nan` makes `scores` fail.
BIDS = """\
from bomber import GameState
class Bids(GameState):
    def __init__(self, seats, random): self.cards, self.bids = random.sample(range(100), 2), []
    def acting(self): return [len(self.bids)] if len(self.bids) < 2 else []
    def view(self, seat): return f"CARD {self.cards[seat]}"
    def play(self, actions): self.bids += map(float, actions.values())
    def scores(self): return [card + bid * 0 for card, bid in zip(self.cards, self.bids)]
"""


def bids_league(folder, game, **bots):
    (folder / "rules").mkdir()
    (folder / "rules/game.py").write_text(game)
    league = League(folder, "rules/game.py", "--seed", 1)
    for name, bot in bots.items():
        league.ok("add", name, bot, "--no-check")
    return league


def test_a_bot_that_voids_its_losses_gets_no_rank(tmp_path):
    voider = stakes("%s", "[ $b -lt 50 ] && m=nan || m=1", "$m")
    league = bids_league(tmp_path, BIDS, honest=stakes(1), voider=voider)
    shown = league.ok("run", "--games", 20).stdout
    assert "Not ranked, since a tenth of their games or more are void: honest, voider" in shown
    rows = league.summary()["standings"]
    assert rows[1]["wins"] > rows[1]["losses"]
    assert {(row["withheld"], row["rating"], row["mean_score"]) for row in rows} == {
        (True, None, None)
    }
    table = csv.DictReader(league.ok("show", "--csv").stdout.lstrip("\ufeff").splitlines())
    assert [row["rank"] for row in table] == ["", ""]


@pytest.mark.parametrize("format", ["league", "round-robin", "knockout"])
def test_a_bot_that_the_games_mistake_put_out_plays_again_once_it_is_mended(tmp_path, format):
    mistaken = BIDS.replace("float", "int")
    bots = {"whole": stakes(1), "half": stakes("%s", "[ $b -lt 50 ] && m=0.5 || m=1", "$m")}
    if format == "league":
        league = bids_league(tmp_path, mistaken, **bots)
        game = next(league.path.glob("game-copy/**/game.py"))
        run = "league", "run", league.path, "--games", 6, "--workers", 1
    else:
        game = tmp_path / "game.py"
        run = *tournament(tmp_path, mistaken, bots, games=6, format=format), "--out", tmp_path / "o"
    assert any(row["faults"] for row in summary_of(*run)["standings"])
    game.write_text(BIDS)
    mended = summary_of(*run, "--allow-changes")
    assert (mended["failed"], [row["faults"] for row in mended["standings"]]) == (0, [{}, {}])
    if format != "league":
        assert untimed(mended) == untimed(summary_of(*run[:-2]))
        return
    with reading(league.path) as store:
        recount = Scoreboard((stored := store.board()).plan)
        for each in store.games():
            recount.add(each)
    assert stored.sets.tallies == recount.sets.tallies


def test_a_hand_in_does_not_forfeit_for_the_games_mistake_in_its_check(tmp_path):
    for name, bid in ("whole", 1), ("half", 0.5):
        (folder := tmp_path / "entries" / name).mkdir(parents=True)
        (folder / "bot.sh").write_text(f"#!/bin/sh\n{stakes(bid).removeprefix('frames:')}")
    run = tournament(tmp_path, BIDS.replace("float", "int"), {})
    (tmp_path / "t.toml").write_text('game = "game.py"\n[folders]\npath = "entries"')
    run += "--out", tmp_path / "out", "--no-sandbox"
    assert "half is not checked" in bomber(*run).stderr
    (tmp_path / "game.py").write_text(BIDS)
    assert [row["faults"] for row in summary_of(*run, "--allow-changes")["standings"]] == [{}, {}]
