"""Many games at once on threads, for bots that mostly wait."""

import signal
import sys
import threading
from contextlib import closing
from functools import partial

import pytest
from games.external.user_games import pile

import bomber
from bomber.contest.executors.job import Job
from bomber.contest.executors.threads import Threads
from bomber.contest.plan import Fixture, Plan, Series
from bomber.errors import BomberError
from bomber.games.external.engine.game import EngineGame
from bomber.match.seats.function import FUNCTION
from bomber.match.spec import BotSpec
from bomber.system.cores import usable_cores
from bomber.system.stdout import call_quietly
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


def test_a_functions_error_ends_the_series_and_the_other_games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    threads, calls = threading.active_count(), iter(range(1))

    def failing(seen):
        if next(calls, None) is None:
            raise OSError("its own")
        return first(seen)

    options = {"games": 100, "workers": 4, "oversubscribe": True, "startup_ms": 0}
    silent = "frames:" + program(tmp_path / "bot.py", "time.sleep(999)")
    with pytest.raises(OSError, match="its own"):
        bomber.run_series("u3t", [failing, silent], **options)
    assert threading.active_count() == threads
    assert not any("bot.py" in " ".join(each.cmdline()) for each in running_in(tmp_path))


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


def test_the_processes_of_a_python_game_end_with_the_series(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    together, met = threading.Barrier(2, timeout=60), threading.local()

    def waiting(seen):
        if not vars(met):
            met.has = together.wait()
        return first(seen)

    bomber.run_series(pile(tmp_path), [waiting, "random"], games=2, workers=2)
    commands = [" ".join(each.cmdline()) for each in running_in(tmp_path)]
    assert not any("python.child" in command for command in commands)


def test_each_thread_has_its_own_dialect(tmp_path):
    together, dialects = threading.Barrier(2, timeout=60), []

    def seat(seating):
        dialects.append(seating.spec.game.dialect)
        together.wait()
        raise BomberError("enough")

    plan = Plan(EngineGame(("true",)), (BotSpec("a", FUNCTION, ()),), Series(2), seats=1)
    known = plan.game.dialect
    with closing(Threads(plan, tmp_path, 2, {FUNCTION: seat})) as threads:
        for number in 1, 2:
            threads.submit(Job(Fixture(number, 1, 0, (0,)), None))
        with pytest.raises(BomberError, match="enough"):
            threads.take()
    assert len({*map(id, [known, *dialects])}) == 3


def test_calls_that_overlap_give_stdout_back():
    stdout, entered, left = sys.stdout, threading.Event(), threading.Event()
    other = threading.Thread(target=call_quietly, args=[lambda: entered.set() or left.wait(60)])
    call_quietly(lambda: other.start() or entered.wait(60))
    left.set()
    other.join()
    assert sys.stdout is stdout


AGENT = """
PROMPT, calls = "play well", 0
def pick(moves, place):
    return moves[place] if PROMPT else None
class Agent:
    def act(self, seen, place):
        global calls
        calls += 1
        return self.think(seen, place)
    def think(self, seen, place):
        return [pick(seen.legal, place) for _ in "a"][0]
bot = partial(Agent().act, place=0)
"""


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ("well", "fast", "PROMPT"),
        ("[place]", "[-place]", r"pick\(\)"),
        ("=0", "=-1", "an argument"),
    ],
)
def test_a_series_goes_on_only_with_the_same_function(tmp_path, old, new, part):
    def play(code, games, **options):
        exec(code, names := {"partial": partial})
        bots = names["bot"], "random"
        return bomber.run_series("u3t", bots, games=games, out=tmp_path, **options)["games"]

    play(AGENT, 2)
    assert play(f"# moved down\n{AGENT}calls = 7", 4) == 4
    with pytest.raises(ValueError, match=f"another version of partial: {part} has changed"):
        play(AGENT.replace(old, new), 6)
    assert play(AGENT.replace(old, new), 6, allow_changes=True) == 6


def test_a_function_is_refused_on_a_cluster():
    with pytest.raises(ValueError, match="a function plays in this process"):
        bomber.run_series("u3t", [first, "random"], scheduler="tcp://127.0.0.1:1")
