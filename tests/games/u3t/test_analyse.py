"""Games as text, and `bomber analyse --review`."""

import pytest

from bomber import U3tState, analyse, read_replay
from bomber._core import Random, U3t
from bomber.games.u3t.evaluation import evaluate_move
from bomber.games.u3t.notation import NotationError, read_game
from bomber.games.u3t.u3tp import MOVE_NAMES
from harness import bomber, json_lines

AFTER_55 = "." * 40 + "X" + "." * 40 + "5"


@pytest.mark.parametrize(
    "text",
    [
        "55 51 15",
        " 55;51,\r\n\n15 ",
        "1. 55 51?! 2.15!! {a remark (55)} 1-0",
        "55, 51, 15.",
        "55. 51. 15...",
        "55.51.15",
        '#1 of the club\r\n[Engine "mine"] [Result "1-0"] 55 51 15 #2 was better',
        "1) 55 51 2) 15",
        "1. 55 2. 51 3. 15",
        "1. 55 51. 2. 15.",
        "1. 55 1\N{HORIZONTAL ELLIPSIS} 51 2. 15 *",
        "55-51-15",
        "55 -> 51 \N{RIGHTWARDS ARROW} 15",
        "[55, 51, 15]",
        "['55', \"51\", '15']",
        "\ufeffMoves: 555115",
        "position startpos moves 55 51 15  # from u3tp",
        '[Event "club"]\n1. 55 (1. 11 12) 1... 51 (1... 52 (1... 53)) 2. 15',
    ],
)
def test_moves_are_read_as_people_write_them(text):
    assert read_game(text).main_line() == ["55", "51", "15"]


def test_no_move_is_taken_for_a_move_number():
    for seed in range(40):
        position, rng, moves = U3t(), Random(seed), []
        while position.result is None:
            moves.append(MOVE_NAMES[move := position.random_move(rng)])
            position.play(move)
        by_pairs = [
            f"{at // 2 + 1}. {move}" if at % 2 == 0 else move for at, move in enumerate(moves)
        ]
        by_moves = [f"{at}) {move}" for at, move in enumerate(moves, 1)]
        for text in ". ".join(moves) + ".", "-".join(moves), " ".join(by_pairs), " ".join(by_moves):
            assert read_game(text).main_line() == moves


def test_tags_and_remarks_are_kept_with_their_moves():
    tree = read_game('[Engine "mine"] # first\r\n1. 55?! {bold} (1. 11 {safe}) {still} 51 0-1')
    assert (tree.tags, tree.remarks) == ([("Engine", "mine")], ["# first"])
    remarks = [branch.remarks for branch in tree.branches]
    assert remarks == [["?!", "{bold}", "{still}"], ["{safe}"], ["{0-1}"]]


def test_a_position_and_rules_may_come_first():
    tagged = read_game(f'[rules "CodinGame"] [Position "{AFTER_55.lower()}"] 1... 51')
    assert tagged == read_game(f"position {AFTER_55} moves 51", "codingame")
    assert (tagged.start, tagged.rules, tagged.main_line()) == (AFTER_55, "codingame", ["51"])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("55 51\n77 00", 2, "move 3 (77): the move must be in board 1"),
        ("55 (11 99)", 1, "move 2 in a variation (99)"),
        ("1. 55 51 2. 15 59 3. 77", 1, "move 3 of X (77)"),
        ("55 5l", 1, "move 2 (5l): '5l' is not a move"),
        ("1. 55 51 12. 25", 1, "the move number 12 stands where move 2 is due"),
        ("55 51 7. 15", 1, "the move number 7 stands"),
        ("55 51 155", 1, "'155' is not a move"),
        ("55 #2 51", 1, "'#2' is not a move"),
        ("55 {51", 1, "'{' is not a move"),
        ('[Rule "codingame"] 55', 1, "the tag 'Rule' looks like a slip for Rules"),
        ('[Opening "55 51"]', 1, "a count of moves"),
        ("55\nposition startpos moves 51", 2, "before the moves"),
        ("55 (11", 1, "never closed"),
        ("55 )", 1, "closes no variation"),
        ("(55)", 1, "must follow"),
        (f"55\n\n{AFTER_55}", 3, "before the moves"),
        ('[Rules "chess"]', 1, "standard or codingame"),
        ("55 " + "(11 " * 300, 1, "limit of 200"),
    ],
)
def test_the_first_thing_wrong_is_named(text, line, cause):
    with pytest.raises(NotationError) as caught:
        read_game(text)
    assert (caught.value.line, cause in str(caught.value)) == (line, True)


def test_giving_up_a_proved_win_is_a_blunder_and_keeping_it_costs_nothing():
    blunders = 0
    for seed in range(12):
        position, rng, earlier = U3t(), Random(seed), []
        while position.result is None:
            earlier.append(position.copy())
            position.play(position.random_move(rng))
        before = earlier[-2]
        lines = analyse(U3tState.from_text(before.text()), nodes=100_000, lines=81).lines
        for line in lines if lines[0].proved == "win" else ():
            verdict = evaluate_move(before, MOVE_NAMES[line.moves[0]]).verdict
            if line.proved:
                expected = {"win": (0, None), "draw": (1, "blunder"), "loss": (2, "blunder")}
                assert (verdict.loss, verdict.judgement) == expected[line.proved]
                blunders += line.proved != "win"
    assert blunders


def test_a_review_has_every_move_and_blames_nobody_for_the_opening(tmp_path):
    flags = "--nodes", 500, "--games", 2, "--seed", 1, "--workers", 1, "--out", tmp_path
    bomber("match", "u3t", "search", "random", *flags)
    replay = tmp_path / "replays/000001.jsonl"
    moves = json_lines(bomber("analyse", replay, "--review", "--json", "--nodes", 5000).stdout)
    assert [move["move"] for move in moves[4:]] == [
        MOVE_NAMES[m] for m in read_replay(replay).moves
    ]
    assert [move["ply"] for move in moves if move["opening"]] == [1, 2, 3, 4]
    losses = [move["loss"] for move in moves[4:] if move["side"] == "O"]
    last_line = bomber("analyse", replay, "--review", "--nodes", 5000).stdout.splitlines()[-1]
    assert last_line.startswith("O (random): ")
    assert last_line.endswith(f"mean loss {sum(losses) / len(losses):.3f}")


def test_a_dispatch_on_our_engine_is_reviewed_and_another_game_is_refused(tmp_path):
    (tmp_path / "a.cfg").write_text("bomber engine u3t\nbomber bot random\nbomber bot random")
    winner = bomber("dispatch", "a.cfg", "--replay", "a.jsonl", cwd=tmp_path).stdout.strip()
    moves = json_lines(bomber("analyse", "a.jsonl", "--json", "--nodes", 100, cwd=tmp_path).stdout)
    assert moves[-1]["score"] == {"1": 1, "2": -1, "-1": 0}[winner]
    flags = "--players", "idle,idle", "--games", 1, "--max-turns", 1, "--replay", "b.jsonl"
    bomber("serve-tcp", *flags, cwd=tmp_path)
    run = bomber("analyse", "b.jsonl", cwd=tmp_path)
    assert (run.returncode, run.stderr) == (
        2,
        "b.jsonl: a replay of Bomberman; only u3t can be analysed\n",
    )


def test_a_bad_file_of_moves_is_refused_by_its_line(tmp_path):
    (tmp_path / "game.txt").write_text("\ufeff55 51\r\n15 77\r\n")
    run = bomber("analyse", "game.txt", "--review", cwd=tmp_path)
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr == "game.txt:2: move 4 (77): the move must be in board 5\n"
