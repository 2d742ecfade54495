"""CodinGame's referees of both styles, through stand-ins with the habits of the real ones."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from bomber.entries.checking.check import check_bot
from bomber.errors import EngineError, HostError
from bomber.games.choice import parse_bot
from bomber.games.registry import find_game
from bomber.match.run import run_match
from bomber.match.spec import Limits, MatchSpec
from bomber.system.posix import description
from harness import bomber, json_lines, linux_only
from programs import running_in

PROGRAMS = Path(__file__).with_name("programs")


def game(style, *arguments):
    return (
        f"{style}:{shlex.join([sys.executable, '-IS', str(PROGRAMS / f'{style}.py'), *arguments])}"
    )


REFEREE, RUNNER = game("referee"), game("runner", "data")
ONE_WORKER = "--workers", 1
TWO_AT_ONCE = "--workers", 2, "--oversubscribe"


def says(number, on_second_turn=":"):
    script = f"""n=0; while read word deal; do [ $word = DEAL ] || continue; n=$((n + 1))
        echo "dealt $deal" >&2; if [ $n = 2 ]; then {on_second_turn}; fi
        printf '%s\\nnote\\n' '{number}'; done"""
    return f"codingame:sh -c {shlex.quote(script)}"


def match(folder, *arguments, games=2, workers=ONE_WORKER):
    options = "--games", games, "--json", "--out", "out", *workers
    done = bomber("match", *arguments, *options, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert running_in(folder) == []
    *results, summary = json_lines(done.stdout)
    assert bomber("verify", folder / "out/replays/000001.jsonl").returncode == 0
    return results, summary, done.stderr


def deals(folder):
    logs = sorted((folder / "out/logs").iterdir())
    return [path.read_text().rpartition("dealt ")[2].split()[0] for path in logs]


@pytest.mark.parametrize(
    ("text", "workers"),
    [(REFEREE, TWO_AT_ONCE), (RUNNER, TWO_AT_ONCE), (game("runner", "flag"), ONE_WORKER)],
    ids=range(3),
)
def test_the_better_bot_wins_and_paired_games_share_their_deal(tmp_path, text, workers):
    results, summary, said = match(tmp_path, text, says(5), says(4), games=4, workers=workers)
    assert (summary["wins"], said) == (4, "")
    assert [(result["turns"], result["players"][0]["moves"]) for result in results] == [(3, 3)] * 4
    first, second, third, fourth = deals(tmp_path)
    assert first == second != third == fourth


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (game("referee", "unseeded"), "the referee is given no seed"),
        (game("referee", "slow unseeded"), "the referee is given no seed"),
        (game("referee", "careless"), "the referee ignores its seed"),
        (game("runner", "ignored"), "the runner ignores its seed"),
    ],
    ids=range(4),
)
def test_a_referee_that_takes_no_seed_is_named_and_still_plays_fairly(tmp_path, text, words):
    workers = TWO_AT_ONCE if "careless" in text else ONE_WORKER
    _, summary, said = match(tmp_path, text, says(5), says(4), workers=workers)
    assert (summary["wins"], said.count(words)) == (2, 1)


@pytest.mark.parametrize("text", [REFEREE, RUNNER], ids=["referee", "runner"])
@pytest.mark.parametrize(
    ("fault", "status"), [("exit 3", "crashed"), ("sleep 99 & trap '' TERM; sleep 99", "timeout")]
)
def test_a_bot_that_fails_loses_and_nothing_outlives_it(tmp_path, text, fault, status):
    results, summary, _ = match(tmp_path, text, says(9, fault), says(1))
    assert summary["losses"] == 2
    assert [player["status"] for player in results[0]["players"]] == [status, "ok"]
    assert status != "crashed" or "exited with code 3" in results[0]["players"][0]["fault"]


def test_a_runners_scores_and_reasons_reach_the_results(tmp_path):
    results, summary, _ = match(tmp_path, RUNNER, says(9, "echo what; continue"), says(1))
    bad, _ = results[0]["players"]
    assert (bad["status"], bad["fault"], bad["score"]) == ("illegal", "seat 1 gave nonsense", -1)
    assert [row["mean_score"] for row in summary["standings"]] == [0, -1]


def play(text, *bots, seed_as, **settings):
    """One game, with no trials of the seed before it."""
    rules = replace(find_game(text), seed_as=seed_as, **settings)
    return run_match(MatchSpec(rules, tuple(map(parse_bot, bots)), faults_last=True))


def standing(result):
    return [(player.rank, player.status) for player in result.players]


@pytest.mark.parametrize(
    ("style", "habit"),
    [
        ("runner", "zero-sum"),
        ("runner", "dies"),
        ("runner", "scores"),
        ("referee", "beats"),
        ("referee", "###Error 1 Lost no lives left\n###End 0 1"),
    ],
)
def test_losing_is_no_fault(style, habit):
    seed_as = "data" if style == "runner" else "line"
    result = play(game(style, habit), says(5), says(4), seed_as=seed_as)
    assert standing(result) == [(1, "ok"), (2, "ok")]


@pytest.mark.parametrize("habit", ["hangs", "babbles"])
def test_a_bot_that_is_out_cannot_void_the_game_by_stopping_the_referee(habit):
    bots = says(1), says(9, "exit 3"), says(2)
    result = play(game("referee", habit), *bots, seed_as="line", engine_ms=2000)
    assert standing(result) == [(1, "ok"), (3, "crashed"), (1, "ok")]


@pytest.mark.parametrize(
    ("style", "seed_as", "code", "ranks"),
    [
        ("referee", "line", 3, [3, 1, 1]),
        ("runner", "data", 3, [2, 1]),
        ("runner", "data", 0, [2, 1]),
    ],
)
def test_a_bot_that_is_out_is_last_if_the_referee_then_crashes(
    tmp_path, style, seed_as, code, ranks
):
    bots = [says(9, f"exit {code}"), says(1), says(2)][: len(ranks)]
    [result], _, _ = match(tmp_path, game(style, "crashes"), *bots, "--seed-as", seed_as, games=1)
    assert [player["rank"] for player in result["players"]] == ranks
    assert (result["reason"], result["players"][0]["status"]) == ("forfeit", "crashed")
    assert f"the {style} failed" in (tmp_path / "out/logs/000001.log").read_text()


def test_a_runner_that_fails_by_itself_is_quoted_and_blames_no_bot():
    fails_at_end_of_input = says(1).replace("done", "done; exit 1")
    with pytest.raises(EngineError, match=r"stdout ended with:\n  \| ERROR no such square"):
        play(game("runner", "breaks"), fails_at_end_of_input, says(2), seed_as="data")


def test_a_referees_error_is_not_lost_in_a_bots_input():
    with pytest.raises(EngineError, match="no such square"):
        play(game("referee", "###Input 0\nno such square"), says(1), says(2), seed_as="line")


def test_a_bot_that_the_referee_puts_out_at_the_end_is_last(tmp_path):
    text = game("referee", "###Error 0 cheated\n###End 0 1")
    [result], _, _ = match(tmp_path, text, says(5), says(4), games=1)
    assert (result["winner"], result["players"][0]["fault"]) == (2, "cheated")


def test_a_runner_that_writes_no_log_is_read_from_its_stdout(tmp_path):
    results, _, _ = match(tmp_path, game("runner", "nolog"), says(5), says(4))
    assert [player["score"] for player in results[0]["players"]] == [3, 0]


@pytest.mark.parametrize("text", [REFEREE, RUNNER], ids=["referee", "runner"])
def test_two_broken_bots_are_scored_for_nobody(text):
    done = bomber(
        "match", text, "codingame:false", "codingame:sh -c 'exit 2'", "--games", 2, "--workers", 1
    )
    assert (done.returncode, done.stderr.count("no bot made a move")) == (1, 2)


def test_three_bots_play_on_without_one_that_failed(tmp_path):
    results, _, _ = match(tmp_path, REFEREE, says(9, "exit 3"), says(1), says(1), games=1)
    assert [player["rank"] for player in results[0]["players"]] == [3, 1, 1]


@pytest.mark.parametrize("line", ["9\\r9", "9\\n9\\n9"], ids=["carriage return", "extra line"])
def test_a_bot_cannot_move_for_its_rival(tmp_path, line):
    results, _, _ = match(tmp_path, REFEREE, says(1, f"printf '{line}\\n'"), says(1), games=1)
    assert [player["status"] for player in results[0]["players"]] == ["protocol", "ok"]


@pytest.mark.parametrize("line", ["###End 0", "###End 0 0", "###Output 5 1", "###Ende 0 1"])
def test_a_wrong_line_is_quoted_and_blamed_on_the_referee(line):
    done = bomber("match", game("referee", line), says(1), says(2), "--games", 1, "--workers", 1)
    assert (done.returncode, "scored for nobody: the referee failed" in done.stderr) == (1, True)
    assert repr(line) in done.stderr


@pytest.mark.parametrize(
    ("habit", "words"), [("hangs", "still running after 500 ms"), ("silent", "it gave 0 scores")]
)
def test_a_runner_that_does_not_work_is_refused_before_any_game(tmp_path, habit, words):
    limit = 500 if habit == "hangs" else 0
    done = bomber(
        "match", game("runner", habit), says(1), says(2), "--game-ms", limit, cwd=tmp_path
    )
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert running_in(tmp_path) == []


@linux_only
@pytest.mark.parametrize("flags", [(), ("--sandbox",)])
def test_a_runners_bots_have_cores_of_their_own(tmp_path, flags):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("it needs two cores")
    bot = says(1, "echo cores $(taskset -p $$ | cut -d: -f2) >&2")
    match(tmp_path, RUNNER, bot, bot, *flags, games=1)
    masks = re.findall(r"\] cores (\w+)", (tmp_path / "out/logs/000001.log").read_text())
    first, second = (int(mask, 16) for mask in masks)
    assert first & second == 0


@linux_only
def test_a_bot_that_cannot_be_confined_is_the_hosts_failure_under_a_runner(monkeypatch):
    describe = description.describe
    nowhere = "/no such folder/scratch"
    monkeypatch.setattr(description, "describe", lambda *given: (*describe(*given)[:-1], nowhere))
    bots = parse_bot(says(1)), parse_bot(says(2))
    runner = replace(find_game(RUNNER), seed_as="data")
    with pytest.raises(HostError, match="cannot make a scratch folder"):
        run_match(MatchSpec(runner, bots, limits=Limits(sandbox=True)))


def test_a_runner_refuses_a_clock_that_it_would_not_keep():
    done = bomber("match", RUNNER, says(1), says(2), "--move-ms", 5)
    assert (done.returncode, "times its bots itself" in done.stderr) == (2, True)


@pytest.mark.parametrize("text", [REFEREE, RUNNER], ids=["referee", "runner"])
def test_a_tournament_runs_each_entry_in_its_own_folder(tmp_path, text):
    for name, number in ("ann a", 3), ("bob", 2), ("cy", 1):
        (tmp_path / "entries" / name).mkdir(parents=True)
        (tmp_path / "entries" / name / "my bot.sh").write_text(shlex.split(says(number))[-1])
    folders = """{ path = "entries", bot = "codingame:sh 'my bot.sh'" }"""
    (tmp_path / "t.toml").write_text(f"game = {json.dumps(text)}\nfolders = {folders}")
    sandbox = ["--sandbox"] * (sys.platform == "linux")
    done = bomber("tournament", tmp_path / "t.toml", "--json", *sandbox, *ONE_WORKER)
    rows = json_lines(done.stdout)[-1]["standings"]
    assert [(row["name"], row["points"]) for row in rows] == [("ann a", 4), ("bob", 2), ("cy", 0)]


def test_check_takes_an_old_style_referee():
    assert bomber("check", REFEREE, says(1), "--startup-ms", 30_000).returncode == 0
    assert "after answer 1" in bomber("check", REFEREE, says(1, "exit 3")).stdout


def check_under(script):
    ask = r"""ask() { printf '###Input %s\nDEAL 1\n###Output %s 2\n' $1 $1; read a; read b; }"""
    rules = find_game(f"referee:sh -c {shlex.quote(f'{ask}; read start; {script}')}")
    return check_bot(replace(rules, seed_as="none"), parse_bot(says(1)), 2, None, 30_000, Limits())


@pytest.mark.parametrize(("places", "verb"), [("1 0", "lost"), ("01", "drew")])
def test_check_finds_a_bot_whose_first_answer_always_ends_the_game(places, verb):
    [problem] = check_under(f"ask 0; echo '###End {places}'").problems
    assert (problem.code, f"{verb} on its first answer, '1" in problem.what) == (
        "lost_at_once",
        True,
    )


@pytest.mark.parametrize(
    "script",
    [
        # A game of one round, and one in which the first move loses only on the first deal.
        "ask 0; ask 1; echo '###End 1 0'",
        "ask 0; [ $BOMBER_SEED = 0 ] || ask 1; echo '###End 1 0'",
    ],
)
def test_check_passes_a_bot_whose_short_game_may_be_legal(script):
    report = check_under(script)
    assert (report.passed, [note.code for note in report.notes]) == (True, ["ended_at_once"])


def test_an_error_on_stderr_puts_the_bot_last_even_if_the_referee_lets_it_win(tmp_path):
    [result], _, _ = match(tmp_path, game("referee", "complains"), says(4), says(5), games=1)
    assert [player["fault"] for player in result["players"]] == [None, "too low"]
    assert result["winner"] == 1


@linux_only
@pytest.mark.parametrize(("style", "form"), [("referee", "line"), ("runner", "data")])
@pytest.mark.parametrize("can_be_confined", [True, False])
def test_seed_trials_are_confined_unless_the_referee_then_fails(
    tmp_path, style, form, can_be_confined
):
    first = "" if can_be_confined else f"assert os.access({str(tmp_path)!r}, os.W_OK)\n"
    first += f"open({str(tmp_path / 'record')!r}, 'a').write('.')\n"
    (tmp_path / "r.py").write_text(f"import os\n{first}{(PROGRAMS / f'{style}.py').read_text()}")
    command = shlex.join([sys.executable, "-IS", str(tmp_path / "r.py"), "data"])
    found = find_game(f"{style}:{command}", {})
    assert found.find_seed_form(2) == form
    found = replace(found, seed_as=form)
    assert (found.heeds_seed(2), found.takes_wide_seeds(2)) == (True, can_be_confined)
    assert (tmp_path / "record").exists() != can_be_confined
