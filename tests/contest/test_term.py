"""A league through a term: baselines, the deadline, revisions, thinning and the final."""

import csv
import json
import os
import re
import shutil
import sqlite3
import time
from collections import Counter
from contextlib import ExitStack, closing, nullcontext, suppress
from datetime import UTC, datetime
from itertools import combinations
from math import comb

import pytest
from contest.leagues import SHELL_BOT, League
from msgspec.structs import replace

from bomber.contest.executors.job import UnfitEntrantError
from bomber.contest.league import revising, revisions
from bomber.contest.league.final import at_final
from bomber.contest.league.final_lock import playing_final
from bomber.contest.league.following import follow_revisions
from bomber.contest.league.site_link import SiteLink
from bomber.contest.league.thinning import Thinning
from bomber.contest.league.uploading import Uploads
from bomber.contest.options import run_options
from bomber.contest.plan import Final, Plan
from bomber.contest.roster import Version
from bomber.contest.schedules.final_tables import final_tables
from bomber.contest.site.database import opening_site
from bomber.contest.site.deadlines import common_deadline, deadline_of, extend, set_deadline
from bomber.contest.site.practice import ask_for_game, note_game, practice_game
from bomber.contest.site.uploads import add_upload, note_progress, upload_of, upload_queue
from bomber.contest.stats.beating import FEWEST_SETS, is_beyond_luck
from bomber.contest.store.league import RevisedError
from bomber.contest.store.opening import editing_league, reading, reading_league
from bomber.games.registry import find_game
from bomber.match.spec import Clock, builtin
from harness import bomber, start_bomber, wait_until

# Its scores show which rules a game had.
GAME = """
from bomber import GameState

class Game(GameState):
    def __init__(self, seats, seed): self.moves = []
    def acting(self): return [len(self.moves)] if len(self.moves) < 2 else []
    def legal_moves(self, seat): return ["1", "2", "3"]
    def view(self, seat): return ""
    def play(self, moves): self.moves += moves.values()
    def scores(self): return [{base} + int(move) for move in self.moves]
"""


def league_of(folder, *arguments, names=("base", "ann")):
    league = League(folder, *arguments)
    with editing_league(league.path) as store:
        for name in names:
            store.add_version(Version(name, 0, "playing", 1, builtin("random")))
    return league


def own_game(folder, base=0, comment=""):
    (folder / "game").mkdir(exist_ok=True)
    (folder / "game/game.py").write_text(GAME.format(base=base) + comment)
    return "game/game.py"


def games_in(directory):
    with reading(directory) as store:
        return list(store.games())


def versions_in(league):
    with reading_league(league.path) as store:
        return store.roster().versions


def enrol(league, *people):
    with opening_site(league.path) as site:
        for person in people:
            site.execute(
                "INSERT INTO people (name, id, entrant, has_left) VALUES (?,?,?,0)", person
            )


def test_a_baseline_stays_one_and_cannot_have_an_enrolled_name(tmp_path):
    league = League(tmp_path)
    enrol(league, ("Ann", "1", "Team"))
    assert "is an enrolled entrant" in league.command("add", "team", "random", "--baseline").stderr
    league.ok("add", "base", "random", "--baseline")
    league.ok("add", "Base", "random")
    league.ok("add", "Team", "random")
    assert [each.is_baseline for each in versions_in(league)] == [True, True, False]


def test_the_deadline_is_shown_as_understood_and_a_refused_command_sets_none(tmp_path):
    league, when = League(tmp_path), datetime(2097, 1, 31, 16, tzinfo=UTC)
    shown = league.ok("set", "--deadline", "2097-01-31T18:00+02:00").stdout
    assert datetime.fromisoformat(shown.removeprefix("deadline: ").strip()) == when
    assert league.command("set", "--deadline", "soon").returncode == 2
    assert league.command("set", "--deadline", "none", "--game", "chess").returncode == 2
    with opening_site(league.path) as site:
        assert common_deadline(site) == when.timestamp()
        assert league.ok("set", "--deadline", "none").stdout == "deadline: none\n"
        assert common_deadline(site) is None


