import json
import random
import resource
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import combinations

import pytest

from bomber import play_tcp
from bomber.errors import BomberError
from bomber.games.bomberman.server.pairing import PATIENCE_SECONDS, Pairing
from harness import bomber, start_bomber
from tcp import LOCKSTEP, Server

TEAMS = "abcde"
SHORT = *LOCKSTEP, "--max-turns", 2


@pytest.fixture
def tokens(tmp_path):
    (tmp_path / "tokens").write_text("".join(f"{team} {team}!\n" for team in TEAMS))
    return tmp_path / "tokens"


def join(server, team, moves=b""):
    client = server.connect()
    client.send(f"join {team} {team}!\n".encode() + moves)
    return client


def play(server, *teams):
    for client in [join(server, team, b"\n\n") for team in teams]:
        assert client.read_all()[-1]["Message"] == "draw"


def summary(directory):
    return json.loads(bomber("league", "show", directory, "--json").stdout)


def test_five_teams_meet_evenly_also_across_a_restart(tokens, tmp_path):
    def stay(team):
        with suppress(BomberError):
            while True:
                address = "{}:{}".format(*server.address)
                # Games that took no time would be over before a slow thread had joined.
                play_tcp(lambda seen: time.sleep(0.05), address, name=team, token=f"{team}!")

    flags, results = (*SHORT, "--tokens", tokens, "--out", tmp_path / "out"), []
    for games in 7, 13:
        with ThreadPoolExecutor(5) as pool, Server("tcp,tcp", *flags, "--games", games) as server:
            pool.map(stay, TEAMS)
            results += server.results()
    met = Counter(frozenset(player["name"] for player in each["players"]) for each in results)
    assert (len(results), len(met)) == (20, 10)
    assert max(met.values()) <= 3
    assert summary(tmp_path / "out")["games"] == 20
    assert len({each["seed"] - number for number, each in enumerate(results)}) == 20
    assert bomber("verify", tmp_path / "out" / "replays" / "000020.jsonl.gz").returncode == 0


@pytest.mark.parametrize(("teams", "size", "most_apart"), [(5, 2, 2), (12, 2, 2), (9, 4, 6)])
def test_meetings_stay_even_when_games_differ_in_length(teams, size, most_apart):
    dice, pairing, met = random.Random(1), Pairing({}), Counter()
    waiting, playing, now = dict.fromkeys(range(teams), 0), [], 0
    for _ in range(60 * teams):
        while table := pairing.whole_table(size, waiting, now):
            pairing.on_start(table)
            playing.append((now + dice.uniform(1, 2 + 5 * min(table)), table))
            met.update(combinations(sorted(table), 2))
            waiting = {team: since for team, since in waiting.items() if team not in table}
        playing.sort()
        now, table = playing.pop(0)
        pairing.on_end(table, now)
        for team in table:
            pairing.on_join(team, waiting, now)
            waiting[team] = now
    counts = [met[pair] for pair in combinations(range(teams), 2)]
    assert max(counts) - min(counts) <= most_apart


def test_nobody_waits_for_ever_for_a_team_in_a_long_game():
    pairing = Pairing({"a": Counter(b=9), "b": Counter(a=9)})
    pairing.on_start(["c", "d"])
    waiting = {"a": 1, "b": 1}
    assert pairing.whole_table(2, waiting, 2) is None
    assert pairing.whole_table(2, waiting, 1 + PATIENCE_SECONDS) == ["a", "b"]


def test_a_latecomer_does_not_have_to_catch_up():
    pairing = Pairing({"a": Counter(b=9), "b": Counter(a=9)})
    pairing.on_join("late", "ab", 0)
    pairing.on_start(["a", "late"])
    pairing.on_join("a", "b", 0)
    assert pairing.next_for(["a"], {"b": 0}, 0) is None
    pairing.on_start(["b", "late"])
    pairing.on_join("b", "a", 0)
    assert pairing.next_for(["a"], {"b": 0}, 0) == "b"


