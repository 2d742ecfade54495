import os
import pty
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner
from contest.contests import AUCTION, bidder, summary_of, untimed

from bomber.cli import main
from bomber.contest.executors.local import cores_per_game
from bomber.contest.plan import Plan, RoundRobin
from bomber.games.bomberman.game import BombermanGame
from bomber.games.choice import parse_bot
from bomber.games.u3t.game import U3tGame
from bomber.system.cores import usable_cores
from harness import BOMBER, bomber, json_lines, start_bomber

RANDOMS = "match", "u3t", "random", "random", "--workers", 1
STRONG_AND_WEAK = "match", "u3t", "search", "random", "--nodes", 200
TWO_WORKERS = "--workers", 2, "--oversubscribe"


def test_games_come_in_pairs_that_share_a_seed_and_swap_seats():
    *games, summary = json_lines(bomber(*RANDOMS, "--games", 41, "--json").stdout)
    seated = [[player["name"] for player in game["players"]] for game in games]
    assert seated == ([["random", "random#2"], ["random#2", "random"]] * 21)[:41]
    assert [game["seed"] for game in games[:40:2]] == [game["seed"] for game in games[1::2]]
    winners = [
        game["winner"] and names[game["winner"] - 1]
        for game, names in zip(games, seated, strict=True)
    ]
    counted = [winners.count(name) for name in ("random", None, "random#2")]
    assert [summary[key] for key in ("wins", "draws", "losses")] == counted
    assert (summary["games"], sum(summary["pentanomial"])) == (41, 20)
    assert "llr" not in summary


def test_openings_keep_deterministic_bots_from_replaying_one_game():
    def lengths(*options):
        done = bomber("match", "u3t", "search", "search", "--nodes", 50, "--games", 12, *options)
        return [game["turns"] for game in json_lines(done.stdout)[:-1]]

    usual = lengths("--json", "--workers", 1)
    assert len(set(usual)) > 2
    assert usual != lengths("--json", "--workers", 1, "--seed", 1)


def test_a_one_sided_match_has_nulls_and_no_nan():
    summary = summary_of("match", AUCTION, bidder(2), bidder(1), "--games", 4)
    assert summary["pentanomial"] == [0, 0, 0, 0, 2]
    assert [summary[key] for key in ("elo", "error95", "los")] == [None, None, None]


def test_sprt_stops_at_the_same_game_for_any_number_of_workers(tmp_path):
    def output(name, *options):
        out = tmp_path / name
        done = bomber(*STRONG_AND_WEAK, "--sprt", "-5,100", "--json", "--out", out, *options)
        return untimed(json_lines(done.stdout)), sorted(os.listdir(out / "replays"))

    lines, replays = output("one", "--workers", 1)
    assert (lines, replays) == output("two", *TWO_WORKERS)
    assert lines[-1]["verdict"] == "H1"
    assert lines[-1]["llr"] >= 2.94
    assert lines[-1]["games"] == len(lines) - 1 == len(replays)


def test_sprt_rejects_a_bot_that_is_no_better():
    assert summary_of(*RANDOMS, "--sprt", "0,100", "--sprt-model", "logistic")["verdict"] == "H0"


def test_sprt_that_runs_out_of_games_has_no_verdict():
    assert summary_of(*RANDOMS, "--sprt", "0,1", "--games", 4)["verdict"] is None


def test_bots_of_different_protocols_meet():
    program = shlex.quote(BOMBER)
    tcp_bot = f"tcp:{program} bot random --connect {{host}}:{{port}}"
    for game in (
        ("u3t", f"u3tp:{program} u3tp", f"frames:{program} bot random", "--nodes", 100),
        ("bomberman", tcp_bot, "idle", "random", *TWO_WORKERS),
    ):
        summary = summary_of("match", *game, "--games", 2, "--max-turns", 30, "--move-ms", 20_000)
        assert summary["games"] == 2
        assert all(
            not row["faults"] and row["mean_think_ms"] is not None for row in summary["standings"]
        )


