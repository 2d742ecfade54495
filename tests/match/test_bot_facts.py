"""A bot's facts, from its stderr or from a function, to results, replays and exports."""

import random
from itertools import pairwise

import pytest

import bomber
from bomber._core import SeatClock
from bomber.match.bot_facts import FREE_LINES, LINES_PER_MOVE, FactReader
from bomber.match.journal import Journal, Log
from bomber.replay.reader import read_records
from bomber.replay.redaction import public_replay
from harness import linux_only
from programs import program

# It counts its moves before and after each, and says more once it is told the result.
COUNTING = """
def say(*words): print(*words, file=sys.stderr)
while True:
    label, body = frame()
    if label == "player":
        say("FACT pid", os.getpid())
        send("ready")
    elif label == "turn" and body[-1].startswith("LEGAL"):
        say("chatter " * 100, "\\nFACT before 1")
        send("action", body[-1].split()[1])
        say("FACT after 1")
    elif label == "turn":
        time.sleep({pause})
        say("FACT ended 1\\nFACT file /home/someone/model.bin")
"""


def read(*pieces, moves=0):
    said, seat = [], SeatClock.__new__(SeatClock)
    seat.moves = moves
    log = Log(Journal(lambda seat, line: said.append(line)), 1, "b", 1 << 20)
    reader = FactReader(log, seat)
    for piece in pieces:
        reader.write(piece)
    facts = reader.facts()
    log.flush()
    return facts, said


def test_facts_leave_the_log_wherever_the_stream_is_cut():
    text = b"FACT n 1\r\nFACTORY 2\na FACT n 9\n\nFACT n 2.5\nFACT m \x1b[2J\nFAC\nFACT n 1"
    rng = random.Random(1)
    for _ in range(300):
        cuts = [0, *sorted(rng.sample(range(len(text)), rng.randrange(40))), len(text)]
        facts, said = read(*(text[a:b] for a, b in pairwise(cuts)))
        assert facts == {"n": 4.5, "m": "\\x1b[2J"}
        assert said == ["[b] FACTORY 2", "[b] a FACT n 9", "[b] FAC"]


@pytest.mark.parametrize("piece", [1, 700, 9000])
def test_a_refused_line_is_counted_explained_once_and_left_in_the_log(piece):
    text = b"FACT seat 1\nFACT n 1\nFACT n " + b" " * 3000 + b"1\nFACT n 2\n"
    facts, said = read(*(text[at : at + piece] for at in range(0, len(text), piece)))
    assert facts == {"n": 3, "facts_unread": 2}
    assert len(said) == 3
    assert "a report has that column" in said[0]
    assert said[1] == "[b] FACT seat 1"
    assert len(said[2]) == len("[b] FACT n 1") + 3000


def test_a_flood_is_read_only_up_to_the_limit():
    facts, said = read(*[b"FACT n 1\n" * 7000] * 3, moves=2)
    most = FREE_LINES + 2 * LINES_PER_MOVE
    assert facts == {"n": most, "facts_unread": 21_000 - most}
    assert "10,000 lines" in said[0]


@pytest.mark.parametrize(
    ("reuse", "pause", "programs"),
    [(False, 0, 2), pytest.param(True, 0.01, 1, marks=linux_only), (True, 0.3, 2)],
)
def test_each_game_has_its_own_facts_past_the_logs_limit(tmp_path, reuse, pause, programs):
    bot = "frames:" + program(tmp_path / "bot.py", COUNTING.format(pause=pause))
    options = {"reuse": reuse, "log_kb": 1, "move_ms": 30_000, "workers": 1}
    bomber.run_series("u3t", [bot, "random"], games=2, out=tmp_path / "run", **options)
    pids = set()
    for path in (tmp_path / "run").rglob("*.jsonl"):
        result = bomber.read_replay(path).result
        (player,) = (each for each in result.players if each.name != "random")
        facts = dict(player.facts)
        pids.add(facts.pop("pid"))
        counts = {"before": player.moves, "after": player.moves, "ended": 1}
        assert facts == counts | {"file": "/home/someone/model.bin"}
        for seats, file in ([player.seat], "model.bin"), ([3 - player.seat], None):
            header, records = read_records(path)
            *_, end = public_replay(header, (event for _, event in records), seats)[1]
            shown = end.result.players[player.seat - 1].facts
            assert (shown.get("file"), bool(shown)) == (file, bool(file))
    assert len(pids) == programs


def test_facts_that_come_too_late_for_a_kept_program_never_count_for_the_next_game(tmp_path):
    code = "".join(line for line in COUNTING.splitlines(True) if "def" in line or "say" not in line)
    # Only the first game's end is slow.
    code = code.format(pause="0.4 * (not os.path.exists(__file__ + '~'))")
    code += "        open(__file__ + '~', 'w'); say('FACT ended 1')"
    bot = "frames:" + program(tmp_path / "bot.py", code)
    options = {"reuse": True, "move_ms": 30_000, "workers": 1, "out": tmp_path / "run"}
    bomber.run_series("u3t", [bot, "random"], games=3, **options)
    results = [bomber.read_replay(path).result for path in sorted(tmp_path.rglob("*.jsonl"))]
    facts = [each.facts for result in results for each in result.players if each.name != "random"]
    assert facts == [{}, {"ended": 1, "facts_unread": 1}, {"ended": 1}]


def test_a_function_gives_facts_in_a_seat_and_writes_them_outside_one(capsys):
    def counting(seen):
        bomber.fact("calls", 1)
        return seen.legal[0]

    result = bomber.run_match("u3t", [counting, "random"])
    assert [player.facts for player in result.players] == [{"calls": result.players[0].moves}, {}]
    bomber.fact("note", "a\nFACT n 1")
    assert capsys.readouterr().err == "FACT note a\\nFACT n 1\n"
    with pytest.raises(ValueError, match="cannot name a fact"):
        bomber.fact("two words", 1)


def test_the_built_in_games_tell_how_they_began(tmp_path):
    (tmp_path / "openings").write_text("55 51 15")
    (tmp_path / "map").write_text("#######\n#1.RbK#\n#..R.r#\n#....2#\n#######")
    bots = ["random", "random"]
    result = bomber.run_match("u3t", bots, openings=tmp_path / "openings")
    assert result.facts == {"first_move": "55", "opening": "55 51 15"}
    result = bomber.run_match("bomberman", bots, map_path=tmp_path / "map")
    assert result.facts == {"rocks": 3, "power_ups": 3}