def test_one_who_waits_keeps_its_moves_may_leave_and_hears_of_the_end(tokens):
    with Server("tcp,tcp", *SHORT, "--tokens", tokens) as server:
        play(server, "a", "b")
        slow = [join(server, team) for team in "cd"]
        assert all(client.read() for client in slow)
        assert join(server, "a", b"\n\n").read()["Turn"] == 0
        join(server, "b").close()
        server.wait_for("b waits")
        second = join(server, "b", b"\n\n")
        server.wait_for("b waits", 2)
        for client in slow:
            client.send(b"\n\n")
        assert [update["Turn"] for update in second.read_all()] == [0, 1, 2]

        assert all(client.read() for client in [join(server, team) for team in "cd"])
        assert join(server, "a").read()
        last = join(server, "b")
        server.wait_for("b waits", 3)
        server.process.send_signal(signal.SIGINT)
        assert last.read() == {"Error": "the server is closing"}


def test_the_token_file_is_read_again_and_a_faulty_one_changes_nothing(tokens):
    with Server("tcp,idle", *SHORT, "--tokens", tokens) as server:
        assert "Error" in join(server, "late").read()
        tokens.write_text("late late!\n")
        play(server, "late")
        assert "Error" in join(server, "a").read()
        tokens.write_text("late\n")
        play(server, "late")
        assert "tokens:1: write a name and a token" in server.log


def test_a_kill_loses_no_result_and_a_cut_game_is_scored_for_nobody(tokens, tmp_path):
    flags = *SHORT, "--tokens", tokens, "--out", tmp_path / "out", "--seed", 10
    with Server("tcp,idle", *flags) as server:
        play(server, "a")
        server.wait_for("table 1, seed 10")
        assert join(server, "b").read()
        server.wait_for("table 2")
        server.process.kill()  # before its client leaves, which would end the game
        server.process.wait()
    with Server("tcp,idle", *flags) as server:
        assert join(server, "c").read()
        server.process.send_signal(signal.SIGINT)
        [result] = server.results(130)
    assert result["seed"] > 10
    found = summary(tmp_path / "out")
    assert (found["games"], found["failed"], found["anchor"]) == (1, 1, "idle")
    assert {row["name"]: row["games"] for row in found["standings"]} == {"idle": 1, "a": 1, "c": 0}


def test_a_contest_keeps_its_rules_and_to_itself(tmp_path):
    flags = "serve-tcp", "--players", "random,random", "--games", 2, "--out", tmp_path
    assert bomber(*flags).returncode == 0
    assert {row["name"] for row in summary(tmp_path)["standings"]} == {"random", "random#2"}
    assert "different config: game.rules" in bomber(*flags, "--rules", "modern").stderr
    assert "holds a live contest" in bomber("league", "run", tmp_path).stderr


def test_games_that_a_full_disk_refused_are_stored_later(tokens, tmp_path):
    with Server("tcp,idle", *SHORT, "--tokens", tokens, "--out", tmp_path, "--games", 2) as server:
        most = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)[1]
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4000, most))
        play(server, "a")
        server.wait_for("games not yet stored: 1")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, most))
        play(server, "b")
        server.results()
    assert summary(tmp_path)["games"] == 2


def test_a_built_in_bot_stays_through_a_restart(tokens):
    flags = *SHORT, "--tokens", tokens, "--games", 2
    with Server("tcp,idle", *flags) as server:
        host, port = server.address
        joining = "--connect", f"{host}:{port}", "--name", "a", "--token", "a!", "--stay"
        with start_bomber("bot", "idle", *joining) as bot:
            try:
                assert len(server.results()) == 2
                with Server("tcp,idle", *flags, "--port", port) as again:
                    assert len(again.results()) == 2
                assert [bot.stdout.readline() for _ in range(4)] == ["draw\n"] * 4
            finally:
                bot.kill()
