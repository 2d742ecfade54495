"""Scripts piped into the real command."""

import json
import re
import subprocess

import pytest

from bomber._core import U3t
from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.referee import U3tReferee
from bomber.games.u3t.u3tp import MOVE_NAMES, parse_reply
from harness import BIN, ENV, bomber, reference_file

BY_NODES = "setconstraint -time inf -node count 20000"
FIVE_MOVES = "position startpos moves 55 51 13 37 72"
FIVE_MOVES_TEXT = "..X" + "." * 21 + "O.....O.........X..............X" + "." * 25 + "2"


def answers(*commands, arguments=(), complaints=0):
    done = bomber("u3tp", *arguments, input="\n".join(commands))
    assert (done.returncode, len(done.stderr.splitlines())) == (0, complaints), done.stderr
    return done.stdout.splitlines()


def field(line, name):
    words = line.split()
    return words[words.index(name) + 1]


def final_reports(lines):
    """The last `info` line of each search."""
    return [lines[at - 1] for at, line in enumerate(lines) if line.startswith("bestmove")]


def late_game(seed, moves_left, rules="standard"):
    """The command that sets up a random game shortly before its end, and that position."""
    referee = U3tReferee(U3tGame(rules, opening_plies=40), seed)
    while referee.acting:
        referee.play([MOVE_NAMES[referee.position.legal_moves()[0]]])
    moves = referee.history[: len(referee.history) - moves_left]
    position = U3t(rules == "codingame")
    for move in moves:
        position.play(MOVE_NAMES.index(move))
    return f"position startpos moves {' '.join(moves)}", position