def test_a_new_clock_starts_new_ratings_and_the_old_stay_readable(tmp_path):
    league = league_of(tmp_path, names=("base", "ann", "cy"))
    league.ok("add", "ann", "random", "--clock", "nodes=7")
    league.ok("run", "--games", 9)
    league.ok("retire", "base")
    before, old = league.summary(), league.path / "revisions/1"
    assert "as they were" in league.ok("set", "--move-ms", 5000).stderr
    league.ok("set", "--move-ms", 4000)
    assert json.loads(bomber("league", "show", old, "--json").stdout) == before
    assert bomber("verify", old / games_in(old)[-1].replay).returncode == 0
    assert "can only be read" in bomber("league", "run", old).stderr
    clock = versions_in(league)[-1].bot.clock
    assert (clock.move_ms, clock.nodes) == (4000, 7)
    league.ok("run", "--games", 2)
    summary = league.summary()
    assert (summary["games"], summary["anchor"]) == (2, "cy")
    assert [row["games"] for row in summary["versions"]] == [0, 0, 2, 2]
    assert sorted(os.listdir(league.path / "replays")) == ["000011.jsonl", "000012.jsonl"]


def test_an_entry_that_the_new_game_cannot_take_is_held_back_until_it_can(tmp_path):
    league = league_of(tmp_path)
    (tmp_path / "bot.sh").write_text(SHELL_BOT)
    league.ok("add", "cy", "bot.sh", "--protocol", "codingame", "--no-check")
    assert "cy is held back (a codingame bot sees" in league.ok("set", "--opening-plies", 2).stderr
    assert "cy is held back" in league.ok("set", "--memory-mb", 4000).stderr
    league.ok("set", "--opening-plies", 0)
    assert not versions_in(league)[2].held
    (tmp_path / "slow.sh").write_text(SHELL_BOT.replace("echo $move", "sleep 9"))
    league.ok("add", "cy", "slow.sh", "--protocol", "codingame", "--no-check")
    assert (
        "cy@2 is held back (timeout" in league.ok("set", "--move-ms", 9, "--startup-ms", 9).stderr
    )


def test_mending_a_comment_loses_nothing_and_a_broken_game_changes_nothing(tmp_path):
    league = league_of(tmp_path, own_game(tmp_path), "--engine-ms", 12345, "--ranked-by", "score")
    league.ok("run", "--games", 2)
    before, files = league.summary(), sorted(os.listdir(league.path))
    assert league.command("set", "--game", own_game(tmp_path, comment="(")).returncode == 2
    assert sorted({*os.listdir(league.path), "entries"}) == sorted({*files, "entries"})
    league.ok("set", "--game", own_game(tmp_path, comment="# mended"), "--keep-ratings")
    assert "as they were" in league.ok("set", "--game", "game/game.py").stderr
    assert league.summary() == before
    shutil.rmtree(tmp_path / "game")
    league.ok("run", "--games", 2)
    with reading(league.path) as store:
        assert (store.count(), store.plan.game.engine_ms) == (4, 12345)
    assert (league.path / "revisions/1/game-copy/game/game.py").exists()


def test_kept_ratings_count_a_fault_at_the_worst_score_that_the_new_game_declares(tmp_path):
    game = own_game(tmp_path, comment="    score_range = -5, 3")
    league = league_of(tmp_path, game, "--ranked-by", "score")
    (tmp_path / "bot.sh").write_text("#!/bin/sh\nexit 1\n")
    league.ok("add", "cy", "bot.sh", "--no-check")
    league.ok("run", "--games", 6)
    assert league.standings()["cy"]["mean_score"] > -10  # about -5, adjusted for its rivals
    game = own_game(tmp_path, comment="    score_range = -50, 3")
    league.ok("set", "--game", game, "--keep-ratings")
    assert league.standings()["cy"]["mean_score"] < -10


