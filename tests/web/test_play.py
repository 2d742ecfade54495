"""`bomber play`: its commands, its opponents and its terminal."""

import json
import os
import pty
import random
import re
import select
import signal
import termios
import time
from contextlib import ExitStack

import pytest

from bomber._core import U3t
from bomber.games.u3t.skill import Opponent
from bomber.games.u3t.u3tp import MOVE_NUMBERS
from harness import ENV, ROOT, bomber, start_bomber, wait_until

SEALED_BIDS = ROOT / "tests/games/sealed_bids.py"

# Both seats name a number at once. It cannot be pickled, and it draws before it looks at a move.
NUMBERS = """
import os
from bomber import GameState
class Numbers(GameState):
    simultaneous = True
    def __init__(self, seats, random): self.draw, self.log = lambda: random.random(), []
    def acting(self): return [] if self.log[2:] else [0, 1]
    def view(self, seat): return str(self.log)
    def play(self, actions):
        self.log.append((self.draw(), actions))
        if actions[0] == "crash": os._exit(1)
        if int(actions[0]) > int(actions[1]): self.disqualify(0, "too high")
    def scores(self): return [0, 0]
"""
FIVES = (
    "frames:sh -c 'tee heard | while read line; do"
    ' [ "$line" = "STOP turn" ] && printf "START action\\n5\\nSTOP action\\n"; done\''
)


def moves_after(served, turns):
    wait_until(lambda: served.get("games/1")["about"]["turns"] == turns)
    return served.get("games/1")["about"]["moves"]


def press(served, action):
    turn = served.get("games/1")["controls"]["turn"]
    return served.command(type="press", action=action, turn=turn)


def refusal_of(served, action):
    """Makes a move once the person is asked. Gives why it was taken back, or None if it stands."""

    def view_if_asked():
        news = served.get("games/1")
        view = news["controls"]["own_view"]
        return (view["is_asked"] or news["about"]["ending"]) and view

    wait_until(view_if_asked)
    assert press(served, action)[0] == 200
    taken_back = wait_until(view_if_asked)["taken_back"]
    return taken_back and taken_back["why"]


@pytest.mark.parametrize(
    ("more", "slips"),
    [
        (
            "",
            {
                "x": "the game raised ValueError on its action 'x'",
                "crash": "the game fails on it",
                "9": "too high",
            },
        ),
        ("    def legal_moves(self, seat): return range(10)", {"9": "too high"}),
    ],
    ids=["typed", "listed"],
)
def test_a_move_that_would_put_the_person_out_leaves_no_trace(serve, tmp_path, more, slips):
    (tmp_path / "game.py").write_text(NUMBERS + more)
    served = serve("play", "game.py", FIVES, "--seed", 1, "--move-ms", 30_000, cwd=tmp_path)
    assert refusal_of(served, "1") is None
    assert {move: refusal_of(served, move) for move in slips} == slips
    assert [refusal_of(served, move) for move in "23"] == [None, None]

    chance = random.Random(1)
    log = [(chance.random(), {0: move, 1: "5"}) for move in "123"]
    views = [str(log[:turn]).replace("'", "" if more else "'") for turn in range(4)]
    (tmp_path / "saved").write_bytes(served.open("/api/replay").read())
    assert served.get("games/1")["frame"]["views"] == [f"{views[3]}\n"] * 2
    assert re.findall(r"^\[.*", (tmp_path / "heard").read_text(), re.MULTILINE) == views[:3]
    players = served.get("games/1")["about"]["ending"]["players"]
    assert [(player["status"], player["moves"]) for player in players] == [("ok", 3)] * 2
    assert bomber("verify", tmp_path / "saved").returncode == 0


def test_a_move_stands_in_a_game_that_its_seed_does_not_repeat(serve, tmp_path):
    (tmp_path / "game.py").write_text(NUMBERS.replace("random.random()", "os.urandom(8)"))
    served = serve("play", "game.py", FIVES, "--move-ms", 30_000, cwd=tmp_path)
    assert [refusal_of(served, move) for move in "19"] == [None, None]
    assert served.get("games/1")["about"]["ending"]["players"][0]["fault"] == (
        "too high (not taken back, since the game does not repeat from its seed)"
    )


def test_a_move_for_another_turn_or_game_is_refused(serve):
    served = serve("play", SEALED_BIDS)
    wait_until(lambda: served.get("games/1")["controls"]["turn"] == "1.1")
    first = {"type": "press", "action": "low", "turn": "1.1"}
    refusal = 422, "that move was for another turn, so it is not played"
    assert served.command(**first)[0] == 200
    wait_until(lambda: served.get("games/1")["controls"]["turn"] == "1.2")
    assert served.command(**first) == served.command(type="press", action="low") == refusal
    served.command(type="new")
    wait_until(lambda: served.get("games/1")["controls"]["turn"] == "2.1")
    assert served.command(**first) == refusal
    assert served.open("/api/replay").read().count(b'"low"')  # the game before is still to be had


def test_a_persons_bad_command_is_refused_and_loses_nothing(serve):
    served = serve("play", "u3t", "random")
    assert served.command(type="undo") == (422, "there is no move to take back")
    assert press(served, "55")[0] == 200
    moves = moves_after(served, 2)
    for bad in "55", "x", 5, None:
        assert press(served, bad)[0] == 422
    assert served.command(type="new", seat=3)[0] == 422
    about = served.get("games/1")["about"]
    assert (about["moves"], about["ending"]) == (moves, None)


