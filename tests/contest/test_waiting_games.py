"""Many games at once on threads, for bots that mostly wait."""

import signal
import sys
import threading

import psutil
import pytest

import bomber
from bomber.system.cores import usable_cores
from harness import start_bomber, unix_only, wait_until
from programs import program, running_in


def first(seen):
    return seen.legal[0]


def test_fifty_games_of_a_function_are_in_play_at_once_with_the_results_of_one_by_one(tmp_path):
    together, met, stdout = threading.Barrier(50, timeout=60), threading.local(), sys.stdout

    def waiting(seen):
        if not vars(met):
            met.has = together.wait()
        bomber.fact("calls", 1)
        return first(seen)

    options = {"games": 50, "names": ["a"]}
    summary = bomber.run_series("u3t", [waiting, "random"], workers=50, out=tmp_path, **options)
    assert summary["wins"] == bomber.run_series("u3t", [first, "random"], **options)["wins"]
    assert sys.stdout is stdout
    results = [bomber.read_replay(path).result for path in tmp_path.rglob("*.jsonl")]
    players = [each for result in results for each in result.players if each.name == "a"]
    assert [each.facts["calls"] - each.moves for each in players] == [0] * 50


def test_a_functions_error_ends_the_series_and_the_other_games(tmp_path):
    threads, calls = threading.active_count(), iter(range(1))

    def failing(seen):
        if next(calls, None) is None:
            raise OSError("its own")
        return first(seen)

    options = {"games": 100, "workers": 4, "oversubscribe": True, "startup_ms": 0}
    silent = "frames:" + program(tmp_path / "bot.py", "time.sleep(999)")
    children = set(psutil.Process().children(recursive=True))
    with pytest.raises(OSError, match="its own"):
        bomber.run_series("u3t", [failing, silent], **options)
    assert threading.active_count() == threads
    assert set(psutil.Process().children(recursive=True)) <= children


@unix_only
def test_many_workers_need_no_process_each_and_ctrl_c_ends_their_games(tmp_path):
    workers = 4 * usable_cores() + 1
    flags = "--workers", workers, "--oversubscribe", "--startup-ms", 0, "--games", 2 * workers
    bot = "frames:sleep 99"
    with start_bomber("match", "u3t", bot, "random", *flags, cwd=tmp_path) as run:
        try:
            wait_until(lambda: [p.name() for p in running_in(tmp_path)].count("sleep") == workers)
            commands = [" ".join(each.cmdline()) for each in running_in(tmp_path)]
        finally:
            run.send_signal(signal.SIGINT)
        assert "Traceback" not in run.communicate(timeout=30)[1]
    assert not any("executors.worker" in command for command in commands)
    assert (run.returncode, running_in(tmp_path)) == (130, [])


def test_a_function_is_refused_on_a_cluster():
    with pytest.raises(ValueError, match="a function plays in this process"):
        bomber.run_series("u3t", [first, "random"], scheduler="tcp://127.0.0.1:1")