def test_a_league_for_one_stays_ranked_by_score_when_its_game_gains_a_seat(tmp_path):
    league = League(tmp_path, own_game(tmp_path, comment="    seats = 1"))
    league.ok("set", "--game", own_game(tmp_path, comment="    seats = range(1, 3)"))
    with reading(league.path) as store:
        assert (store.plan.seats, store.plan.ranked_by) == (1, "score")


def test_a_run_takes_up_a_new_game_and_counts_no_old_one_under_it(tmp_path):
    league = league_of(tmp_path, own_game(tmp_path))
    with start_bomber("league", "run", league.path, "--workers", 1) as run:
        try:
            wait_until(lambda: games_in(league.path))
            league.ok("set", "--game", own_game(tmp_path, base=100))
            wait_until(lambda: games_in(league.path))
        finally:
            run.terminate()
    old, new = games_in(league.path / "revisions/1"), games_in(league.path)
    assert [{g.result.players[0].score > 100 for g in each} for each in (old, new)] == [
        *({False}, {True})
    ]
    assert old[-1].fixture.number < new[0].fixture.number


@pytest.mark.parametrize(("step", "games"), [("store_holds", 2), ("finish_moving", 0)])
def test_a_kill_leaves_the_old_revision_or_the_new(tmp_path, monkeypatch, step, games):
    league = league_of(tmp_path)
    league.ok("run", "--games", 2)
    monkeypatch.setattr(revising, "finish_moving", lambda league: None)  # as after a kill
    if games:
        monkeypatch.setattr(revising, step, lambda *_: 1 / 0)
    with editing_league(league.path) as store, suppress(ZeroDivisionError):
        revising.revise(store, None, {"move_ms": 9000}, False, lambda key: nullcontext(), print)
    league.ok("run", "--games", 2)
    with reading_league(league.path) as store:
        assert (store.count(), store.plan.clock.move_ms) == (games + 2, 5000 if games else 9000)
        folders = [league.path, *revisions.earlier_ratings(store)]
    assert sum((each / g.replay).exists() for each in folders for g in games_in(each)) == 4


def test_the_oldest_replays_go_but_never_a_result_or_a_latest_game(tmp_path):
    league = league_of(tmp_path)
    league.ok("run", "--games", 6)
    league.ok("set", "--move-ms", 4000)
    league.ok("run", "--games", 10)
    old, practice = league.path / "revisions/1", league.path / "practice/replays"
    practice.mkdir(parents=True)
    with opening_site(league.path) as site:
        for number in range(1, 5):
            game = replace(games_in(old)[0], replay=f"practice/replays/{number:06}.jsonl")
            note_game(site, ask_for_game(site, "ann", ["base"], 0), "done", game)
            (league.path / game.replay).write_text("x")
    with closing(sqlite3.connect(league.path / "results.sqlite")) as database, database:
        database.execute("UPDATE seats SET faulted = 1 WHERE game = 7")
    (league.path / "logs").mkdir(exist_ok=True)
    (league.path / "logs/000008.log").write_text("x")
    for path in league.path.glob("**/replays/*"):
        os.truncate(path, 1 << 20)
        age = 0 if practice in path.parents else int(path.stem)
        os.utime(path, (age, age))

    def kept():
        listed = [
            each / g.replay for each in (old, league.path) for g in games_in(each) if g.replay
        ]
        assert all(path.exists() for path in listed)
        return [int(path.stem) for path in listed], len(list(league.path.glob("**/replays/*")))

    with editing_league(league.path) as store:
        Thinning(store, print)
    assert kept() == (list(range(1, 17)), 20)
    league.ok("set", "--replays-mb", 15)
    with editing_league(league.path) as store:
        Thinning(store, print)
    assert kept() == ([4, 5, 6, 7, *range(10, 17)], 14)
    assert not (league.path / "logs/000008.log").exists()
    with opening_site(league.path) as site:
        assert [bool(practice_game(site, n).game.replay) for n in (1, 2)] == [False, True]
    league.ok("set", "--replays-mb", 1)
    assert "which always stay" in league.ok("run", "--games", 2).stderr
    assert 10 not in kept()[0]
    assert league.summary()["games"] == 12


