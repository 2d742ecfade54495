"""Whatever the first client does, the second gets every turn."""

import random
import resource
import socket
import struct
import threading
from contextlib import suppress

import psutil
import pytest

from tcp import LOCKSTEP, Server


def flood(data):
    def send_for_ever(client):
        with suppress(OSError):
            while True:
                client.send(data)

    return send_for_ever


def reset(client):
    client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    client.close()


def sip(client):
    with suppress(OSError):
        while client.socket.recv(1):
            pass


@pytest.mark.parametrize(
    ("misbehave", "status"),
    [
        pytest.param(lambda client: None, "ok", id="never reads"),
        pytest.param(sip, "ok", id="reads a byte at a time"),
        pytest.param(flood(b"up\n" * 9999), "ok", id="floods moves"),
        pytest.param(flood(b"\n" * 65536), "ok", id="floods empty lines"),
        pytest.param(flood(b"x" * 65536), "protocol", id="sends an endless line"),
        pytest.param(lambda c: c.send(random.Random(1).randbytes(999)), "ok", id="sends binary"),
        pytest.param(lambda c: c.socket.shutdown(socket.SHUT_WR), "ok", id="half-closes"),
        pytest.param(reset, "disconnected", id="resets"),
    ],
)
def test_others_play_on_in_bounded_memory(misbehave, status):
    with Server("tcp,tcp", "--turn-ms", 15, "--max-turns", 40, "--games", 1) as server:
        bad, good = server.connect(), server.connect()
        updates = [good.read()]
        before = psutil.Process(server.process.pid).memory_info().rss
        threading.Thread(target=misbehave, args=[bad], daemon=True).start()
        updates += good.read_all()
        assert psutil.Process(server.process.pid).memory_info().rss - before < 8 << 20
        assert [update["Turn"] for update in updates] == list(range(41))
        with suppress(OSError):
            bad.socket.shutdown(socket.SHUT_RDWR)
        good.close()
        assert server.statuses() == [status, "ok"]


def test_a_client_that_half_closes_in_lockstep_still_sees_its_game():
    with Server("tcp,idle", *LOCKSTEP, "--max-turns", 50) as server:
        client = server.connect()
        client.send(b"right\n")
        client.socket.shutdown(socket.SHUT_WR)
        updates = client.read_all()
    assert (len(updates), updates[-1]["X"]) == (51, 2)


def test_the_line_limit_is_settable():
    with Server("tcp,idle", *LOCKSTEP, "--line-bytes", 16) as server:
        client = server.connect()
        assert [client.read()["Turn"], client.play(b"x" * 16)["Turn"]] == [0, 1]
        assert client.play(b"x" * 17) is None
        server.wait_for("a line longer than 16 bytes")


@pytest.mark.parametrize("flag", ["--max-connections", "--max-per-address"])
def test_a_connection_past_the_limit_is_refused_until_one_leaves(flag):
    with Server("tcp,idle", *LOCKSTEP, flag, 2) as server:
        clients = [server.connect() for _ in range(3)]
        assert [bool(client.read()) for client in clients] == [True, True, False]
        server.wait_for(flag)
        reset(clients[0])
        server.wait_for("disconnected")
        assert server.connect().read()["Turn"] == 0


def test_running_out_of_files_refuses_newcomers_and_harms_no_game(tmp_path):
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    with Server("tcp,idle", *LOCKSTEP, "--replay", tmp_path, preexec_fn=few_files) as server:
        clients = [server.connect() for _ in range(100)]
        assert 10 < sum(bool(client.read()) for client in clients) < 32
        assert clients[0].play(b"")["Turn"] == 1


def test_games_that_their_clients_desert_do_not_pile_up():
    with Server("tcp,idle", *LOCKSTEP, "--max-turns", 0) as server:
        for _ in range(70):
            client = server.connect()
            client.read()
            reset(client)
        server.wait_for("(interrupted)", times=6)
        client = server.connect()
        assert [client.read()["Turn"], client.play(b"")["Turn"]] == [0, 1]


def test_an_invalid_line_of_some_kilobytes_is_ignored():
    with Server("tcp,idle", *LOCKSTEP) as server:
        client = server.connect()
        assert [client.read()["Turn"], client.play(b"x" * 2000)["Turn"]] == [0, 1]
