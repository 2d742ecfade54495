"""A user's game in one Python file."""

import json
import os
import shlex
import shutil
import signal
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from bomber import BomberError, read_replay, run_match
from harness import ENV, bomber, json_lines, linux_only, start_bomber, wait_until

SEALED_BIDS = Path(__file__).parents[1] / "sealed_bids.py"
STARTER_BOT = f"frames:{shlex.quote(sys.executable)} bot.py"

# Seats take turns to say anything, and the longest words win. A test's own lines follow it.
WORDS = """\
import sys
from bomber import GameState

class Words(GameState):
    seats = range(2, 4)
    def __init__(self, seats, random):
        self.said = [[] for _ in range(seats)]
        self.turn = 0
    def acting(self):
        return [self.turn % len(self.said)] if self.turn < 6 else []
    def view(self, seat):
        return f"SAID {self.said[seat]}"
    def play(self, actions):
        for seat, action in actions.items():
            self.said[seat].append(action)
        self.turn += 1
    def scores(self):
        return [sum(len(word or "") for word in words) for words in self.said]
"""
FIRST_OWN_LINE = WORDS.count("\n") + 1


def words(folder, *lines):
    path = folder / "game.py"
    path.write_text(WORDS + "".join(f"    {line}\n" for line in lines))
    return str(path)


def says(text, then="pass"):
    """A bot that gives `text` as each action, and runs `then` after it."""
    code = f"""
        import sys
        for line in sys.stdin:
            if line == "STOP turn\\n":
                print("START action", {text!r}, "STOP action", sep="\\n", flush=True)
                {then}
        """
    return f"frames:{shlex.join([sys.executable, '-S', '-c', dedent(code)])}"


def play(game, *bots, **options):
    return run_match(str(game), bots, **{"move_ms": 30_000, **options})


def ranks(result):
    return [player.rank for player in result.players]


def last_views(replay):
    return [line for line in json_lines(replay.read_text()) if line["type"] == "turn"][-1]["state"][
        "views"
    ]


def test_the_starter_passes_its_check_and_beats_random(starter):
    checked = bomber(
        "check", "game.py", STARTER_BOT, "--startup-ms", 60_000, "--move-ms", 30_000, cwd=starter
    )
    assert (checked.returncode, checked.stdout[:14]) == (0, "The bot passes")
    options = "--games", 10, "--move-ms", 30_000, "--workers", 1, "--json"
    *results, summary = json_lines(
        bomber("match", "game.py", STARTER_BOT, "random", *options, cwd=starter).stdout
    )
    assert {result["reason"] for result in results} == {"scores"}
    assert summary["wins"] >= 8


@pytest.mark.parametrize(
    ("moves", "scores"),
    [
        ("1212121", [1, 0]),
        ("71727374", [1, 0]),
        ("1122335", None),
        ("12233434474", [1, 0]),
        ("76655454414", [1, 0]),
    ],
)
def test_the_starter_knows_four_in_a_row(starter, moves, scores):
    namespace = {}
    exec((starter / "game.py").read_text(), namespace)
    game = namespace["ConnectFour"](0, None)  # with no opening discs
    for move in moves:
        if acting := game.acting():
            game.play({acting[0]: int(move)})
    assert (None if game.acting() else game.scores()) == scores