def test_enrolling_costs_no_earlier_replay_until_the_host_sets_a_budget(tmp_path, monkeypatch):
    league = league_of(tmp_path)
    (listed := tmp_path / "list.csv").write_text("name\nZoe\n")
    for _ in range(2):
        league.ok("run", "--games", 8)
        league.ok("enrol", listed)
    for path in league.path.glob("replays/*"):
        os.truncate(path, 1 << 20)
    monkeypatch.setattr("bomber.contest.league.thinning.USUAL_MB", 1)

    def kept():
        with editing_league(league.path) as store:
            Thinning(store, print)
        return sorted(int(path.stem) for path in league.path.glob("replays/*"))

    assert kept() == [*range(1, 9), 14, 15, 16]
    league.ok("set", "--replays-mb", 1)
    assert kept() == [14, 15, 16]


def test_an_extension_is_replaced_or_ended_under_any_spelling(tmp_path):
    with opening_site(tmp_path) as site:
        set_deadline(site, 100.0)
        for name, until, expected in ("Émi", 300.0, 300), ("émi", 200.0, 200), ("ÉMI", None, 100):
            extend(site, name, until)
            assert deadline_of(site, "Émi") == expected


def test_a_run_keeps_to_the_budget_as_it_plays(tmp_path):
    league = league_of(tmp_path)
    league.ok("set", "--replays-mb", 1)
    league.ok("run", "--games", 200)
    sizes = [path.stat().st_size for path in (league.path / "replays").iterdir()]
    assert 1 << 18 < sum(sizes) <= 1 << 20
    assert sum(bool(game.replay) for game in games_in(league.path)) == len(sizes) < 200


