"""`--prove-nodes`. Nothing here depends on how soon the search finds a proof."""

import json
import shlex
import time
from pathlib import Path

import pytest

from bomber import read_replay, run_match, run_series
from bomber._core import Random, U3t
from bomber.contest.tournament_file import read_tournament
from bomber.games.u3t import prover
from bomber.games.u3t.openings import written_opening
from bomber.games.u3t.prover import U3tProver, claimed_result
from bomber.web.recording import read_recording
from harness import BOMBER, bomber, json_lines, reference_file
from programs import program

STORED = Path(__file__).parent / "proved"  # written by release 0.2; never make them anew
BUDGETS = 1, 10, 40, 150, 600, 3000  # a search that is cut short must not be wrong either


def claims(position):
    found = (U3tProver(position, nodes).find() for nodes in BUDGETS)
    return {claimed_result(claim) for claim in found if claim}


def best_play(position, known):
    """The result for X, by the rules alone."""
    if position.result is not None:
        return position.result
    if (text := position.text()) not in known:
        sign = -1 if position.to_move else 1
        known[text] = -sign
        for move in position.legal_moves():
            child = position.copy()
            child.play(move)
            known[text] = sign * max(sign * known[text], sign * best_play(child, known))
            if known[text] == sign:
                break
    return known[text]


def play(seed=0, bots=("random", "random"), **options):
    return run_match("u3t", bots, **{"seed": seed, "prove_nodes": 1000, **options})


def test_claims_agree_with_the_solved_positions():
    rows, proved = json_lines(reference_file("u3t-solved.jsonl").read_text()), 0
    for row in rows:
        position = written_opening(row["moves"], False)[0]
        found = claims(position)
        assert found <= {-row["value"] if position.to_move else row["value"]}, row
        proved += len(found)
    assert proved > len(rows) / 3


@pytest.mark.parametrize("codingame", [False, True])
def test_claims_agree_with_brute_force(codingame):
    rng, results = Random(1), []
    while len(results) < 60:
        position = U3t(codingame)
        while position.result is None and prover._open_cells(position) > 10:
            position.play(position.random_move(rng))
        if position.result is None:
            results.append(best_play(position, {}))
            assert claims(position) == {results[-1]}, position.text()
    assert set(results) == {-1, 0, 1}


def test_a_game_ends_at_the_same_turn_whatever_was_played_before():
    ends = {seed: play(seed) for seed in range(8)}
    assert [play(seed).turns for seed in reversed(ends)][::-1] == [e.turns for e in ends.values()]
    proved = {seed: end.turns for seed, end in ends.items() if end.reason == "proved"}
    assert len(proved) > 4
    assert all(turns < play(seed, prove_nodes=0).turns for seed, turns in proved.items())


def test_a_game_with_a_turn_limit_is_played_out():
    assert play(max_turns=81).reason in ("line", "no_line")


def test_a_proof_is_on_no_clock(monkeypatch):
    find = U3tProver.find
    monkeypatch.setattr(U3tProver, "find", lambda self: time.sleep(0.1) or find(self))
    result = play(openings=STORED / "won.txt")
    assert result.reason == "proved"
    assert max(player.think_ms for player in result.players) < 100


def test_a_bot_that_cannot_play_is_not_given_a_result(tmp_path):
    code = "for line in sys.stdin: print('bestmove 00' if line == 'go\\n' else 'u3tpok')"
    broken = "u3tp:" + program(tmp_path / "bot.py", code)
    for bots, winner in ((broken, "search"), 2), (("search", broken), 1):
        result = play(bots=bots, openings=STORED / "won.txt", nodes=100, move_ms=30_000)
        assert (result.winner, result.players[2 - winner].status) == (winner, "illegal")


@pytest.mark.parametrize("name", ["x-wins", "o-wins-codingame", "draw"])
def test_a_stored_proof_holds_in_this_release(name):
    path = STORED / f"{name}.jsonl"
    replay = read_replay(path)
    assert (replay.result.reason, replay.result.winner) == ("proved", {"x": 1, "o": 2}.get(name[0]))
    assert not list(replay.states())[-1].over
    for seats in None, ():
        assert read_recording(path, seats).ending.reason == "proved"


def test_the_commands_open_a_proved_game(tmp_path):
    path = STORED / "x-wins.jsonl"
    assert "the result is proved again; seat 1" in bomber("verify", path).stdout
    assert bomber("view", path, "--export", tmp_path / "game.html").returncode == 0
    done = bomber("rerun", path, "--seat", 2, "--protocol", "frames")
    assert done.stdout.endswith("WINNER 1\nSTOP turn\n"), done.stderr


def test_a_forged_proof_is_refused(tmp_path, monkeypatch):
    header, *turns, proof, end = json_lines((STORED / "x-wins.jsonl").read_text())

    def check(message, *lines):
        (tmp_path / "g.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
        with pytest.raises(ValueError, match=message):
            read_replay(tmp_path / "g.jsonl")

    def having(**settings):
        return header | {"game": header["game"] | settings}

    check("result is 'X wins', not 'O wins'", header, *turns, proof | {"body": "O wins"})
    check("'X' is not a result", header, *turns, proof | {"body": "X"})
    check(
        "winner is 1, not 2", header, *turns, proof, end | {"result": end["result"] | {"winner": 2}}
    )
    check("the game is not over", header, *turns, end)
    check("over before its proof", header, *turns, proof, proof)
    check("over before it", header, *turns, proof, turns[-1])
    check("no such statement", having(prove_nodes=0), *turns, proof)
    check("prove_nodes must be", having(prove_nodes=10**9), *turns, proof)
    check("more than 40 cells open", having(opening_plies=2), proof)
    monkeypatch.setattr(prover, "_MOST_CONFIRMING_NODES", 10_000)
    monkeypatch.setattr(prover, "_MOST_OPEN_CELLS", 81)
    check("10,000 nodes of search prove no", having(opening_plies=2), proof)


def test_reused_programs_are_told_of_each_end(tmp_path):
    frames = """
        for line in sys.stdin:
            if line.startswith('STOP player'): print('START ready\\nSTOP ready')
            if line.startswith('LEGAL'): print(f'START action\\n{line.split()[1]}\\nSTOP action')
            if line.startswith('WINNER'): print(os.getpid(), line, end='', file=open(LOG, 'a'))
    """.replace("LOG", repr(str(tmp_path / "heard")))
    bots = "frames:" + program(tmp_path / "bot.py", frames), f"u3tp:{shlex.quote(BOMBER)} u3tp"
    options = {"nodes": 200, "move_ms": 30_000, "workers": 1, "reuse": True}
    options |= {"openings": STORED / "won.txt", "prove_nodes": 1000}
    run_series("u3t", bots, games=4, out=tmp_path / "run", **options)
    results = [read_replay(path).result for path in sorted(tmp_path.glob("run/replays/*"))]
    assert [result.reason for result in results] == ["proved"] * 4
    processes, _, winners = zip(*map(str.split, (tmp_path / "heard").open()), strict=True)
    assert list(map(int, winners)) == [result.winner or -1 for result in results]
    assert all(player.status == "ok" for result in results for player in result.players)
    assert len(set(processes)) == 1


def test_a_tournament_file_sets_it(tmp_path):
    entrants = 'entrants = [{bot = "random"}, {bot = "search"}]'
    (tmp_path / "t.toml").write_text(f'game = "u3t"\nprove_nodes = 500\n{entrants}')
    assert read_tournament(tmp_path / "t.toml", {}, pytest.fail)[0].game.prove_nodes == 500