def test_a_tournament_gives_the_same_results_in_workers_and_resumes(starter, tmp_path):
    def summary(*options):
        flags = "--json", "--seed", 1, *options
        done = bomber("tournament", starter / "tournament.toml", *flags, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return [(game["winner"], game["turns"]) for game in json_lines(done.stdout)[:-1]]

    alone = summary("--workers", 1)
    assert len(alone) == 4
    assert summary("--workers", 2, "--oversubscribe", "--out", "out") == alone
    assert summary("--out", "out") == alone
    with (starter / "game.py").open("a") as file:
        file.write("COLUMNS = 8\n")
    done = bomber("tournament", starter / "tournament.toml", "--out", "out", cwd=tmp_path)
    assert (done.returncode, "game.digest was" in done.stderr) == (2, True)


def test_a_seat_is_sent_its_own_view_and_no_other(tmp_path):
    spy = f"frames:sh -c 'head -n 11 > {tmp_path / 'seen'}'"
    play(SEALED_BIDS, "random", spy, "random", replay=tmp_path / "game.jsonl")
    own = json_lines((tmp_path / "game.jsonl").read_text())[0]["start"]["views"][1]
    assert own.startswith("ROUND 1\nWORTH ")
    assert own.endswith("\nLEGAL high low middle\n")
    sent = "START player\n2\nSTOP player\nSTART settings\nPLAYERS 3\nSTOP settings\nSTART turn\n"
    assert (tmp_path / "seen").read_text() == f"{sent}{own}STOP turn\n"


def test_simultaneous_seats_are_all_asked_before_any_answers(tmp_path):
    def waits_for(own, other):
        script = f"""while read line; do [ "$line" = 'STOP turn' ] || continue; touch {own}
            until [ -e {other} ]; do sleep 0.01; done
            printf 'START action\\nlow\\nSTOP action\\n'; done"""
        return f"frames:sh -c {shlex.quote(script)}"

    one, two = tmp_path / "1", tmp_path / "2"
    result = play(SEALED_BIDS, waits_for(one, two), waits_for(two, one))
    assert ([player.moves for player in result.players], result.winner) == ([4, 4], None)


@pytest.mark.parametrize(
    ("texts", "expected", "winner"),
    [
        (("a", "bb", "ccc"), [3, 2, 1], 3),
        (("a", "b", "c"), [1, 1, 1], None),
        (("a", "bb", "cc"), [3, 1, 1], 2),
    ],
)
def test_ranks_follow_the_scores(tmp_path, texts, expected, winner):
    result = play(words(tmp_path), *map(says, texts))
    assert (ranks(result), result.winner, result.reason) == (expected, winner, "scores")


@pytest.mark.parametrize(
    ("line", "bot", "status", "fault"),
    [
        ("", says(""), "illegal", "no passing"),
        ("", says("x" * 4097), "illegal", "limit of 4,096"),
        ("", says("long words\nWINNER 1"), "illegal", "START, STOP or WINNER"),
        ("", says("long words", then="sys.exit(3)"), "crashed", "code 3"),
        ("def legal_moves(self, seat): return 'a', 'b'", says("A"), "illegal", "legal moves: a b"),
    ],
    ids=range(5),
)
@pytest.mark.parametrize("seats", [2, 3])
def test_a_bot_without_a_good_action_is_last_and_the_game_stands(
    tmp_path, line, bot, status, fault, seats
):
    replay = tmp_path / "game.jsonl"
    result = play(words(tmp_path, line), bot, *[says("a")] * (seats - 1), replay=replay)
    assert ranks(result) == [seats] + [1] * (seats - 1)
    assert (result.players[0].status, fault in result.players[0].fault) == (status, True)
    assert result.reason == ("forfeit" if seats == 2 else "scores")
    assert read_replay(replay).result == result


def test_a_game_can_disqualify_a_seat(tmp_path):
    game = words(tmp_path, "def play(self, actions): self.disqualify(0, 'too rude')")
    result = play(game, says("long words"), says("a"))
    assert (result.winner, result.turns, result.players[0].fault) == (2, 1, "too rude")


def test_seats_that_go_out_later_rank_higher(tmp_path):
    lines = (
        "def play(self, actions):",
        "    for seat in [[0], [1, 2]][self.turn]: self.disqualify(seat, '')",
        "    self.turn += 1",
    )
    result = play(words(tmp_path, *lines), *[says("a")] * 3, replay=tmp_path / "r")
    assert (ranks(result), result.winner) == ([2, 1, 3], 2)  # seat 3 never moved, so it forfeits
    assert read_replay(tmp_path / "r").result == result


def test_a_value_that_hides_a_method_is_named(tmp_path):
    with pytest.raises(BomberError, match=r"self\.scores is \[0, 0\], but it must be a method"):
        play(words(tmp_path, "scores = [0, 0]"), says("a"), says("a"))


def test_the_file_is_run_once_for_many_calls(tmp_path, capsys):
    game = words(
        tmp_path,
        "print('loading')",
        "def legal_moves(self, seat): return [1, 2]",
        "scores = lambda _: [0, 0]",
    )
    for seed in range(3):
        play(game, "random", "random", seed=seed)
    assert capsys.readouterr().err == "loading\n"


def test_check_with_a_built_in_bot_finds_a_broken_game(tmp_path):
    done = bomber("check", words(tmp_path, "def legal_moves(self, seat): return [1]"), "random")
    assert (done.returncode, "TypeError" in done.stderr) == (1, True)


def test_a_directory_whose_every_game_failed_takes_the_mended_game(tmp_path):
    for move, exit_code in ("1", 1), ("'a'", 0):
        game = words(tmp_path, f"def legal_moves(self, seat): return [{move}]")
        options = "--games", 2, "--workers", 1, "--out", tmp_path / "out"
        done = bomber("match", game, "random", "random", *options)
        assert done.returncode == exit_code, done.stderr


def test_a_game_that_allows_passing_gets_none(tmp_path):
    result = play(words(tmp_path, "may_pass = True"), says(""), says("a"), replay=tmp_path / "r")
    assert [player.status for player in result.players] == ["ok", "ok"]
    assert last_views(tmp_path / "r") == ["SAID [None, None, None]\n", "SAID ['a', 'a', 'a']\n"]


def test_a_game_that_never_ends_is_drawn_at_its_limit(tmp_path):
    lines = (
        "max_turns = 25",
        "def acting(self): return [0]",
        "def legal_moves(self, seat): return [1]",
    )
    result = play(words(tmp_path, *lines), "random", "random", replay=tmp_path / "r")
    assert (result.winner, result.turns, result.reason) == (None, 25, "max_turns")
    assert read_replay(tmp_path / "r").result == result


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("def __init__(self, seats, random): 1 / 0", "at its start: ZeroDivisionError"),
        (
            "def play(self, actions): self.said[0].append(actions[0]); int('x')",
            "on turn 1, whose actions were {0: 'a'}: ValueError",
        ),
        ("def play(self, actions): sys.exit(0)", "SystemExit"),
        ("def play(self, actions): self.play(actions)", "RecursionError"),
        ("def play(self, actions): self.disqualify(2, '')", "seats are 0 to 1"),
        ("def play(self, actions): raise type('Odd', (Exception,), {'__str__': None})", "Odd"),
        ("def play(self): pass", "TypeError"),
        ("def view(self, seat): pass", "must return a str, not None"),
        ("def view(self, seat): return 'a\\n WINNER 1'", "reserved"),
        ("def view(self, seat): return 'a' * 2**21", "limit of 1,048,576"),
        ("def view(self, seat): return chr(0xD800)", "UnicodeEncodeError"),
        ("def acting(self): return 0", "must return a list, not 0"),
        ("def acting(self): return [2]", "seats are 0 to 1"),
        ("def acting(self): return [0, 1]", "simultaneous = True"),
        ("def scores(self): return [1]", "must return 2 numbers"),
        ("def scores(self): return [1, float('nan')]", "must return 2 numbers"),
        ("def scores(self): return {0: 5, 1: 3}", "must return a list"),
        ("def legal_moves(self, seat): return [(1, 2)]", "not one word"),
        ("def legal_moves(self, seat): return [1, '1']", "two different moves"),
        ("def legal_moves(self, seat): return []", "gave it none"),
        ("def legal_moves(self, seat): return ['STOPPER']", "starts with START or STOP"),
        ("def acting(self): return []", "over before it begins"),
        ("def scores(self): return self.disqualify(0, '') or [1, 0]", "only in play()"),
        ("def scores(self): return [2**60 + 1, 2**60]", "beyond 2**53"),
        ("def view(self, seat): return input()", "EOFError"),
    ],
)
def test_a_fault_of_the_game_is_shown_with_the_users_line(tmp_path, line, message):
    game = words(tmp_path, line)
    with pytest.raises(BomberError) as failure:
        play(game, says("a"), says("a"))
    first, second = str(failure.value).split("\n")
    assert first.startswith(f"{game}:{FIRST_OWN_LINE}: the game failed ")
    assert message in first
    assert second == f"  | {line}"


