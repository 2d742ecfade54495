"""Commands that meet a running search, sent to the real command."""

import random
import re
import signal
import sys
import threading
import time

import psutil
import pytest

from bomber._core import U3t
from bomber.games.u3t.engine.scheduler import WAITING_LIMIT
from bomber.games.u3t.u3tp import MOVE_NAMES, parse_reply
from harness import bomber, start_bomber, wait_until

LONG_SEARCHES = [
    "setconstraint -time move 1h\ngo",
    "setconstraint -time move 1h -node speed 1\ngo",
    "setconstraint -time inf\ngo",
    "setoption -Threads 3\nponder",
]


class Client:
    def __init__(self, process):
        self.process = process
        self.lines = []
        self._reader = threading.Thread(target=lambda: self.lines.extend(process.stdout))
        self._reader.start()

    def send(self, *commands):
        print(*commands, sep="\n", file=self.process.stdin, flush=True)

    def moves(self):
        return [move for move in map(parse_reply, self.lines[:]) if move]

    def wait_for(self, start):
        wait_until(lambda: any(line.startswith(start) for line in self.lines[:]))

    def exit_code(self):
        self._reader.join(60)
        return self.process.wait(5)


@pytest.fixture
def client():
    with start_bomber("u3tp") as process:
        client = Client(process)
        yield client
        process.kill()
        client.exit_code()


def piped(*commands):
    done = bomber("u3tp", input="\n".join(commands))
    assert done.returncode == 0
    return done


def moves_in(done):
    return [move for move in map(parse_reply, done.stdout.splitlines()) if move]


@pytest.mark.parametrize("search", LONG_SEARCHES)
def test_questions_are_answered_during_a_search_and_stop_ends_it(client, search):
    client.send("move 55", search, "u3tp", "help go", "info", "debug")
    for start in ("u3tpok", "go [", "option ", "O to move in board 5"):
        client.wait_for(start)
    assert client.moves() == []
    client.send("stop", "stop", "perft 1")
    client.wait_for("nodes 8")
    assert [move[0] for move in client.moves()] == ["5"]


@pytest.mark.parametrize("search", LONG_SEARCHES)
def test_quit_ends_a_search_and_its_move_is_printed(client, search):
    client.send(search, "quit", "go")
    assert (client.exit_code(), len(client.moves())) == (0, 1)


def test_commands_wait_for_a_go_and_stop_ends_every_search_asked_for_before_it(client):
    client.send("move 51", LONG_SEARCHES[0], "move 12", "go", "move 23", "ponder", "debug")
    client.wait_for("O to move in board 1")
    assert client.moves() == []
    client.send("stop", "debug")
    client.wait_for("O to move in board 3")
    assert [move[0] for move in client.moves()] == ["1", "2", "3"]


def test_a_command_ends_a_ponder_and_a_bad_one_does_not(client):
    client.send("ponder", "fly", "debug")
    client.wait_for("X to move")
    assert client.moves() == []
    client.send("move 55", "debug")
    client.wait_for("O to move")
    assert len(client.moves()) == 1


def test_stop_abandons_a_long_perft():
    done = piped("perft 30", "stop", "perft 1")
    assert (done.stdout, done.stderr[:14]) == ("nodes 81\n", "perft: stopped")


def test_at_the_end_of_input_only_a_limited_go_finishes():
    done = piped("setconstraint -time inf -node count 300000", "go", "ponder", "clear")
    assert re.search(r" nodes 300\d\d\d .*\nbestmove", done.stdout)
    assert len(moves_in(done)) == 2
    assert len(moves_in(piped("setconstraint -time inf", "go", "go", "ponder"))) == 3


def test_the_simple_protocol_searches_in_full_whatever_follows():
    search = ("u3tp-simple", "setconstraint -time inf -node count 300000", "move 55", "go")
    in_full = piped(*search).stdout
    assert piped(*search, "u3tp", "stop", "quit").stdout == in_full + "u3tpok\n"
    assert len(moves_in(piped("u3tp-simple", "setconstraint -time inf", "go", "go", "quit"))) == 2


