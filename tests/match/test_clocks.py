"""A bot is charged only for time in which it could run and had not answered."""

import time
from contextlib import ExitStack

import psutil
import pytest
from contest.contests import summary_of

from harness import json_lines, start_bomber, wait_until
from programs import GOOD, Game, program

U3TP = """
import threading
from bomber import U3tState
state = U3tState()
def chat():
    while True: os.write(1, b'.\\n' * 2000)
for line in sys.stdin:
    if line == 'u3tp\\n':
        os.write(1, b'u3tpok\\n')
        if sys.argv[1] == 'chatty': threading.Thread(target=chat, daemon=True).start()
    elif line.startswith('move'):
        state.step(9 * int(line[5]) + int(line[6]) - 10)
    elif line == 'go\\n':
        time.sleep(0.005)
        board, cell = divmod(state.legal_moves()[0], 9)
        os.write(1, b'bestmove %d%d\\n' % (board + 1, cell + 1))
"""


def test_a_rivals_output_is_not_on_a_bots_clock(tmp_path):
    engine = f"u3tp:{program(tmp_path / 'bot.py', U3TP).replace(' -S ', ' ')}"
    bots = f"{engine} chatty", f"{engine} quiet", "--name", "chatty", "--name", "quiet"
    options = "--total-ms", 1000, "--games", 2, "--workers", 1, "--log-kb", 1
    rows = summary_of("match", "u3t", *bots, *options)["standings"]
    assert [row["faults"] for row in rows if row["name"] == "quiet"] == [{}]


@pytest.mark.parametrize("with_bots", [False, True], ids=["host", "host and bots"])
@pytest.mark.parametrize("workers", [1, 2])
def test_a_stopped_host_costs_no_bot_its_time(tmp_path, workers, with_bots):
    code = """
    turn = 0
    for line in sys.stdin:
        if line.startswith('LEGAL'):
            turn += 1
            if turn == 2:
                open('thinking', 'w').close()
                while not os.path.exists('go'): time.sleep(0.01)
            send('action', line.split()[1])
    """
    bot = f"frames:{program(tmp_path / 'bot.py', code)}"
    options = "--total-ms", 2000, "--games", 1, "--workers", workers, "--oversubscribe", "--json"
    with start_bomber("match", "u3t", bot, "random", *options, cwd=tmp_path) as host:
        wait_until((tmp_path / "thinking").exists)
        tree = [psutil.Process(host.pid), *psutil.Process(host.pid).children(recursive=True)]
        with ExitStack() as later:
            for process in tree if with_bots else tree[:workers]:
                process.suspend()
                later.callback(process.resume)
            time.sleep(2.2)
        time.sleep(0.05)
        (tmp_path / "go").touch()
        player = json_lines(host.communicate()[0])[0]["players"][0]
    assert (player["status"], player["missed"]) == ("ok", 0)
    assert player["think_ms"] < 2000


def test_a_bot_that_is_always_late_is_not_the_fastest(tmp_path):
    code = (
        "for line in sys.stdin:\n if line == 'STOP turn\\n': time.sleep(0.3); send('action', 'U')"
    )
    bot = f"frames:{program(tmp_path / 'bot.py', code)}"
    options = "--move-ms", 100, "--max-turns", 4, "--games", 1, "--workers", 1, "--name", "late"
    rows = summary_of("match", "bomberman", bot, "idle", *options)["standings"]
    [row] = [row for row in rows if row["name"] == "late"]
    assert row["missed"] == 3
    assert row["longest_think_ms"] >= row["mean_think_ms"]
    assert row["mean_think_ms"] >= 100


def test_every_bot_gets_the_settings_before_any_turn_is_answered(tmp_path):
    code = """
    plain = frame
    def frame():
        label, body = plain()
        if label == 'settings':
            open(f'ready{os.getpid()}', 'w').close()
            while sum(name.startswith('ready') for name in os.listdir()) < 3: time.sleep(0.01)
        return label, body
    """
    game = Game(tmp_path, *[f"{code}{GOOD}"] * 3)
    assert [game.player(seat)["missed"] for seat in (1, 2, 3)] == [0] * 3
