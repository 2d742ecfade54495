import pytest

from harness import ENV, bomber, json_lines


def frames(*pairs):
    return "".join(f"START {label}\n{body}\nSTOP {label}\n" for label, body in pairs)


@pytest.mark.parametrize("example", ["bomberman", "u3t"])
def test_the_examples_run_even_where_bomber_is_not_on_the_path(example):
    flags = "--example", example, "--max-turns", 4, "--json"
    run = bomber("dispatch", *flags, env=ENV | {"PATH": "/usr/bin:/bin"})
    (result,) = json_lines(run.stdout)
    assert {player["status"] for player in result["players"]} == {"ok"}
    assert result["turns"] > 1


@pytest.mark.parametrize("label", ["action", "actions"])
def test_bomberman_speaks_the_sample_format_under_either_label(tmp_path, label):
    (tmp_path / "map").write_text("#####\n#1..#\n#...#\n#..2#\n#####\n")
    moves = [(f"{label} {t} {p}", "RB"[p - 1]) for t in (1, 2, 3) for p in (1, 2)]
    flags = "--map", tmp_path / "map", "--max-turns", 2
    run = bomber("engine", "bomberman", *flags, input=frames(("players", 2), *moves))
    assert run.returncode == 0
    assert frames(("settings", "NB_BOMBS 10\nBOMB_DURATION 6\nBOMB_RADIUS 5")) in run.stdout
    assert frames(("turn 2 1", "5 5\n#####\n#_1_#\n#___#\n#__6#\n#####")) in run.stdout
    assert run.stdout.endswith(frames(("turn 3 1", "WINNER -1"), ("turn 3 2", "WINNER -1")))


def test_no_action_is_too_long_for_the_engine():
    moves = [
        (f"action {t} {p}", "5" * (17 << 20 if t == p == 1 else 2)) for t in (1, 2) for p in (1, 2)
    ]
    run = bomber("engine", "u3t", input=frames(("players", 2), *moves))
    assert (run.returncode, run.stdout.count("WINNER 2")) == (0, 3)


def test_an_illegal_move_loses_at_u3t():
    moves = [(f"action {t} {p}", "55") for t in (1, 2) for p in (1, 2)]
    run = bomber("engine", "u3t", input=frames(("players", 2), *moves))
    assert run.stdout.endswith(frames(("turn 2 1", "WINNER 1"), ("turn 2 2", "WINNER 1")))
    assert run.stderr.startswith("seat 2 loses")


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("", 1, "the input ended"),
        (frames(("players", "two")), 1, "number of players"),
        (frames(("players", 9)), 2, "2 to 4"),
        (frames(("players", 2), ("action 5 5", "U")), 1, "expected 'START action 1 1'"),
    ],
)
def test_a_bad_dispatcher_gets_one_line(text, code, message):
    run = bomber("engine", "bomberman", input=text)
    assert (run.returncode, run.stderr.count("\n")) == (code, 1)
    assert message in run.stderr
