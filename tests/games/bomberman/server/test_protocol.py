import socket

import pytest

from tcp import LOCKSTEP, Server

KEYS = (
    "Turn TurnDuration Name X Y LastX LastY Bombs MaxBomb MaxRadius Alive Board GameObject Message"
)


def test_the_first_update_has_the_original_keys_in_order():
    with Server("idle,tcp", "--turn-ms", 50_000) as server:
        update = server.connect().read()
        assert "seat 2 tcp: joined from 127.0.0.1:" in server.log
    assert list(update) == KEYS.split()
    board = update.pop("Board")
    assert list(update.values()) == [
        *(0, 50_000_000_000, "p2", 7, 3, 7, 3, 0, 3, 3, True),
        *({"Name": "p2"}, "playing"),
    ]
    assert (len(board), len(board[0]), board[7][3]) == (9, 5, {"Name": "p2"})


def test_in_lockstep_each_line_answers_one_update():
    lines = [b"right", b"", b"down\r", b"\xff\0", b"UP", b"left", b"up", b"", b""]
    with Server("tcp,idle", *LOCKSTEP) as server:
        client = server.connect()
        updates = [client.read(), *map(client.play, lines)]
    assert [update["Turn"] for update in updates] == list(range(10))
    places = [(update["X"], update["Y"]) for update in updates]
    assert places == [(1, 1)] * 2 + [(2, 1)] * 2 + [(2, 2)] * 3 + [(1, 2)] + [(1, 1)] * 2
    assert [(update["LastX"], update["LastY"]) for update in updates[1:]] == places[:-1]


def test_lines_sent_ahead_or_in_pieces_keep_their_turns_and_lose_no_update():
    with Server("tcp,idle", *LOCKSTEP, "--max-turns", 300, board=None) as server:
        client = server.connect()
        client.send(b"\n" * 200 + b"ri")
        updates = [client.read() for _ in range(201)]
        client.send(b"ght\n" + b"\n" * 99)
        updates += client.read_all()
    assert [update["Turn"] for update in updates] == list(range(301))
    assert [update["X"] for update in updates[201:203]] == [1, 2]


def test_a_late_line_is_never_used_for_a_later_turn():
    with Server(
        "tcp,idle", "--lockstep", "--turn-ms", 1000, "--max-turns", 4, "--games", 1
    ) as server:
        client = server.connect()
        assert [client.read()["Turn"], client.read()["Turn"]] == [0, 1]
        client.send(b"right\ndown\n\n\n")
        last = client.read_all()[-1]
        (result,) = server.results()
    assert (last["X"], last["Y"], last["Message"]) == (1, 2, "draw")
    assert (result["players"][0]["missed"], result["reason"]) == (1, "max_turns")


def test_a_client_that_stalled_and_missed_updates_is_heard_again():
    with Server("tcp,tcp", "--lockstep", "--turn-ms", 100, board=None) as server:
        stalled, steady = server.connect(receive_buffer=4096), server.connect()
        for _ in range(15):
            steady.read()
        steady.close()
        updates = [stalled.read()]
        while updates[-1]["X"] == 1 and len(updates) < 100:
            updates.append(stalled.play(b"right"))
    assert updates[-1]["X"] == 2
    assert len(updates) < updates[-1]["Turn"]


@pytest.mark.parametrize(("buffer", "x"), [(1, 2), (3, 4)])
def test_moves_past_the_buffer_are_dropped(buffer, x):
    with Server("tcp,idle", "--turn-ms", 20, "--move-buffer", buffer) as server:
        client = server.connect()
        update = client.play(b"nonsense\n" + b"right\n" * 5)
        while update["X"] == 1:
            update = client.read()
        assert [client.read() for _ in range(8)][-1]["X"] == x


def test_a_waiting_client_gets_turn_zero_again_and_its_early_moves_are_dropped():
    with Server("tcp,tcp", "--turn-ms", 20, "--max-turns", 5) as server:
        first = server.connect()
        assert [first.play(b"right")["Turn"], first.read()["Turn"], first.read()["Turn"]] == [0] * 3
        second = server.connect()
        assert [update["Turn"] for update in second.read_all()] == list(range(6))
        assert first.read_all()[-1]["X"] == 1


def test_the_last_update_tells_each_client_how_it_did():
    board = "#########\n#1.....3#\n#.......#\n#2......#\n#########\n"
    with Server("tcp,tcp,tcp", *LOCKSTEP, "--games", 1, board=board) as server:
        clients = [server.connect() for _ in range(3)]
        for client, lines in zip(clients, (b"\n" * 5 + b"bomb\n", b"", b"bomb\n"), strict=True):
            client.send(lines + b"\n" * 30)
        clients[1].close()
        first, third = ([u["Message"] for u in clients[n].read_all()] for n in (0, 2))
        (result,) = server.results()
    assert first == ["playing"] * 17 + ["draw"]
    assert third == ["playing"] * 12 + ["dead"] * 5 + ["defeat"]
    assert [player["rank"] for player in result["players"]] == [1, 1, 3]


def test_the_survivor_is_told_of_its_victory():
    with Server("tcp,tcp", *LOCKSTEP, "--games", 1) as server:
        loser, winner = server.connect(), server.connect()
        loser.send(b"bomb\n" + b"\n" * 20)
        winner.send(b"\n" * 20)
        assert [c.read_all()[-1]["Message"] for c in (loser, winner)] == ["defeat", "victory"]
        (result,) = server.results()
    assert (result["winner"], result["turns"], result["reason"]) == (2, 12, "last_alive")


def test_a_slow_reader_gets_whole_updates_and_the_newest_of_them():
    with Server("tcp,tcp", "--turn-ms", 2, "--max-turns", 300, "--games", 1, board=None) as server:
        slow, quick = server.connect(receive_buffer=4096), server.connect()
        assert quick.read_all()[-1]["Turn"] == 300
        updates = slow.read_all()
        assert server.statuses() == ["ok", "ok"]
    assert len(updates) < 12
    assert (updates[-1]["Turn"], updates[-1]["Message"]) == (300, "draw")


def test_ipv6_works():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    with Server("tcp,idle", "--host", "::1") as server:
        assert server.connect().read()["Name"] == "p1"


def test_a_line_after_a_silent_turn_is_played_at_the_deadline_as_in_a_match():
    options = "--lockstep", "--turn-ms", 500, "--max-turns", 3, "--games", 1
    with Server("tcp,idle", *options) as server:
        client = server.connect()
        assert [client.read()["Turn"], client.read()["Turn"]] == [0, 1]
        client.send(b"right\n")
        assert client.read_all()[-1]["X"] == 2