def test_a_final_grades_each_person_by_the_last_good_version_in_time(tmp_path):
    league, out = League(tmp_path), tmp_path / "final"
    enrol(league, ("=Ann", "1", "A"), ("Al", "2", "A"), ("Bo", "3", "B"), ("Cy", "4", "C"))
    enrol(league, ("Di", "5", "D"), ("Ed", "6", "E"), ("Flo", "7", "F"))
    weak, strong = builtin("random"), replace(builtin("search"), clock=Clock(nodes=200))
    uploads = [("A", 99.6, strong), ("A", 99.3, weak), ("A", 99.9, None), ("A", 100.4, weak)]
    uploads += [("B", 150, weak), ("C", 150, weak), ("D", 50, weak), ("G", 50, weak)]
    with opening_site(league.path) as site, editing_league(league.path) as store:
        set_deadline(site, 100.0)
        extend(site, "b", 200.0)
        store.add_version(Version("base", 0, "playing", 300, weak, is_baseline=True))
        for name, arrived, bot in uploads:
            number = add_upload(site, name, "", arrived, "", "", 0)
            note_progress(site, number, "in", "")
            state = "playing" if bot else "failed"
            store.add_version(Version(name, 0, state, int(arrived), bot, upload=number))
        store.retire("D")
        add_upload(site, "E", "", 101, "", "", 0)
        waiting = add_upload(site, "F", "", 100, "", "", 0)
        final = "final", "--out", out, "--games", 16, "--workers", 1, "--json"
        refused = league.command(*final)
        assert (refused.returncode, "checked: F;" in refused.stderr) == (2, True)
        note_progress(site, waiting, "waiting", "The game failed.")
        assert "F says: The game failed." in league.command(*final).stderr
    final += ("--skip-waiting",)
    stuck = "an upload that arrived in time could not be built or checked"
    done = league.ok(*final)
    assert "warning: nothing handed in: E\n" in done.stderr
    summary = json.loads(done.stdout.splitlines()[-1])
    rows = {row["name"]: row for row in summary["standings"]}
    assert (rows["A"]["version"], rows["A"]["beat"]) == (1, ["base"])
    assert {name: row["games"] for name, row in rows.items()} == {"A": 64, "B": 64, "base": 32}
    grades = list(csv.DictReader((out / "grades.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["name"], row["version"], row["note"]) for row in grades] == [
        *((name, "1", "version 4 came after the deadline") for name in ("'=Ann", "Al")),
        ("Bo", "1", ""),
        ("Cy", "", "no good version before the deadline"),
        *(("Di", "", "retired"), ("Ed", "", "nothing handed in"), ("Flo", "", stuck)),
        ("", "", "nobody is enrolled for it, so it does not play"),
    ]
    assert (grades[0]["id"], grades[0]["rank"], grades[0]["beat"]) == ("1", "1", "base")
    with reading(out) as played, reading(league.path) as store:
        assert played.plan.secret not in (None, store.plan.secret)
    assert json.loads(league.ok(*final).stdout.splitlines()[-1]) == summary
    league.ok("set", "--opening-plies", 2)
    shutil.rmtree(league.path)
    assert bomber("view", out, "--export", tmp_path / "final.html").returncode == 0


def test_a_final_of_ones_own_game_resumes_and_needs_no_site(tmp_path):
    league = league_of(tmp_path, own_game(tmp_path), "--ranked-by", "score")
    final = "final", "--out", "out", "--workers", 1
    league.ok(*final, "--games", 2)
    played = games_in(tmp_path / "out")
    with closing(sqlite3.connect(tmp_path / "out/results.sqlite")) as database, database:
        database.execute("DELETE FROM games WHERE number > 3")
    assert "already holds 3 games" in league.ok(*final).stderr
    assert [game.fixture for game in games_in(tmp_path / "out")] == [g.fixture for g in played]
    lines = (tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines()
    assert lines[0] == "id,name,entrant,version,rank,mean_score,score_error95,beat,note"
    assert [line.split(",")[2] for line in lines[1:]] == ["base", "ann"]
    assert not list(league.path.glob("game-final-*"))
    (tmp_path / "game/map.txt").write_text("new")
    league.ok("set", "--game", "game/game.py", "--keep-ratings")
    assert "revision was 1 and is now 2" in league.command(*final).stderr


def test_a_final_here_leaves_the_working_copy_of_one_on_a_cluster(tmp_path):
    league = league_of(tmp_path, own_game(tmp_path))
    options = run_options({"out": tmp_path / "far", "scheduler": "tcp://127.0.0.1:1"})
    with at_final(league.path, 2, False, {}, options, print):  # which plays nothing
        (killed := league.path / "game-final-here-1").mkdir()
        league.ok("final", "--out", "out", "--workers", 1, "--games", 2)
        assert (os.path.exists("game/game.py"), killed.exists()) == (True, False)


def test_an_entrant_that_a_run_finds_unfit_does_not_stay_the_anchor(tmp_path):
    league = league_of(tmp_path, names=("base", "base", "ann"))
    failures = [UnfitEntrantError(0, "cannot be sent")]

    def play(games, on_game):
        if failures:
            raise failures.pop()

    with editing_league(league.path) as store:
        assert store.roster().anchor == 0
        follow_revisions(store, 1, print, print, play)
        assert (store.roster().anchor, store.roster().playing) == (1, [1, 2])


def test_sign_in_links_beside_the_game_are_not_copied_with_it(tmp_path):
    league = league_of(tmp_path, game := own_game(tmp_path))
    (tmp_path / "roster.csv").write_text("name\nCy")
    links = league.ok("enrol", "roster.csv").stdout
    (tmp_path / "game/links.csv").write_text(links, "utf-8")
    (tmp_path / "game/week 2.txt").write_text(links, "utf-16")  # as PowerShell saves it
    (tmp_path / "game/maps.csv").write_text("name,token\nred,1")
    league.ok("set", "--game", game)
    copied = {each.name for each in league.path.glob("game-copy*/**/game/*.*")}
    assert copied == {"game.py", "maps.csv"}


def test_a_final_tries_each_version_that_it_falls_back_to(tmp_path):
    league = League(tmp_path)
    for name in "base", "bob":
        league.ok("add", name, "random")
    slow = SHELL_BOT.replace("echo $move", "echo $move; sleep 0.4")
    for text in SHELL_BOT, "#!/bin/sh\nexit 1", slow, slow + "#":
        (tmp_path / "bot.sh").write_text(text)
        league.ok("add", "ann", "bot.sh", "--no-check", "--protocol", "codingame")
    for setting in ("--move-ms", 100), ("--memory-mb", 4096):
        assert "ann@4 is held back" in league.ok("set", *setting).stderr
    league.ok(*(final := ("final", "--out", "out", "--games", 2, "--workers", 1)))
    *_, ann = csv.DictReader((tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines())
    assert ann["version"] == "1"
    assert re.findall(r"(\d) is held back \((\w+)", ann["note"]) == [
        *(("4", "timeout"), ("3", "timeout"), ("2", "crashed"))
    ]
    league.ok("add", "bob", "random")
    assert "began with another version of bob" in league.command(*final).stderr
    (league.path / "entries/2-ann/bot.sh").write_text("#!/bin/sh\nexit 1")
    assert "bot.sh has changed" in league.command(*final).stderr


def test_games_and_builds_wait_for_a_final(tmp_path):
    league = league_of(tmp_path)
    with opening_site(league.path) as site, ExitStack() as final:
        final.enter_context(playing_final(league.path, print))
        add_upload(site, "cy", "", 1, "", "gone", 0)
        site.set("trouble", "an earlier run's")  # which a run clears once it is under way
        with start_bomber("league", "run", league.path, "--games", 2, "--workers", 1) as run:
            try:
                wait_until(lambda: not site.setting("trouble"))
                time.sleep(0.3)
                assert (games_in(league.path), len(upload_queue(site))) == ([], 1)
            finally:
                final.close()
            assert run.wait() == 0
        assert not upload_queue(site)
    assert len(games_in(league.path)) == 2


def test_an_upload_that_a_revision_interrupts_is_checked_under_the_new_game(tmp_path):
    league = league_of(tmp_path)
    (league.path / "bot.sh").write_text(SHELL_BOT)
    with opening_site(league.path) as site, editing_league(league.path) as store:
        upload = upload_of(site, add_upload(site, "cy", "", 1, "bot.sh", "bot.sh", 0))
        store.keep_to_revision()
        league.ok("set", "--move-ms", 9000)
        with closing(SiteLink(league.path, False, print)) as link, pytest.raises(RevisedError):
            Uploads(store, link, print).take(upload)
        assert len(upload_queue(site)) == 1


@pytest.mark.parametrize(
    ("entrants", "seats"), [(1, 3), (3, 4), (7, 3), (60, 2), (61, 4), (301, 2)]
)
def test_a_final_is_even_and_grows_with_the_entrants_alone(entrants, seats):
    bots, baselines = (builtin("random"),) * (entrants + 2), (0, 1)
    plan = Plan(find_game("u3t"), bots, Final(20 * seats, baselines, (), ""), seats)
    tables = [table for _, table in final_tables(plan)]
    assert all(len(set(table)) == seats for table in tables)
    sets = Counter(each for table in tables for each in table if each not in baselines)
    assert (len(sets), len(set(sets.values()))) == (entrants, 1)
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    assert {met[baseline, each] for baseline in baselines for each in sets} in ({20}, {21}, {24})
    assert len(tables) * seats <= 210 * entrants


def test_luck_beats_a_baseline_less_than_one_time_in_twenty():
    assert [is_beyond_luck(won, 0) for won in (0, FEWEST_SETS - 1, FEWEST_SETS)] == [0, 0, 1]
    assert (is_beyond_luck(15, 5), is_beyond_luck(14, 6)) == (True, False)
    for sets in range(60):
        lucky = sum(comb(sets, won) for won in range(sets + 1) if is_beyond_luck(won, sets - won))
        assert lucky / 2**sets < 0.05