def open_cells(position):
    text, boards = position.text(), position.boards()
    return sum(text[at] == boards[at // 27 * 3 + at % 9 // 3] == "." for at in range(81))


def solve(position):
    """100 less the distance for the mover's win, the negative of that for a loss, or 0."""
    if position.result is not None:
        return 100 * (-position.result if position.to_move else position.result)
    values = []
    for move in position.legal_moves():
        child = position.copy()
        child.play(move)
        value = -solve(child)
        values.append(value - (value > 0) + (value < 0))
    return max(values)


def test_each_handshake_gets_its_reply_alone_and_switches_the_mode():
    lines = answers("u3tp", "u3tp-simple", BY_NODES, "go", "u3tp", "go")
    assert lines[:2] == ["u3tpok", "u3tp-simpleok"]
    assert re.fullmatch(r"[1-9]{2} -?[01]\.\d+", lines[2])
    assert lines[3] == "u3tpok"
    assert all(line.startswith("info depth ") for line in lines[4:-1])
    assert re.fullmatch(r"bestmove [1-9]{2}", lines[-1])


def test_the_second_name_starts_the_same_engine():
    done = subprocess.run([BIN / "u3tp-engine"], input=b"u3tp\n", capture_output=True, env=ENV)
    assert done.stdout == b"u3tpok\n"


def test_help_covers_every_command():
    names = "u3tp u3tp-simple help info setoption setconstraint clear position move go ponder"
    names = [*names.split(), "stop", "debug", "eval", "perft", "quit"]
    assert [line.split()[0] for line in answers("help")[1:]] == names
    topics = answers(*(f"help {name}" for name in names))
    assert [line.split()[0].rstrip(":") for line in topics if line[0] != " "] == names
    assert not any(map(parse_reply, topics))


def test_options_are_set_in_any_letter_case_and_listed():
    lines = answers(
        "setoption -THREADS 2 -hash 3 -Rules CodinGame",
        "info",
        "setoption",
        arguments=["-o", "Skill=4"],
    )
    assert lines[0].startswith("id name bomber")
    assert lines[1:9] == lines[9:]
    assert {field(line, "name"): field(line, "value") for line in lines[9:]} == {
        "Threads": "2",
        "Hash": "3",
        "MultiPV": "1",
        "MoveOverhead": "5",
        "Skill": "4",
        "Seed": "0",
        "Rules": "codingame",
        "OwnBook": "false",
    }


@pytest.mark.parametrize("option", ["Threads=0", "Threads", "Colour=red"])
def test_a_bad_option_on_the_command_line_is_bad_usage(option):
    done = bomber("u3tp", "-o", option, input="")
    assert done.returncode == 2
    assert option.split("=")[0].lower() in done.stderr.lower()


def test_debug_shows_the_board_and_the_limits():
    assert answers(FIVE_MOVES, "setconstraint -node speed 9 -time custom 3/2s+1s", "debug") == [
        ". . X | * * * | . . .",
        ". . . | * * * | . . .",
        ". . . | * * * | O . .",
        "------+-------+------",
        ". . . | O . . | . . .     . . .",
        ". . . | . X . | . . .     . . .",
        ". . . | . . . | . . .     . . .",
        "------+-------+------",
        ". X . | . . . | . . .",
        ". . . | . . . | . . .",
        ". . . | . . . | . . .",
        "O to move in board 2",
        f"position {FIVE_MOVES_TEXT}",
        "rules standard",
        "time total 2000ms+1000ms-0ms for 3 moves",
        "node speed 9",
    ]


def test_a_bad_command_changes_nothing_and_gets_one_line():
    bad = [
        "fly\x1b[2J",
        "move 55",
        "move 0",
        "position startpos moves 55 55",
        "position " + "X" * 81 + "-",
        "position ...",
        "setoption -Threads 2 -Hash 0",
        "setoption -Rules chess",
        "setconstraint -node count 5 -time move 5",
        "help me",
        "go -moves 21 55",
        "setconstraint -depth 3 -time 5",
        "move 21" + " " * 10_000 + "move 21",
    ]
    state = ["debug", "info"]
    done = bomber("u3tp", input="\n".join([FIVE_MOVES, *bad, *state]))
    assert done.stdout.splitlines() == answers(FIVE_MOVES, *state)
    assert len(done.stderr.splitlines()) == len(bad)
    assert "\x1b" not in done.stderr
    assert "X has 81 marks and O has 0" in done.stderr


def test_input_is_read_as_people_save_it():
    script = b"\xef\xbb\xbfU3TP\r\n\r\n  move\t55 \r\n\xff\r\nperft 1"
    assert bomber("u3tp", input=script, text=False).stdout == b"u3tpok\nnodes 8\n"


def test_perft_counts_in_full_before_quit():
    lines = answers("perft 0", "perft 7", f"position {FIVE_MOVES_TEXT}", "perft 1", "quit")
    assert lines == ["nodes 1", "nodes 33782544", "nodes 9"]


def test_perft_by_move_counts_what_follows_each():
    *rows, total = answers(FIVE_MOVES, "perft 4 -divide")
    names = [f"2{cell}" for cell in range(1, 10)]
    counts = answers(*(f"{FIVE_MOVES} {name}\nperft 3" for name in names))
    assert rows == [count.replace("nodes", name) for name, count in zip(names, counts, strict=True)]
    assert [total] == answers(FIVE_MOVES, "perft 4")


def test_a_depth_alone_ends_a_search_and_can_be_lifted():
    script = FIVE_MOVES, "setconstraint -time inf -depth 7", "go"
    lines = answers(*script, BY_NODES + " -depth inf", "go")
    limited, lifted = (int(field(report, "depth")) for report in final_reports(lines))
    assert limited == 7 < lifted


def test_only_the_given_moves_are_searched_and_only_once():
    lines = answers(BY_NODES, FIVE_MOVES, "setoption -MultiPV 81", "go -moves 29 23 23", "go")
    end = next(at for at, line in enumerate(lines) if line.startswith("bestmove"))
    assert {field(line, "line") for line in lines[:end]} == {"23", "29"}
    assert len({field(line, "line") for line in lines[end + 1 : -1]}) == 9


def test_the_static_score_is_what_a_search_of_one_move_sees():
    [report] = final_reports(answers(FIVE_MOVES, "setconstraint -depth 1", "go -moves 25"))
    [static] = answers(f"{FIVE_MOVES} 25", "eval")
    assert float(field(static, "eval")) == -float(field(report, "score")) != 0
    command, position = late_game(1, 0)
    result = -position.result if position.to_move else position.result
    assert answers(command, "eval") == [f"eval {result:z.3f}"]


def test_perft_agrees_with_the_reference():
    cases = list(map(json.loads, reference_file("u3t-perft.jsonl").read_text().splitlines()))
    cases = [case for case in cases if len(case["perft"]) > 2]
    script = [f"position startpos moves {case['moves']}\nperft 3" for case in cases]
    assert answers(*script) == [f"nodes {case['perft'][2]}" for case in cases]


def test_a_search_does_not_play_its_move():
    assert answers(BY_NODES, "go", "ponder", "perft 1")[-1] == "nodes 81"


def test_a_search_by_nodes_is_repeatable_and_learns_until_cleared():
    lines = answers(BY_NODES, FIVE_MOVES, "go", "go", "clear", "go", FIVE_MOVES, "go")
    first, second, cleared, reset = (
        re.sub(r"speed \d+ time \d+", "", line) for line in final_reports(lines)
    )
    assert first == cleared == reset != second
    assert 20_000 <= int(field(first, "nodes")) < 21_000
    assert int(field(second, "depth")) >= int(field(first, "depth"))


def test_the_speed_cap_holds():
    (report,) = final_reports(answers("setconstraint -node speed 5000 -time move 200ms", "go"))
    assert 0 < int(field(report, "nodes")) < 1200


def test_a_total_stated_once_is_counted_down():
    lines = answers("u3tp-simple", "setconstraint -time total 1s", "go", "go", "debug")
    assert 0 <= int(re.fullmatch(r"time total (\d+)ms\+0ms-0ms", lines[-2])[1]) < 980


def test_multipv_gives_different_moves_best_first():
    lines = answers(BY_NODES, FIVE_MOVES, "setoption -MultiPV 81", "go")
    reports = lines[-10:-1]
    assert [field(line, "multipv") for line in reports] == list("123456789")
    assert sorted(field(line, "line") for line in reports) == [f"2{cell}" for cell in range(1, 10)]
    scores = [float(field(line, "score")) for line in reports]
    assert scores == sorted(scores, reverse=True)
    assert lines[-1] == f"bestmove {field(reports[0], 'line')}"


@pytest.mark.parametrize("rules", ["standard", "codingame"])
def test_a_proved_result_is_reported_with_its_distance(rules):
    games = [late_game(seed, 2 + seed % 3, rules) for seed in range(150)]
    games = [(command, position) for command, position in games if open_cells(position) <= 7]
    searches = [f"{command}\ngo" for command, _ in games]
    lines = answers(f"setoption -Rules {rules}", BY_NODES, *searches, "u3tp-simple", *searches)
    seen = set()
    for (_, position), report, simple in zip(
        games, final_reports(lines), lines[-len(games) :], strict=True
    ):
        value = solve(position)
        sign = (value > 0) - (value < 0)
        seen.add(sign)
        proof = f"{'win' if value > 0 else 'loss'} distance {100 - abs(value)}" if value else "draw"
        assert f"score {sign:.3f} proved {proof} line" in report
        assert float(simple.split()[1]) == (-sign if position.to_move else sign)
    assert seen >= {-1, 1}


def test_a_finished_game_has_no_move():
    command, position = late_game(1, 0)
    lines = answers(command, "go", "ponder", "move 11", "u3tp-simple", "go", complaints=1)
    assert lines == [*["bestmove none"] * 2, "u3tp-simpleok", f"none {position.result:.3f}"]


def test_a_change_of_rules_keeps_the_position():
    games = (late_game(seed, 0, "codingame") for seed in range(100))
    command = next(c for c, p in games if p.result == 1 and U3t.from_text(p.text()).result == 0)
    lines = answers(command, "debug", "setoption -Rules codingame", "debug")
    assert (lines[11], lines[27]) == ("the game is drawn", "X has won")


def test_a_lower_skill_finds_the_best_move_less_often():
    searches = [
        f"position {U3tReferee(U3tGame(opening_plies=24), seed).position.text()}\ngo"
        for seed in range(60)
    ]

    def moves(*options):
        script = ["u3tp-simple", BY_NODES, "setoption -Hash 1", *searches]
        return [line[:2] for line in answers(*script, arguments=options)[1:]]

    best = moves()
    beginner, strong = moves("-oSkill=0"), moves("-oSkill=16")
    assert sum(map(str.__eq__, beginner, best)) + 5 < sum(map(str.__eq__, strong, best))
    assert beginner == moves("-oSkill=0") != moves("-oSkill=0", "-oSeed=1")
