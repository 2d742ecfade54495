"""`--view`: what spectators may see, and that they cannot hold a game up."""

import json
import os
import pty
import signal
import socket
import struct
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from bomber import read_replay
from harness import bomber, start_bomber, wait_until


def news_at(served, turn):
    return wait_until(lambda: (n := served.get("games/1")) and n["about"]["turns"] == turn and n)


def play(client, turns):
    with client.makefile("rb") as updates:
        for _ in range(turns):
            assert updates.readline() and updates.readline() == b"\n"  # noqa: PT018
            client.sendall(b"\n")
        return json.loads(updates.readline())


def test_spectators_see_no_hidden_power_up_pending_move_or_seed(table):
    served, client = table("--max-turns", 2)
    client.sendall(b"bomb\n")
    news = news_at(served, 1)
    scene = news["frame"]["scene"]
    assert scene["rows"][1] == "#1..R..2#"
    assert (scene["bombs"], scene["players"][0][-1]) == ([], 0)
    assert [action for _, _, action, _ in news["frame"]["acts"]] == [None, None]
    client.sendall(b"\n")
    wait_until(lambda: served.get("games/1")["about"]["ending"])
    frames = served.get("games/1/chunks/0")
    assert frames[1]["acts"][0][2] == "bomb"
    assert frames[0]["scene"]["rows"][1] == "#1..R..2#"
    assert "987654321" not in json.dumps([served.get("games/1"), served.get("overview")])


def test_reveal_shows_spectators_everything(table):
    served, client = table("--reveal")
    client.sendall(b"bomb\n")
    frame = news_at(served, 1)["frame"]
    assert (frame["scene"]["rows"][1], frame["acts"][0][2]) == ("#1..B..2#", "bomb")


def test_a_fogged_board_shows_only_once_its_game_is_over(table, tmp_path):
    (tmp_path / "fog.toml").write_text("view_radius = 2")
    served, client = table("--rules", "fog.toml", "--max-turns", 2)
    client.sendall(b"\n")
    assert news_at(served, 1)["frame"]["scene"] is None
    assert [frame["scene"] for frame in served.get("games/1/chunks/0")] == [None, None]
    assert served.get("overview")["tables"][0]["scene"] is None
    client.sendall(b"\n")
    assert wait_until(lambda: served.get("games/1")["frame"]["scene"])["rows"][1] == "#1..R..2#"


def test_an_engines_frames_reach_spectators_only_with_the_result(serve, card_game, tmp_path):
    served = serve(*card_game, "--view")
    seen = json.dumps([news_at(served, 2), served.get("games/1/chunks/0"), served.get("overview")])
    assert "card-" not in seen
    assert "wager" not in seen
    with served.follow("games/1") as events:
        assert "card-" not in json.dumps(next(events))
        (tmp_path / "gate").touch()
        *_, last = events
    assert last["about"]["ending"]["winner"] == 2
    assert last["frame"]["acts"][0][3] == "WINNER 2\n"
    assert served.process.wait() == 0


def test_a_game_ends_though_its_spectators_never_read(table):
    served, client = table("--max-turns", 500, "--games", 1)
    news_at(served, 0)
    with ExitStack() as stalled:
        for _ in range(20):
            stalled.enter_context(served.follow("games/1"))
        with served.follow("overview"):
            pass  # and this one hangs up
        assert play(client, 500)["Message"] == "draw"
        client.close()
        assert served.process.wait() == 0


@pytest.mark.parametrize("fate", [signal.SIGSTOP, signal.SIGKILL])
def test_a_game_ends_though_the_viewer_is_frozen_or_dead(table, fate):
    served, client = table("--max-turns", 3000, "--games", 1)
    (viewer,) = psutil.Process(served.process.pid).children()
    viewer.send_signal(fate)
    assert play(client, 3000)["Message"] == "draw"
    client.close()
    assert served.process.wait() == 0
    assert not viewer.is_running()


def test_a_taken_port_names_the_flag_to_change():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = bomber("serve-tcp", "--port", 0, "--view", "--view-port", taken.getsockname()[1])
    assert run.returncode == 1
    assert "--view-port" in run.stderr


