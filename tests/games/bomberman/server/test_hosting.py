import os
import signal
import socket
from pathlib import Path

import pytest

from bomber.games.bomberman.server.replays import replay_paths
from harness import bomber, json_lines
from tcp import LOCKSTEP, Server


def test_tables_run_side_by_side_and_each_keeps_its_replay(tmp_path):
    flags = "--games", 2, "--max-turns", 2, "--seed", 7, "--replay", f"{tmp_path}/replays/"
    with Server("tcp,idle", *LOCKSTEP, *flags) as server:
        first, second = server.connect(), server.connect()
        assert first.read()["Turn"] == 0
        assert server.connect().read() is None
        for client in second, first:
            client.send(b"\n\n")
            assert client.read_all()[-1]["Turn"] == 2
        assert [result["seed"] for result in server.results()] == [8, 7]
    checks = [bomber("verify", path).returncode for path in (tmp_path / "replays").iterdir()]
    assert checks == [0, 0]


def test_built_in_bots_play_game_after_game_and_a_seed_repeats(tmp_path):
    flags = "--players", "simple,random", "--size", "11x9", "--seed", 3, "--games", 2, "--json"
    flags += "--replay", tmp_path / "g.jsonl"
    runs = [bomber("serve-tcp", *flags, fresh=fresh) for fresh in (True, False)]
    first, again = ([(r["seed"], r["turns"]) for r in json_lines(run.stdout)] for run in runs)
    assert first == again
    assert len(first) == 2
    assert {path.name for path in tmp_path.iterdir()} == {"g.jsonl", "g-2.jsonl", "g-3.jsonl"}


@pytest.mark.parametrize("flags", [LOCKSTEP, ("--turn-ms", 50)], ids=["lockstep", "real time"])
def test_a_client_that_leaves_a_waiting_table_frees_its_seat(flags):
    with Server("tcp,tcp", *flags) as server:
        client = server.connect()
        assert client.read()["Name"] == "p1"
        client.send(b"up\n")
        client.close()
        server.wait_for("the seat is free")
        assert server.connect().read()["Name"] == "p1"


def test_a_client_that_drops_is_disconnected_and_the_others_play_on():
    with Server("tcp,tcp", *LOCKSTEP, "--games", 1, "--max-turns", 9) as server:
        leaver, stayer = server.connect(), server.connect()
        assert leaver.read()["Turn"] == stayer.read()["Turn"] == 0
        leaver.close()
        assert [stayer.play(b"")["Turn"] for _ in range(9)] == list(range(1, 10))
        assert server.statuses() == ["disconnected", "ok"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_a_replay_that_cannot_be_written_stops_no_game():
    flags = "--games", 1, "--max-turns", 2, "--replay", "/dev/full"
    with Server("tcp,idle", *LOCKSTEP, *flags) as server:
        server.connect().send(b"\n\n")
        assert server.results(exit_code=1)[0]["turns"] == 2
        assert server.log.count("No space left") == 1


def test_ctrl_c_tells_the_clients_and_keeps_the_results(tmp_path):
    with Server("tcp,tcp", *LOCKSTEP, "--replay", tmp_path / "g.jsonl") as server:
        clients = [server.connect() for _ in range(3)]
        assert [client.read()["Name"] for client in clients] == ["p1", "p2", "p1"]
        clients[0].send(b"\n")
        assert clients[1].play(b"")["Turn"] == 1
        server.process.send_signal(signal.SIGINT)
        assert [client.read_all()[-1]["Message"] for client in clients] == ["draw"] * 3
        (result,) = server.results(exit_code=130)
    assert (result["reason"], result["turns"]) == ("interrupted", 1)
    assert json_lines(bomber("verify", tmp_path / "g.jsonl", "--json").stdout)[0]["complete"]


@pytest.fixture
def tokens(tmp_path):
    path = tmp_path / "tokens"
    path.write_bytes(b"\xef\xbb\xbf# players\r\nada s3cret\r\n\r\n bob\thunter2 \r\n")
    return path


def test_a_named_player_comes_back_to_its_seat(tokens):
    with Server("tcp,tcp", *LOCKSTEP, "--tokens", tokens, "--games", 1, "--max-turns", 5) as server:
        ada, bob = server.connect(), server.connect()
        assert ada.play(b"join ada s3cret\r")["Name"] == "p1"
        assert bob.play(b"join bob hunter2")["Name"] == "p2"
        ada.close()
        assert [bob.play(b"")["Turn"] for _ in range(2)] == [1, 2]
        ada = server.connect()
        update = ada.play(b"join ada s3cret")
        assert (update["Name"], update["Turn"]) == ("p1", 2)
        ada.send(b"\nright\n\n")
        bob.send(b"\n" * 3)
        assert ada.read_all()[-1]["X"] == 2
        (result,) = server.results()
        assert "s3cret" not in server.log
    assert [(p["name"], p["status"]) for p in result["players"]] == [("ada", "ok"), ("bob", "ok")]


def test_without_the_right_token_a_client_gets_no_seat(tokens):
    with Server("tcp,idle", "--tokens", tokens) as server:
        for line in (
            b"up",
            b"join ada hunter2",
            b"join eve s3cret",
            b"join eve",
            b"join \xff \xff",
        ):
            client = server.connect()
            assert list(client.play(line)) == ["Error"]
            assert client.read() is None
        assert "joined" not in server.log


@pytest.mark.parametrize(
    ("flags", "file", "message"),
    [
        (["--players", "tcp"], "", "2 to 4 seats"),
        (["--players", "tcp,clever"], "", "'clever'"),
        (["--size", "4x300"], "", "255"),
        (["--size", "big"], "", "such as 51x23"),
        (["--replay", "absent/g.jsonl"], "", "absent"),
        (["--map", "f"], "#####\n#1.2#\n#.?.#\n#3.4#\n#####\n", "f:3:"),
        (["--tokens", "f"], "ada x\nada y\n", "f:2:"),
        (["--tokens", "f"], "ada lovelace x\n", "f:1:"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, flags, file, message):
    (tmp_path / "f").write_text(file)
    run = bomber("serve-tcp", "--port", 0, *flags, cwd=tmp_path)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert message in run.stderr


def test_a_taken_port_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        run = bomber("serve-tcp", "--port", port)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert f"127.0.0.1:{port}: address already in use" in run.stderr


def test_replays_take_the_free_names_and_no_old_one_is_looked_at_twice(tmp_path):
    for number in 1, 2, 4:
        (tmp_path / f"game-{number}.jsonl.gz").touch()
    paths = replay_paths(tmp_path)
    assert next(paths).name == "game-3.jsonl.gz"
    (tmp_path / "game-2.jsonl.gz").unlink()
    assert next(paths).name == "game-5.jsonl.gz"


def test_a_device_takes_every_replay_and_no_file_is_made_beside_it():
    paths = replay_paths(Path(os.devnull))
    assert [str(next(paths)), str(next(paths))] == [os.devnull] * 2
