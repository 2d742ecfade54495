"""No bot voids a contest's game by giving an engine no action."""

import json

import pytest

from harness import bomber
from programs import Game, program

# It adds up the seats' numbers, and so crashes on NOACTION.
ENGINE = """
totals = dict.fromkeys(range(1, int(frame()[1][0]) + 1), 0)
send('settings')
for turn in 1, 2, 3:
    for seat in totals:
        send(f'turn {turn} {seat}', turn, '#' * totals[seat])
        totals[seat] += int(frame()[1][0])
send('result', 'SCORES', *totals.values())
"""
# It says so when it starts, and does something else in one turn.
BOT = """
open('starts', 'a').write('{0}')
for turn in turns():
    if turn == {1}: {2}
    send('action', {0})
"""
FIRST, SECOND = BOT.format(1, 0, "pass"), BOT.format(2, 0, "pass")


def play(folder, engine, *bots, flags=()):
    commands = [f"frames:{program(folder / f'bot{n}.py', bot)}" for n, bot in enumerate(bots)]
    flags = "--game-seed", 1, "--games", 1, "--workers", 1, "--out", "out", "--json", *flags
    game = f"engine:{program(folder / 'engine.py', engine)}"
    return bomber("match", game, *commands, *flags, cwd=folder)


@pytest.mark.parametrize(
    ("engine", "turn", "deed", "status"),
    [
        (ENGINE, 1, "sys.exit(3)", "crashed"),
        (ENGINE, 2, "sys.exit()", "crashed"),
        (ENGINE, 2, "time.sleep(99)", "timeout"),
        (
            ENGINE.replace("[0])\nsend('r", "[0]); send('fault 1'); send('turn')\nsend('r"),
            0,
            0,
            "illegal",
        ),
    ],
    ids=["out at the first action", "out later", "late once", "put out by the engine"],
)
def test_the_bot_is_last_and_the_others_tie(tmp_path, engine, turn, deed, status):
    flags = "--clock", f"1:move_ms={100 if status == 'timeout' else 0}"
    flags += ("--action-label", "action") if status == "illegal" else ()
    done = play(tmp_path, engine, BOT.format(9, turn, deed), FIRST, SECOND, flags=flags)
    assert done.returncode == 0, done.stderr
    [replay] = (tmp_path / "out/replays").iterdir()
    result = json.loads(bomber("verify", replay, "--json").stdout)["result"]
    seats = [(player["rank"], player["status"]) for player in result["players"]]
    assert seats == [(3, status), (1, "ok"), (1, "ok")]
    assert (result["winner"], result["reason"]) == (None, "forfeit")
    assert "the engine failed" in (tmp_path / "out/logs/000001.log").read_text()
    assert (tmp_path / "starts").read_text().count("1") == 1  # the game did not start again


def test_a_bot_that_was_late_earlier_is_not_blamed(tmp_path):
    engine = """
    frame(); send('settings')
    for turn in 1, 2: send(f'turn {turn} 1', turn); frame()
    open('go', 'w')
    for turn in range(3, 999):
        send(f'turn {turn} 1', turn)
        if frame()[1] == ['9']: sys.exit('a fault of its own')
    """
    late = BOT.format(9, 2, "[time.sleep(0.01) for _ in iter(lambda: os.path.exists('go'), True)]")
    done = play(tmp_path, engine, late, FIRST, flags=["--move-ms", 100, "--strikes", 0])
    assert (done.returncode, done.stderr.count("is scored for nobody")) == (1, 1)
    assert "a fault of its own" in done.stderr


def test_dispatch_shows_the_engines_error(tmp_path):
    game = Game(tmp_path, BOT.format(9, 2, "sys.exit()"), FIRST, engine=ENGINE)
    assert (game.exit_code, game.result) == (1, None)
    assert "ValueError" in game.log