def test_a_flood_of_commands_waits_its_turn_unless_that_would_hide_stop():
    flood = ["setconstraint"] * (WAITING_LIMIT + 5)
    done = piped("setconstraint -time move 300ms", "go", *flood, "perft 1")
    assert (done.stdout.splitlines()[-1], done.stderr) == ("nodes 81", "")
    done = piped("setconstraint -time inf", "go", *flood, "stop")
    assert (len(moves_in(done)), done.stderr.count("already wait")) == (1, 5)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("job", [LONG_SEARCHES[3], "u3tp-simple\n" + LONG_SEARCHES[0], "perft 30"])
def test_a_signal_ends_the_engine_quietly_whatever_it_does(client, number, job):
    client.send("u3tp", job)
    client.wait_for("u3tpok")
    time.sleep(0.05)
    client.process.send_signal(number)
    assert (client.exit_code(), client.process.stderr.read()) == (128 + number, "")


def test_the_engine_exits_quietly_when_its_reader_has_gone():
    with start_bomber("u3tp") as process:
        process.stdout.close()
        _, errors = process.communicate(LONG_SEARCHES[0], timeout=60)
    assert (process.returncode, errors) == (1, "")


def test_hash_caps_the_memory_of_a_ponder(client):
    client.send("setoption -Hash 2", "u3tp", "perft 1")
    client.wait_for("nodes")
    process = psutil.Process(client.process.pid)
    before = process.memory_info().rss
    client.send("ponder")
    wait_until(lambda: client.lines[-1][:4] == "info" and int(client.lines[-1].split()[4]) > 2e6)
    assert process.memory_info().rss - before < 6 << 20


@pytest.mark.parametrize("seed", [1, 2])
def test_thousands_of_commands_at_random_moments_give_one_legal_move_a_search(client, seed):
    rng = random.Random(seed)
    others = [
        *("stop", "stop", "stop", "stop", "clear", "debug", "info", "help"),
        *("u3tp", "u3tp", "u3tp", "u3tp-simple", "perft 2"),
        *(f"setoption -Threads {threads} -Hash {threads}" for threads in (1, 2, 3)),
        *(f"setoption -MultiPV {lines}" for lines in (1, 4)),
        *(f"setoption -Skill {skill}" for skill in (0, 20, 20)),
        *(f"setoption -Rules {rules}" for rules in ("standard", "codingame")),
        *(f"setconstraint -time {time}" for time in ("inf", "move 2ms", "total 20ms+1ms")),
        *(f"setconstraint -node {nodes}" for nodes in ("inf", "count 1", "count 999", "speed 99")),
    ]
    position, allowed = U3t(), []
    for _ in range(3000):
        moves = position.legal_moves()
        kind = rng.random()
        if kind < 0.25:
            client.send(rng.choice(["go", "go", "ponder"]))
            allowed.append([MOVE_NAMES[move] for move in moves] or ["none"])
        elif kind > 0.5:
            client.send(rng.choice(others))
        elif moves:
            position.play(move := rng.choice(moves))
            client.send(f"move {MOVE_NAMES[move]}")
        else:
            position = U3t()
            client.send("position startpos")
        if rng.random() < 0.5:
            time.sleep(rng.random() / 1000)
    client.send("stop", "help quit")
    client.wait_for("quit: ")

    process = psutil.Process(client.process.pid)
    before = sum(process.cpu_times()[:2])
    time.sleep(0.5)
    assert sum(process.cpu_times()[:2]) - before < 0.025

    client.process.stdin.close()
    assert (client.exit_code(), client.process.stderr.read()) == (0, "")
    answers = [parse_reply(line) or line[:5] for line in client.lines]
    answers = [answer.strip() for answer in answers if answer in (*MOVE_NAMES, "none", "none ")]
    assert len(answers) == len(allowed)
    assert all(map(list.__contains__, allowed, answers))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells how much memory is free")
def test_a_large_hash_is_in_memory_before_the_first_move_and_after_a_new_game(client):
    client.send("setoption -Hash 128", "position startpos", "u3tp", "perft 1")
    client.wait_for("nodes")
    assert psutil.Process(client.process.pid).memory_info().rss > 128 << 20