def test_a_failed_game_is_scored_for_nobody_and_the_rest_go_on(tmp_path):
    lines = (
        "def legal_moves(self, seat): return 'a', 'b'",
        "def scores(self): return [1 / (self.said[0][0] == 'a'), 0]",
    )
    options = "--games", 12, "--workers", 2, "--oversubscribe", "--json"
    done = bomber("match", words(tmp_path, *lines), "random", "random", *options)
    *results, summary = json_lines(done.stdout)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert 0 < summary["failed"] == done.stderr.count(f"game.py:{FIRST_OWN_LINE + 1}: ")
    assert len(results) == summary["wins"] + summary["losses"] == 12 - summary["failed"]


def test_its_prints_stay_out_of_the_results(tmp_path):
    game = words(
        tmp_path,
        "print('loading')",
        "def legal_moves(self, seat): return print('thinking') or ['a']",
    )
    done = bomber("match", game, "random", "random", "--games", 2, "--workers", 1, "--json")
    assert len(json_lines(done.stdout)) == 3
    assert set(done.stderr.split()) == {"loading", "thinking"}


def test_a_signal_inside_the_game_is_not_its_failure(tmp_path):
    line = "def legal_moves(self, seat): open('stuck', 'w'); __import__('time').sleep(99)"
    command = "match", words(tmp_path, line), "random", "random", "--workers", 1
    with start_bomber(*command, cwd=tmp_path) as host:
        wait_until((tmp_path / "stuck").exists)
        host.terminate()
        assert (host.wait(), host.stderr.read()) == (128 + signal.SIGTERM, "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "game.py: No such file"),
        ("", "one subclass of bomber.GameState, and has none"),
        ("x = 1\ndef broken(:\n", "game.py:2: cannot load the game: SyntaxError"),
        ("\nimport my_helpers", "game.py:2: cannot load the game: ModuleNotFoundError"),
        (WORDS + "class A(Words): pass\nclass B(Words): pass", "and has A, B"),
        (WORDS.replace("def scores", "def score"), "Words must define scores()"),
        (WORDS.replace("range(2, 4)", "2, 3"), "Words.seats must be a number or a range"),
        (WORDS + "    max_turns = 'many'", "Words.max_turns: Expected `int`"),
        (WORDS, "Words has no bot 'random'"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_played_is_refused_with_its_cause(tmp_path, text, message):
    if text is not None:
        (tmp_path / "game.py").write_text(text)
    done = bomber("match", "game.py", "random", "random", cwd=tmp_path)
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (2, "", False)
    assert message in done.stderr


def test_a_file_saved_on_windows_is_the_same_game(starter):
    def stored():
        play(starter / "game.py", "random", "random", replay=starter / "r")
        return json_lines((starter / "r").read_text())[0], last_views(starter / "r")

    clean = stored()
    (starter / "game.py").write_text((starter / "game.py").read_text(), "utf-8-sig", newline="\r\n")
    assert stored() == clean


def test_reading_what_was_stored_never_runs_the_game(tmp_path):
    game = words(tmp_path, "open('ran', 'w')", "def legal_moves(self, seat): return 'a', 'bb'")
    options = "--games", 2, "--workers", 1, "--out", "out"
    assert bomber("match", game, "random", "random", *options, cwd=tmp_path).returncode == 0
    (tmp_path / "ran").unlink()
    replay = "out/replays/000001.jsonl"
    for command in (
        ("verify", replay),
        ("view", replay, "--export", "a.html"),
        ("view", "out", "--export", "b.html"),
    ):
        assert bomber(*command, cwd=tmp_path).returncode == 0
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "change",
    [{"views": ["a"]}, {"acting": [3]}, {"out": [[1], [1]]}, {"scores": [1]}, {"views": 7}],
)
@pytest.mark.parametrize(("line", "key"), [(0, "start"), (2, "state")])
def test_a_damaged_state_is_refused_with_its_line(starter, change, line, key):
    play(starter / "game.py", "random", "random", replay=starter / "r")
    lines = json_lines((starter / "r").read_text())
    lines[line][key] |= change
    (starter / "r").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(ValueError, match=f"r:{line + 1}: .*its state"):
        read_replay(starter / "r")


def test_an_installed_package_adds_a_game(tmp_path):
    shutil.copy(SEALED_BIDS, tmp_path)
    info = tmp_path / "auctions-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: auctions\nVersion: 1.0\n")
    entries = (
        "Bids = sealed_bids:SealedBids",
        "u3t = sealed_bids:SealedBids",
        "broken = absent:Game",
    )
    (info / "entry_points.txt").write_text("\n".join(["[bomber.games]", *entries]))
    env = ENV | {"PYTHONPATH": os.fspath(tmp_path)}

    def match(game, *options):
        return bomber("match", game, *["random"] * 3, *options, env=env)

    done = match(
        "bids", "--games", 6, "--workers", 2, "--oversubscribe", "--out", tmp_path / "out", "--json"
    )
    assert json_lines(done.stdout)[-1]["games"] == 6
    assert bomber("verify", tmp_path / "out/replays/000001.jsonl").returncode == 0  # uninstalled
    assert "u3t takes 2 bots" in match("u3t").stderr
    assert "cannot load the game broken: ModuleNotFoundError" in match("broken").stderr
    assert "Bids" in match("chess").stderr


@linux_only
def test_a_confined_bot_cannot_read_the_game_beside_it(starter):
    with (starter / "bot.py").open("r+") as file:
        text = file.read()
        file.seek(0)
        file.write(f"import os\nassert os.listdir(os.path.dirname(__file__)) == ['bot.py']\n{text}")
    bot = f"frames:{shlex.quote(sys.executable)} mine/bot.py"
    options = "--games", 2, "--workers", 1, "--sandbox", "--move-ms", 30_000, "--json"
    done = bomber("match", "mine/game.py", bot, "random", *options, cwd=starter.parent)
    assert [row["faults"] for row in json_lines(done.stdout)[-1]["standings"]] == [{}, {}]


def test_check_names_an_illegal_move(starter):
    done = bomber("check", "game.py", says("left"), "--startup-ms", 60_000, "--json", cwd=starter)
    [problem] = json.loads(done.stdout)["problems"]
    assert (done.returncode, problem["code"]) == (1, "illegal_move")
    assert "'left' is not one of the legal moves: 1 2 3 4 5 6 7" in problem["what"]
