"""`bomber view`: what it serves, and what it refuses."""

import socket
import sqlite3
from contextlib import closing

import msgspec
import pytest

from bomber import run_match
from bomber.contest.stats.summary import summarize
from bomber.contest.store.report import read_board
from bomber.replay.playback import Playback
from bomber.replay.records import Turn
from bomber.web import stored
from bomber.web.public import public_site
from bomber.web.recording import read_recording
from harness import bomber, start_bomber, wait_until


def test_every_turn_is_the_cores_own_state(serve, replay):
    playback = Playback(replay)
    game = playback.replayer.referee.game
    expected = [game.rows(hidden=True)]
    expected += [game.rows(hidden=True) for event in playback if isinstance(event, Turn)]
    served, boards = serve("view", replay), []
    for chunk in range(4):
        for frame in served.get(f"games/1/chunks/{chunk}"):
            rows = enumerate(frame["scene"]["rows"])
            boards.append(tuple(row or boards[-1][y] for y, row in rows))
    assert boards == expected


def test_it_serves_only_its_own_files_to_its_own_names(serve, replay):
    served = serve("view", replay)
    assert served.address[0] == "127.0.0.1"
    with served.open("/") as page:
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    strays = "/assets/../server.py", "/assets/..%2fserver.py", str(replay), "/api/replay"
    for path in (*strays, "/api/games/2", "/api/games/1/chunks/4", "/api/games/1/analysis/0"):
        with served.open(path) as response:
            assert response.status == 404, path
    for host, status in ("rebound.example", 403), ("localhost:1", 200), ("[::1]", 200):
        with served.open("/api/home", Host=host) as response:
            assert response.status == status, host


def test_only_the_page_itself_may_act(serve):
    served = serve("play", "u3t", "random")
    for headers in {}, {"Origin": "http://elsewhere.example"}, {"Origin": "null"}:
        with served.open("/api/play", '{"type":"press","action":"55"}', **headers) as response:
            assert response.status == 403
    assert served.get("games/1")["about"]["turns"] == 0


@pytest.mark.parametrize(("old", "new"), [('"seats"', "?"), ('"turn":9', '"turn":8')])
def test_a_damaged_replay_is_refused_by_its_line(replay, tmp_path, old, new):
    lines = replay.read_text().splitlines(keepends=True)
    lines[9] = lines[9].replace(old, new)
    (tmp_path / "bad.jsonl").write_text("".join(lines))
    run = bomber("view", "bad.jsonl", cwd=tmp_path)
    assert run.returncode == 2
    assert run.stderr.startswith("bad.jsonl:10: ")


def test_a_cut_off_replay_is_shown_up_to_the_cut(serve, replay, tmp_path):
    lines = replay.read_text().splitlines(keepends=True)
    (tmp_path / "cut.jsonl").write_text("".join(lines[:41])[:-9])
    about = serve("view", tmp_path / "cut.jsonl").get("games/1")["about"]
    assert (about["turns"], about["ending"]) == (39, None)


def test_an_export_cannot_overwrite_its_replay(replay):
    before = replay.read_bytes()
    assert bomber("view", replay, "--export", replay).returncode == 2
    assert replay.read_bytes() == before


def test_standings_follow_a_run_that_is_going(serve, tmp_path):
    flags = "--games", 1_000_000, "--workers", 1, "--replays", "none", "--out", tmp_path
    with start_bomber("match", "u3t", "search", "random", "--nodes", 2000, *flags) as run:
        try:
            wait_until((tmp_path / "results.sqlite-wal").exists)
            served = serve("view", tmp_path)
            first = served.get("overview")["summary"]
            wait_until(lambda: served.get("overview")["summary"]["games"] > first["games"])
            assert not first["finished"]
        finally:
            run.terminate()
            run.communicate()


def test_the_list_of_games_stops_at_the_first_that_is_still_in_play(serve, tmp_path):
    bomber("match", "u3t", "random", "random", "--games", 6, "--workers", 1, "--out", tmp_path)
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database, database:
        database.execute("DELETE FROM games WHERE number = 4")
    games = serve("view", tmp_path).get("results/all/1")["games"]
    assert [game["fixture"]["number"] for game in games] == [1, 2, 3]


def test_a_fault_with_many_lines_is_one_mark_on_the_timeline(tmp_path):
    bots = ["frames:sh -c 'echo one >&2; echo two >&2; exit 3'", "random"]
    run_match("u3t", bots, replay=tmp_path / "game.jsonl")
    [mark] = read_recording(tmp_path / "game.jsonl").about().marks
    assert (mark.turn, mark.seat) == (1, 1)
    assert mark.text.endswith("crashed: exited with code 3")


def test_a_large_run_is_read_by_degrees_to_the_same_figures(tmp_path, monkeypatch):
    bomber("match", "u3t", "random", "random", "--games", 40, "--workers", 1, "--out", tmp_path)
    monkeypatch.setattr(stored, "_READING_SECONDS", 0)
    site = stored.ContestSite(tmp_path)
    early = site.overview()
    assert (early.summary.games, early.unread) == (2, 38)
    assert dict(public_site(site).exported())["overview"].summary == summarize(
        read_board(tmp_path), False
    )
    assert sum(msgspec.structs.astuple(early.crosstable[0][1])) == 2


def test_a_socket_that_closes_as_it_opens_is_no_error(serve):
    served = serve("analyse")
    upgrade = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    for path in ["games/1/feed", "analyst/search"] * 3:
        with socket.create_connection(served.address) as page:
            head = f"GET /api/{path} HTTP/1.1\r\nHost: localhost\r\n{upgrade}"
            page.sendall(f"{head}Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode())
    assert served.get("home")["page"] == "analysis"
    assert "Traceback" not in served.stop()[1]