def test_undo_works_against_ones_own_program_and_the_replay_forgets_it(serve, tmp_path):
    path = tmp_path / "game.jsonl.gz"
    hasty = "u3tp:bomber u3tp -o Skill=0"
    served = serve("play", "u3t", hasty, "--move-ms", 10_000, "--replay", path)
    press(served, "55")
    moves_after(served, 2)
    served.command(type="undo")
    assert press(served, "11")[0] == 200
    assert moves_after(served, 2)[0] == "11"
    served.stop()
    assert json.loads(bomber("verify", path, "--json").stdout)["turns"] == 2


def test_a_person_in_fog_sees_only_their_own_view(serve, tmp_path):
    (tmp_path / "fog.toml").write_text("view_radius = 2")
    scene = serve("play", "bomberman", "--rules", tmp_path / "fog.toml").get("games/1")["frame"]
    places = [x for _, x, *_ in scene["scene"]["players"]]
    assert places == [1, -1, -1, -1]


def test_a_person_who_is_dead_can_still_pause(serve):
    served = serve("play", "bomberman", "idle", "idle", "--turn-ms", 20)
    served.command(type="press", action="bomb")
    wait_until(lambda: served.get("games/1")["about"]["marks"])
    served.command(type="pause")
    paused_at = served.get("games/1")["about"]["turns"]
    time.sleep(0.3)
    assert served.get("games/1")["about"]["turns"] <= paused_at + 1


def test_a_program_named_search_is_not_taken_for_the_built_in(serve, tmp_path):
    (tmp_path / "search").write_text("#!/bin/sh\nexec bomber u3tp")
    (tmp_path / "search").chmod(0o755)
    env = ENV | {"PATH": f"{tmp_path}{os.pathsep}{ENV['PATH']}"}
    news = serve("play", "u3t", "u3tp:search", env=env).get("games/1")
    assert (news["about"]["players"], news["controls"]["level"]) == (["you", "search"], None)


def test_a_higher_level_beats_a_lower():
    score = 0
    for seed in range(10):
        position, sides = U3t(), [Opponent(4, seed), Opponent(2, seed)]
        while position.result is None:
            side = sides[(position.to_move + seed) % 2]
            position.play(MOVE_NUMBERS[side.choose(position, 0, 0)])
        score += position.result * (-1) ** seed
    assert score >= 5


@pytest.mark.parametrize(
    ("game", "script", "leave", "code"),
    [
        (
            ["u3t", "random"],
            [("h", "hint: "), ("55", "last move 5"), ("55", "must be in"), ("n", "again")],
            "q",
            0,
        ),
        (["bomberman", "idle", "--turn-ms", 10], [(" ", "(idle) wins")], signal.SIGINT, 130),
        ([SEALED_BIDS], [("\x1b[B", "> low"), ("\n", "ROUND 2")], "q", 0),
        (["bomberman", "idle"], [("\x1b[C", "turn 1")], signal.SIGTERM, 143),
    ],
)
def test_the_terminal_is_played_in_and_left_as_it_was_found(game, script, leave, code):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (30, 100))
    found = termios.tcgetattr(theirs)

    def read_until(text):
        seen = b""
        while text.encode() not in seen:
            assert select.select([ours], [], [], 20)[0], f"{text!r} is not in {seen[-300:]}"
            seen += os.read(ours, 65536)

    process = start_bomber("play", *game, "--terminal", stdin=theirs, stdout=theirs)
    with process, ExitStack() as cleanup:
        cleanup.callback(process.kill)
        # A game of views is drawn once before it has moves for the arrows to choose from.
        read_until("> high" if game == [SEALED_BIDS] else "q: quit")
        assert termios.tcgetattr(theirs) != found
        for keys, answer in script:
            os.write(ours, keys.encode())
            read_until(answer)
        if leave == "q":
            os.write(ours, b"q")
        else:
            process.send_signal(leave)
        read_until("\x1b[?25h\x1b[?1049l")
        assert (process.wait(), process.stderr.read()) == (code, "")
    assert termios.tcgetattr(theirs) == found
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["u3t", "--terminal"], "needs a terminal"),
        (["u3t", "simple"], "no bot 'simple'"),
        (["u3t", "u3tp:./absent"], "no such file"),
        (["bomberman", "idle", "--seat", 3], "2 seats"),
        (["u3t", "--replay", "absent/game.jsonl"], "--replay"),
    ],
)
def test_what_cannot_be_played_is_refused_at_once(arguments, cause):
    run = bomber("play", *arguments)
    assert run.returncode == 2
    assert cause in run.stderr


def test_a_finished_game_is_saved_though_a_new_one_was_opened(serve, tmp_path):
    path = tmp_path / "game.jsonl"
    served = serve("play", "bomberman", "idle", "--turn-ms", 10, "--replay", path)
    served.command(type="press", action="bomb")
    wait_until(lambda: served.get("games/1")["about"]["ending"])
    served.command(type="new")
    assert "saved" in served.stop()[1]
    assert json.loads(bomber("verify", path, "--json").stdout)["complete"]
