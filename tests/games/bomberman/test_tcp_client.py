import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from bomberman_play import stage

from bomber.errors import BomberError
from bomber.games.bomberman.client.tcp import play_tcp
from bomber.games.bomberman.moves import Move
from bomber.games.bomberman.rules import MODERN
from bomber.games.bomberman.tcp.wire import update_encoder
from harness import bomber, reference_file, start_bomber


@contextmanager
def served(*flags):
    with start_bomber("serve-tcp", "--port", 0, "--games", 1, "--json", *flags) as server:
        try:
            yield server, server.stderr.readline().split()[-1]
        finally:
            server.kill()


@contextmanager
def scripted(bot):
    """The server's end of a connection from `bot`, and the future of its result."""
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        result = pool.submit(play_tcp, bot, f"127.0.0.1:{listener.getsockname()[1]}")
        with listener.accept()[0] as connection, connection.makefile("rwb", 0) as wire:
            yield wire, result


def updates(*messages):
    game = stage(MODERN, "1...2")
    encoder = update_encoder(game, 200)
    for message in messages:
        yield encoder.encode(0, message)
        game.step([0, 0])


@pytest.mark.parametrize("rules", ["classic", "modern"])
def test_bomber_bot_wins_a_lockstep_game_and_misses_no_turn(rules):
    flags = "--lockstep", "--turn-ms", 30000, "--players", "tcp,idle", "--size", "9x9", "--seed", 1
    with served(*flags, "--rules", rules) as (server, address):
        run = bomber("bot", "search", "--connect", address, "--seed", 1, "--nodes", 300)
        result = json.loads(server.stdout.readline())
    assert (run.returncode, run.stdout, run.stderr) == (0, "victory\n", "")
    assert (result["winner"], result["players"][0]["missed"]) == (1, 0)


def test_a_function_plays_in_real_time():
    def bot(seen):
        assert (seen.cells[seen.me.y][seen.me.x], seen.move_ms, [*seen.others]) == ("1", 20, [1])
        return None if seen.bombs else Move.BOMB

    with served("--turn-ms", 20, "--players", "tcp,idle", "--rules", "modern") as (_, address):
        assert play_tcp(bot, address) == "defeat"


def test_a_token_gives_the_name_and_a_wrong_one_is_one_line(tmp_path):
    (tmp_path / "tokens").write_text("ada secret\n")
    flags = "--lockstep", "--players", "tcp,idle", "--max-turns", 3, "--tokens", tmp_path / "tokens"
    with served(*flags) as (server, address):
        refused = bomber("bot", "idle", "--connect", address, "--name", "ada", "--token", "guess")
        assert play_tcp(lambda seen: None, address, name="ada", token="secret") == "draw"
        assert json.loads(server.stdout.readline())["players"][0]["name"] == "ada"
    assert refused.returncode == 1
    assert refused.stderr == f"{address} refused: unknown name or wrong token\n"


def test_a_closed_port_is_one_line():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        run = bomber("bot", "simple", "--connect", address)
    assert (run.returncode, run.stderr) == (1, f"cannot connect to {address}: Connection refused\n")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--connect", "nowhere"], "is not HOST:PORT"), (["--name", "ada"], "need --connect")],
)
def test_bad_usage_names_its_cause(flags, cause):
    run = bomber("bot", "simple", *flags)
    assert run.returncode == 2
    assert cause in run.stderr


def test_every_update_gets_one_line_and_only_the_newest_gets_a_move():
    turns = []
    first, second, third, dead, last = updates("playing", "playing", "playing", "dead", "defeat")
    with scripted(lambda seen: turns.append(seen.turn) or "right") as (wire, result):
        for _ in range(2):
            wire.write(first)
            assert wire.readline() == b"right\n"
        wire.write(second + third)
        assert (wire.readline(), wire.readline()) == (b"\n", b"right\n")
        wire.write(dead.replace(b'"Alive":true', b'"Alive":false') + last)
        assert wire.read() == b""
    assert (result.result(), turns) == ("defeat", [0, 2])


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (b"", "without giving a seat"),
        (b"HTTP/1.1 400 Bad Request\r\n", "not a Bomberman update"),
        (next(updates("playing")).replace(b'"X":1', b'"X":99'), "not a Bomberman update"),
        (next(updates("playing")), "on turn 0, in mid-game"),
    ],
    ids=["nothing", "another protocol", "off the board", "cut short"],
)
def test_a_game_that_breaks_off_says_why(sent, cause):
    with scripted(lambda seen: None) as (wire, result):
        wire.write(sent)
    with pytest.raises(BomberError, match=cause):
        result.result()


def test_a_wrong_move_is_the_bots_own_error():
    with scripted(lambda seen: "north") as (wire, result):
        wire.write(next(updates("playing")))
    with pytest.raises(ValueError, match="returned 'north'"):
        result.result()


def test_the_original_servers_updates_are_understood():
    dump, seen = reference_file("bombertcp-dump-head.txt").read_bytes(), []
    with scripted(seen.append) as (wire, result):
        for update in dump.split(b"\n\n")[:2]:
            wire.write(update + b"\n\n")
            assert wire.readline() == b"\n"
    assert result.result() is None
    assert (seen[0].seat, seen[0].me.x, seen[0].width, seen[0].move_ms) == (1, 49, 51, 33)
