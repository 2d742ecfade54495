import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from contest.contests import (
    AUCTION,
    BIDDER,
    PROGRAMS,
    Ledger,
    bidder,
    stored_numbers,
    summary_of,
    untimed,
    wait_for_end,
)
from contest.leagues import League
from contest.test_copies import FIRST_LEGAL
from dask_cluster import Cluster, needs_dask

from harness import bomber, json_lines, linux_only, start_bomber, wait_until

pytestmark = needs_dask


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        cluster.worker = cluster.add_worker()
        yield cluster


def stalling_match(cluster, tmp_path):
    ledger = Ledger(tmp_path, quota=4)
    options = "--games", 12, "--move-ms", 0, "--out", tmp_path / "out", "--json"
    command = "match", AUCTION, ledger.bot, bidder(1), *options, "--scheduler", cluster.address
    return ledger, start_bomber(*command)


def test_a_cluster_gives_the_results_and_replays_of_a_local_run(cluster, tmp_path):
    command = "match", "u3t", "search", "random", "--nodes", 20, "--games", 20
    remote = summary_of(*command, "--scheduler", cluster.address, "--out", tmp_path)
    assert untimed(remote) == untimed(summary_of(*command, "--workers", 1))
    assert bomber("verify", tmp_path / "replays" / "000020.jsonl").returncode == 0


@linux_only
def test_games_on_one_machine_keep_to_cores_of_their_own(cluster, tmp_path):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("it needs two cores")
    note = "grep Cpus_allowed_list /proc/self/status >&2; sleep 0.3; exit 1"
    bot = f"frames:sh -c '{note}'"
    summary_of(
        "match",
        "u3t",
        bot,
        "random",
        "--games",
        4,
        "--scheduler",
        cluster.address,
        "--out",
        tmp_path,
    )
    shares = {
        re.search(r"allowed_list:\s*(\S+)", log.read_text())[1] for log in tmp_path.glob("logs/*")
    }
    assert len(shares) == 2


def test_a_bot_is_shipped_with_its_run_bit(cluster, tmp_path):
    shutil.copy(BIDDER, tmp_path / "my bot")
    command = "match", AUCTION, "frames:'./my bot' 2", bidder(1), "--games", 4
    assert summary_of(*command, "--scheduler", cluster.address, cwd=tmp_path)["wins"] == 4


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_ending_the_client_ends_its_bots_and_clears_its_files(cluster, tmp_path, number):
    ledger, process = stalling_match(cluster, tmp_path)
    with process:
        stalled = ledger.wait_for_stalled(2)
        assert len(list(cluster.directory.rglob("bomber-*"))) == 1
        process.send_signal(number)
        assert "Traceback" not in process.communicate()[1]
    wait_for_end(stalled)
    wait_until(lambda: not list(cluster.directory.glob("*/*/bomber-*")))


def test_a_killed_worker_loses_no_game_counts_none_twice_and_leaves_no_bot(cluster, tmp_path):
    ledger, process = stalling_match(cluster, tmp_path)
    with process:
        stalled = ledger.wait_for_stalled(2)
        cluster.worker.kill()
        wait_for_end(stalled)
        ledger.allow(99)
        cluster.worker = cluster.add_worker()
        output, errors = process.communicate()
    assert process.returncode == 0, errors
    assert json_lines(output)[-1]["wins"] == 12
    assert stored_numbers(tmp_path / "out") == list(range(1, 13))
    wait_for_end(ledger.pids())


@pytest.mark.parametrize(
    ("address", "cause"), [("127.0.0.1", "missing port"), ("tls://127.0.0.1:1", "TLS")]
)
def test_an_address_that_dask_cannot_use_ends_the_run_with_the_cause(address, cause):
    done = bomber("match", "u3t", "random", "random", "--scheduler", address, timeout=60)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr


def test_a_port_that_is_not_a_schedulers_is_given_up_on():
    hurried = "import bomber.contest.executors.cluster as c; c._CONNECT_SECONDS = 0.2; "
    hurried += "import bomber.cli.main as m; m.main()"
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = f"127.0.0.1:{mute.getsockname()[1]}"
        match = "match", "u3t", "random", "random", "--scheduler", address
        command = [sys.executable, "-c", hurried, *match]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert done.stderr.endswith(f"{address}: none answered in 0.2 s\n")


def test_a_python_game_is_shipped_with_its_bot(cluster, tmp_path):
    assert bomber("new", "game", tmp_path).returncode == 0
    command = (
        "match",
        "game.py",
        f"frames:{sys.executable} bot.py",
        "random",
        "--games",
        4,
        "--move-ms",
        0,
    )

    def results(*options):
        done = bomber(*command, "--json", *options, cwd=tmp_path)
        return [(game["winner"], game["turns"]) for game in json_lines(done.stdout)[:-1]]

    here = results("--workers", 1)
    assert len(here) == 4
    assert results("--scheduler", cluster.address, "--out", "out") == here
    assert bomber("verify", tmp_path / "out/replays/000004.jsonl").returncode == 0

    with (tmp_path / "game.py").open("a") as file:
        file.write("    def scores(self): return [1, 0] if self.winner else 10**10**10\n")
    options = "--json", "--engine-ms", 300, "--scheduler", cluster.address
    done = bomber(*command, *options, cwd=tmp_path)
    failed = sum(winner != 2 for winner, _ in here)
    assert 0 < failed == done.stderr.count("did not return in 300 ms") < 4
    assert json_lines(done.stdout)[-1]["failed"] == failed


def test_a_league_is_shipped_with_its_copy_of_the_game(cluster, tmp_path):
    league = League(
        tmp_path, shutil.copytree(PROGRAMS / "treasure", tmp_path / "rules") / "game.py"
    )
    (tmp_path / "bot.py").write_text(FIRST_LEGAL)
    league.ok("add", "base", "random")
    league.ok("add", "ann", "bot.py", "--no-check")
    shutil.rmtree(tmp_path / "rules")
    league.ok("run", "--games", 4, "--scheduler", cluster.address)
    assert [(row["games"], row["faults"]) for row in league.standings().values()] == [(4, {})] * 2
    assert bomber("verify", league.path / "replays" / "000004.jsonl").returncode == 0