@pytest.mark.parametrize("host", ["dispatch", "serve-tcp"])
def test_at_a_terminal_the_page_outlasts_the_game_until_ctrl_c(card_game, tmp_path, host):
    command, result = card_game, "2\n"
    if host == "serve-tcp":
        command = (
            host,
            "--lockstep",
            "--players",
            "idle,idle",
            "--games",
            1,
            "--max-turns",
            2,
            "--seed",
            1,
        )
        result = "table 1, seed 1: a draw after 2 turns (max_turns)\n"
    (tmp_path / "gate").touch()
    ours, theirs = pty.openpty()
    flags = "--view", "--no-open", "--no-view-wait"
    with start_bomber(*command, *flags, stdin=theirs, stderr=theirs) as process:
        os.close(theirs)
        with open(ours) as terminal:
            url = terminal.readline().split()[-1]
            assert any("until Ctrl-C" in line for line in terminal)
            children = psutil.Process(process.pid).children()
            with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
                connection.request("GET", "/api/games/1")
                status = connection.getresponse().status
            process.send_signal(signal.SIGINT)
            assert (status, process.wait(), process.stdout.read()) == (200, 130, result)
    assert children
    assert not any(child.is_running() for child in children)


def test_an_action_shows_as_soon_as_every_player_knows_it(table):
    served, client = table()
    client.sendall(b"down\nup\n")
    news_at(served, 2)
    frames = served.get("games/1/chunks/0")
    assert [frame["acts"][0][2] for frame in frames[1:]] == ["down", None]  # moves are delayed
    served, client = table("--rules", "modern")
    client.sendall(b"down\n")
    assert news_at(served, 1)["frame"]["acts"][0][2] == "down"


def test_a_spectator_learns_of_a_fault_but_not_its_words_or_an_address(table):
    served, client = table("--players", "tcp,tcp")
    with served.connect():
        news_at(served, 0)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        client.close()
        [mark] = wait_until(lambda: served.get("games/1")["about"]["marks"])
        assert (mark["seat"], mark["text"]) == (1, "disconnected")
        assert "127.0.0.1" not in json.dumps(served.get("games/1"))


def test_fog_keeps_a_killer_secret_until_the_end(table, tmp_path):
    (tmp_path / "fog.toml").write_text("view_radius = 2")
    (tmp_path / "three.txt").write_text("#########\n#1.....2#\n#.......#\n#......3#\n#########\n")
    flags = "--rules", "fog.toml", "--map", "three.txt", "--players", "tcp,tcp,idle"
    served, client = table(*flags, "--max-turns", 41)
    other = served.connect()
    client.sendall(b"bomb\n" + b"\n" * 39)
    other.sendall(b"\n" * 40)
    assert [mark["killers"] for mark in news_at(served, 40)["about"]["marks"]] == [None]
    other.sendall(b"\n")
    assert [mark["killers"] for mark in news_at(served, 41)["about"]["marks"]] == [[1]]


@pytest.mark.parametrize("example", ["bomberman", "u3t"])
def test_our_own_engines_spectators_see_the_very_game_that_it_plays(serve, tmp_path, example):
    config = {
        "bomberman": [
            "engine bomberman --format full --size 9x9 --max-turns 60",
            *["bot random"] * 3,
        ],
        "u3t": ["engine u3t", "bot random", "bot random"],
    }[example]
    (tmp_path / "game.cfg").write_text("".join(f"bomber {line}\n" for line in config))
    replay = tmp_path / "game.jsonl"
    served = serve("dispatch", tmp_path / "game.cfg", "--view", "--view-wait", "--replay", replay)
    last = served.watch_to_the_end()
    about, scene, result = last["about"], last["frame"]["scene"], read_replay(replay).result
    assert (about["game"], about["ending"]["winner"]) == (example, result.winner)
    if example == "u3t":
        assert scene["result"] == {1: 1, 2: -1, None: 0}[result.winner]
    else:
        living = [seat for seat, player in enumerate(scene["players"], 1) if player[0]]
        assert about["turns"] == result.turns
        assert living == [result.winner] if result.winner else len(living) != 1


def test_turns_are_paced_and_no_bot_is_charged_for_the_wait(card_game, tmp_path):
    (tmp_path / "gate").touch()
    began = time.monotonic()
    run = bomber(*card_game, "--timeout-ms", 500, "--view", "--pace-ms", 700, "--json")
    assert time.monotonic() - began > 1.4
    assert [player["missed"] for player in json.loads(run.stdout)["players"]] == [0, 0]


def test_a_pace_is_refused_where_the_length_of_a_turn_is_a_rule():
    run = bomber("serve-tcp", "--port", 0, "--view", "--pace-ms", 100)
    assert (run.returncode, "--turn-ms" in run.stderr) == (2, True)


def test_spectators_of_our_own_engine_are_told_of_an_illegal_move(serve, card_game, tmp_path):
    lines = (tmp_path / "game.cfg").read_text().splitlines()
    (tmp_path / "game.cfg").write_text("\n".join(["bomber engine u3t", *lines[1:]]))
    served = serve(*card_game, "--view", "--view-wait")
    loser = served.watch_to_the_end()["about"]["ending"]["players"][0]
    assert (loser["status"], "is not a move" in loser["fault"]) == ("illegal", True)
