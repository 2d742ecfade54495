"""A badly set-up Dask worker is named, and changes no result."""

import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from contest.contests import AUCTION, BIDDER, bidder, stored_numbers
from contest.leagues import League
from dask_cluster import Cluster, needs_dask

import bomber as package
from harness import ENV, bomber, json_lines

pytestmark = needs_dask

LATE = r"""while read line; do [ "$line" = "STOP turn" ] || continue
[ $moved ] && { rare-sh -c : || exit 1; }
moved=1; printf 'START action\n2\nSTOP action\n'; done"""
TWO_TURNS = r"""engine:sh -c 'next() { read a; read b; read c; }; next
printf "START settings\nSTOP\n"
for t in 1 2; do s=; for p in 1 2; do printf "START turn $t $p\nBID\nSTOP\n"; next
s="$s ${b#NOACTION}0"; done; done; printf "START result\nSCORES $s\nSTOP\n"'"""


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    """A folder with a shell that only some machines have."""
    folder = tmp_path_factory.mktemp("tools")
    (folder / "rare-sh").symlink_to(shutil.which("sh"))
    return folder


@pytest.fixture(scope="module")
def with_tools(tools):
    return ENV | {"PATH": f"{tools}:{ENV['PATH']}"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, with_tools):
    """One good worker, one that lacks the rare shell, and one with another bomber."""
    other = tmp_path_factory.mktemp("other")
    copy = shutil.copytree(Path(package.__file__).parent, other / "bomber")
    with (copy / "errors.py").open("a") as file:
        file.write("# another version\n")
    with ExitStack() as stack:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        cluster.add_worker(with_tools | {"OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "6640"})
        cluster.add_worker()
        cluster.add_worker(with_tools | {"PYTHONPATH": str(other)})
        cluster.wait_for_workers(3)
        yield cluster


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (f"rare-sh {BIDDER} 2", "is left out: cannot start 'rare-sh'"),
        ("./script 2", "is left out: cannot start 'rare-sh'"),
        (f"sh -c 'exec rare-sh {BIDDER} 2'", "gets no games of rare, which failed there"),
        ("sh late.sh", "gets no games of rare, which failed there"),
    ],
    ids=["command", "first line", "deeper", "after a move"],
)
def test_a_worker_that_cannot_run_a_bot_is_named_and_costs_it_nothing(
    cluster, with_tools, tmp_path, command, words
):
    (tmp_path / "script").write_text(f"#!/usr/bin/env rare-sh\n{BIDDER.read_text()}")
    (tmp_path / "script").chmod(0o755)
    (tmp_path / "late.sh").write_text(LATE)
    game = TWO_TURNS if "late" in command else AUCTION
    match = "match", game, f"frames:{command}", bidder(1), "--name", "rare", "--games", 12
    done = bomber(*match, "--scheduler", cluster.address, "--json", env=with_tools, cwd=tmp_path)
    assert json_lines(done.stdout)[-1]["wins"] == 12
    assert done.stderr.count(words) == 1
    assert done.stderr.count("is left out: it does not have the same version") == 1


def test_a_bot_that_runs_nowhere_still_forfeits(cluster):
    match = "match", AUCTION, "frames:false", bidder(1), "--games", 6
    done = bomber(*match, "--scheduler", cluster.address, "--json")
    assert json_lines(done.stdout)[-1]["losses"] == 6
    assert "gets no games" not in done.stderr
    assert done.stderr.count("false fails on every worker") == 1


def test_a_bot_that_plays_here_and_on_no_worker_is_not_scored(cluster, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/only-here").symlink_to(shutil.which("sh"))
    needy = f"frames:sh -c 'exec only-here {BIDDER} 2'"
    match = "match", AUCTION, needy, bidder(1), "--name", "needy", "--out", tmp_path / "out"
    env = ENV | {"PATH": f"{tmp_path}/bin:{ENV['PATH']}"}
    done = bomber(*match, "--scheduler", cluster.address, env=env)
    assert (done.returncode, stored_numbers(tmp_path / "out")) == (1, [])
    assert "needy plays on this machine but on no worker" in done.stderr

    league = League(tmp_path, AUCTION, "--no-sandbox")
    for name, bot in ("low", bidder(1)), ("high", bidder(2)), ("needy", needy):
        league.ok("add", name, bot, "--no-check")
    run = "league", "run", league.path, "--games", 8, "--scheduler", cluster.address
    assert "needy is held back (needy plays on this" in bomber(*run, env=env).stderr
    assert [row["games"] for row in league.standings().values()] == [8, 8, 0]


def test_with_no_fit_worker_the_games_stay_missing(cluster, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/only-here").symlink_to(shutil.which("sh"))
    match = "match", AUCTION, f"frames:only-here {BIDDER} 2", bidder(1), "--out", tmp_path / "out"
    env = ENV | {"PATH": f"{tmp_path}/bin:{ENV['PATH']}"}
    done = bomber(*match, "--scheduler", cluster.address, env=env)
    assert (done.returncode, stored_numbers(tmp_path / "out")) == (1, [])
    assert "none of its workers can play game 1" in done.stderr


def test_a_bot_has_the_clients_variables_and_not_dasks(cluster, with_tools):
    bot = f"frames:rare-sh -c 'echo has $OMP_NUM_THREADS, $PYTHONHASHSEED. >&2; exec {BIDDER} 2'"
    match = "match", AUCTION, bot, bidder(1), "--games", 1, "--name", "a"
    env = with_tools | {"OMP_NUM_THREADS": "7"}
    env.pop("PYTHONHASHSEED", None)
    assert "has 7, .\n" in bomber(*match, "--scheduler", cluster.address, env=env).stderr
