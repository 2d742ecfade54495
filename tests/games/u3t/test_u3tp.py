import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bomber.games.u3t.u3tp import (
    Bare,
    GameTime,
    Help,
    MoveTime,
    NodeConstraint,
    NoTimeLimit,
    Perft,
    PlayMove,
    Position,
    SearchMoves,
    SetConstraint,
    SetOption,
    Stage,
    is_handshake_reply,
    parse_command,
    parse_reply,
)

EMPTY = "." * 81 + "-"

COMMANDS = {
    " \r\n": None,
    "  GO \r\n": Bare("go"),
    "help Move": Help("move"),
    "move 35": PlayMove(22),
    "perft 3": Perft(3),
    "perft -Divide 3": Perft(3, by_move=True),
    "go -moves 11 35": SearchMoves("go", (0, 22)),
    "setconstraint -depth inf": SetConstraint(None, None, 0),
    "setoption": SetOption(()),
    "setoption -Threads 2 -HASH 64": SetOption((("threads", "2"), ("hash", "64"))),
    "position startpos": Position(None),
    "position startpos moves 11 12": Position(None, (0, 1)),
    f"position -notation custom {EMPTY}": Position(EMPTY),
    f"position x{EMPTY[1:]} -notation custom": Position(f"X{EMPTY[1:]}"),
    "setconstraint": SetConstraint(None, None),
    "setconstraint -time move 1.5s": SetConstraint(MoveTime(1500), None),
    "setconstraint -time move 1d": SetConstraint(MoveTime(86_400_000), None),
    "setconstraint -node count 9 -time inf": SetConstraint(NoTimeLimit(), NodeConstraint(count=9)),
    "setconstraint -node speed 50000": SetConstraint(None, NodeConstraint(speed=50_000)),
    "setconstraint -node inf": SetConstraint(None, NodeConstraint()),
    "setconstraint -time total 45m+30s-1s": SetConstraint(
        GameTime((Stage(2_700_000, 30_000, 1000),)), None
    ),
    "setconstraint -time total 1h-5ms": SetConstraint(GameTime((Stage(3_600_000, 0, 5),)), None),
    "setconstraint -time custom 40/90m+30s,30m": SetConstraint(
        GameTime((Stage(5_400_000, 30_000, moves=40), Stage(1_800_000))), None
    ),
}


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_is_read(line):
    assert parse_command(line) == COMMANDS[line]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("fly", "unknown command 'fly'"),
        ("go 5", "go: nothing may follow"),
        ("move", "expected one move"),
        ("move 50", "'50' is not a move"),
        ("perft -1", "from 0 to 81"),
        ("position", "expected `startpos`"),
        ("position -notation fen startpos", "the only -notation"),
        ("setoption Hash 1", "starts with a dash"),
        ("setoption -Hash", "one value after -hash"),
        ("setconstraint -time move 500", "'500' is not a duration"),
        ("setconstraint -time move nanms", "not a duration"),
        ("setconstraint -time total +1s", "not a duration"),
        ("setconstraint -time total 1s+1s+1s", "MAIN[+INCREMENT][-DELAY]"),
        ("setconstraint -time custom 1s,1s", "every stage but the last"),
        ("setconstraint -time custom 0/1s", "from 1 to 1000"),
        ("setconstraint -time inf -time inf", "given twice"),
        ("setconstraint -node count 0", "from 1 to"),
        ("setconstraint -node count " + "9" * 5000, "from 1 to"),
        ("setconstraint -plies 3", "unknown parameter -plies"),
        ("setconstraint -depth 0", "from 1 to 250"),
        ("go -moves", "go: nothing may follow it but"),
        ("ponder -moves 55 5", "'5' is not a move"),
        ("perft 0 -divide", "from 1 to 81"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_command_is_refused_with_the_reason(line, reason):
    with pytest.raises(ValueError, match=re.escape(reason)):
        parse_command(line)


WORDS = st.sampled_from(sorted({word for line in COMMANDS for word in line.split()}))


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.sampled_from(["help", "move", "perft", "position", "setoption", "setconstraint"]),
    st.lists(WORDS | st.text("019²-+/,.ms", max_size=6), max_size=5),
)
def test_no_line_raises_anything_but_value_error(name, words):
    with contextlib.suppress(ValueError):
        assert parse_command(" ".join([name, *words])) is not None


@pytest.mark.parametrize(
    ("line", "move"),
    [
        ("bestmove 35\r\n", "35"),
        ("bestmove 35 ponder 51", "35"),
        ("bestmove none", "none"),
        ("35 0.12", "35"),
        (" 35 -1e-05\n", "35"),
        ("35", "35"),
        ("00 0", "00"),
        ("", None),
        ("bestmove", None),
        ("u3tpok", None),
        ("info depth 3 line 35 51", None),
        ("64 MB of hash", None),
    ],
)
def test_a_reply_gives_its_move(line, move):
    assert parse_reply(line) == move


def test_either_handshake_reply_is_known():
    lines = ["u3tpok\r\n", "u3tp-simpleok", "u3tp", ""]
    assert [is_handshake_reply(line) for line in lines] == [True, True, False, False]