def test_the_report_shows_score_statistics_faults_and_stderr():
    quitter = "frames:sh -c 'echo farewell >&2; exit 3'"
    options = "--games", 4, "--workers", 1
    done = bomber("match", "u3t", "random", quitter, "--name", "[red]\x1b", *options)
    assert done.returncode == 0
    for text in "4 won, 0 drawn, 0 lost", "Elo ", "LOS ", "[0, 0, 0, 0, 2]", "First fault of sh":
        assert text in done.stdout
    assert "[red]\\x1b" in done.stdout
    assert "\x1b" not in done.stdout
    assert "farewell" in done.stderr


def test_a_terminal_shows_live_progress():
    ours, theirs = pty.openpty()
    with start_bomber(*RANDOMS, "--games", 6, stderr=theirs) as process:
        process.communicate()
    assert b"\rgames 1/6  +" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_more_thinking_bots_than_cores_are_not_run():
    done = bomber(*RANDOMS, "--games", 2, "--workers", 999)
    assert f"playing {usable_cores()} at once, not 999" in done.stderr


def test_bomberman_programs_think_at_once_so_each_needs_a_core():
    bots = tuple(map(parse_bot, ["idle", "random", "search", "frames:a", "tcp:b"]))
    assert cores_per_game(Plan(BombermanGame(), bots, RoundRobin(3), seats=3)) == 3
    assert cores_per_game(Plan(U3tGame(), bots[1:4], RoundRobin(2))) == 1


def test_a_broken_engine_stops_the_match_and_its_games_are_played_once_it_is_mended(tmp_path):
    engine = tmp_path / "engine.sh"
    engine.write_text("exit 1")
    command = "match", f"engine:sh {engine}", bidder(1), bidder(2), "--games", 12, "--out", tmp_path
    done = bomber(*command, "--action-label", "action", "--workers", 1)
    assert done.returncode == 1
    assert "10 games in a row failed" in done.stderr
    engine.write_text(f"exec {AUCTION.removeprefix('engine:')}")
    assert summary_of(*command, "--action-label", "action")["losses"] == 12


def test_a_game_that_nobody_started_is_not_a_draw():
    done = bomber(
        "match", "u3t", "u3tp:false", "u3tp:false", "--games", 2, "--json", "--workers", 1
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "game 1 (false vs false#2) is scored for nobody" in done.stderr


def test_a_cluster_without_dask_names_the_command_that_adds_it():
    program = "import sys, bomber.cli.main as m; sys.modules['distributed'] = None; m.main()"
    command = [sys.executable, "-c", program, *map(str, RANDOMS), "--scheduler", "127.0.0.1:1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "pip install" in done.stderr
    assert done.stderr.endswith(" 'bomber[cluster]'\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("u3t random", "takes 2 bots, not 1"),
        ("chess random random", "'chess' is not bomberman, u3t, FILE.py, openspiel:NAME"),
        ("u3t random u3tp:./gone", "cannot start './gone'"),
        ("u3t random random --sprt 5,0", "ELO0 must be below ELO1"),
        ("u3t random random --sprt nan,1", "ELO0 must be below ELO1"),
        ("u3t random random --sprt 5", "is not ELO0,ELO1"),
        ("u3t random random --name \udcff", "is not UTF-8"),
        ("bomberman idle idle --size 2x2", "--size: cannot set up Bomberman"),
        ("bomberman idle idle idle --seats 2", "3 bots do not fit in 2 seats"),
        ("bomberman idle idle --opening-plies 2", "--opening-plies: not a setting of bomberman"),
    ],
)
def test_bad_usage_is_refused_before_any_game(arguments, message, tmp_path):
    done = CliRunner().invoke(
        main.bomber, ["match", *arguments.split(), "--out", f"{tmp_path}/out"]
    )
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert not (tmp_path / "out").exists()
