import random
import runpy
import threading
from functools import cache

import pytest

from bomber._core import Random, U3t, U3tNetwork, U3tSearch, U3tStop, vector_paths
from bomber.games.u3t.network import load_network
from harness import ROOT, json_lines, reference_file

WEIGHTS = ROOT / "src" / "bomber" / "games" / "u3t" / "u3t.net"
WIN = 100


def new_search(**options):
    return U3tSearch(load_network(), **options)


def child(position, move):
    position = position.copy()
    position.play(move)
    return position


def open_cells(position):
    text = position.text()
    return sum(
        text[(board // 3 * 3 + cell // 3) * 9 + board % 3 * 3 + cell % 3] == "."
        for board, owner in enumerate(position.boards())
        for cell in range(9)
        if owner == "."
    )


@cache
def endgames(cells, count):
    found, rng = [], Random(cells)
    while len(found) < count:
        position = U3t(codingame=len(found) % 2)
        while position.result is None and open_cells(position) > cells:
            position.play(position.random_move(rng))
        if position.result is None:
            found.append(position)
    return found


def move_values(position, solved):
    """Plain minimax: WIN less the distance for a win, the opposite for a loss, 0 for a draw."""
    if position.key not in solved:
        values = {}
        for move in position.legal_moves():
            after = child(position, move)
            if after.result is None:
                value = -max(move_values(after, solved).values())
            else:
                value = WIN * after.result * (1 - 2 * position.to_move)
            values[move] = value - (value > 0) + (value < 0)
        solved[position.key] = values
    return solved[position.key]


def claimed_value(line):
    return 0 if line.proved == "draw" else (WIN - line.distance) * (1 if line.score > 0 else -1)


def sign(value):
    return (value > 0) - (value < 0)


def wild_weights():
    """The largest products in the byte layers, then their largest biases, then noise after them."""
    rng, weights = random.Random(1), WEIGHTS.read_bytes()
    layer_weights, layer = 32 * 64, 32 * (64 + 4)
    end = 16 + 32 * layer
    products, biases = bytearray(weights), bytearray(weights)
    for start in range(16, end, layer):
        products[start : start + layer_weights] = rng.choices([64, 192], k=layer_weights)
        biases[start + layer_weights : start + layer] = b"".join(
            rng.choices([b"\xff\xff\xff\x7f", b"\0\0\0\x80"], k=32)
        )
    return bytes(products), bytes(biases), weights[:end] + rng.randbytes(len(weights) - end)


def summary(report):
    return report.depth, report.nodes, [(line.score, line.pv) for line in report.lines]


@pytest.mark.parametrize("threads", [1, 3])
def test_endgames_are_solved_with_the_shortest_win_and_the_longest_loss(threads):
    search, verdicts = new_search(threads=threads), set()
    for position in endgames(11, 120):
        values = move_values(position, {})
        line = search.run(position).lines[0]
        assert claimed_value(line) == values[line.pv[0]] == max(values.values())
        verdicts.add(line.proved)
    assert verdicts == {"win", "loss", "draw"}


def test_every_line_of_an_endgame_gets_its_exact_value():
    for position in endgames(11, 60):
        lines = new_search().run(position, multipv=81).lines
        assert {line.pv[0]: claimed_value(line) for line in lines} == move_values(position, {})
        assert [line.score for line in lines] == sorted((x.score for x in lines), reverse=True)


def test_what_a_search_cut_short_calls_proved_is_true():
    claims = 0
    for position in endgames(20, 100):
        exact = {x.pv[0]: claimed_value(x) for x in new_search().run(position, multipv=81).lines}
        for nodes in (30, 300, 3000):
            for line in new_search().run(position, nodes=nodes, multipv=2).lines:
                if line.proved:
                    claims += 1
                    assert sign(claimed_value(line)) == sign(exact[line.pv[0]])
                    assert abs(claimed_value(line)) <= abs(exact[line.pv[0]])
    assert claims > 100


@pytest.mark.parametrize("threads", [1, 2])
def test_no_tuning_or_weights_make_a_proof_false(threads):
    rng, claims = random.Random(threads), 0
    networks = [load_network(), *map(U3tNetwork, wild_weights())]
    names = list(new_search(hash_mb=1).tuning)
    for position in endgames(11, 60)[20 * threads :][:20]:
        tuning = {name: rng.choice([0, 1, 5, 40, 8000]) for name in rng.sample(names, 12)}
        search = U3tSearch(rng.choice(networks), 1, threads, tuning)
        values = move_values(position, {})
        for nodes in (10, 40, 200, 3000):
            for line in search.run(position, nodes=nodes, multipv=rng.choice([1, 3])).lines:
                if line.proved:
                    claims += 1
                    assert sign(claimed_value(line)) == sign(values[line.pv[0]]), tuning
                    assert abs(claimed_value(line)) <= abs(values[line.pv[0]]), tuning
    assert claims > 20


def test_reference_endgames_get_a_best_move_and_their_value():
    found = 0
    for case in json_lines(reference_file("u3t-solved.jsonl").read_text()):
        position = U3t()
        for board, cell in case["moves"].split():
            position.play((int(board) - 1) * 9 + int(cell) - 1)
        line = new_search().run(position, nodes=500_000).lines[0]
        found += f"{line.pv[0] // 9 + 1}{line.pv[0] % 9 + 1}" in case["best"]
        assert line.proved in (None, ("draw", "win", "loss")[case["value"]])
    assert found >= 95


@pytest.mark.parametrize("codingame", [False, True])
def test_search_beats_random_moves_and_every_line_is_legal(codingame):
    search, rng = new_search(), Random(1)
    for side in (0, 1) * 5:
        position = U3t(codingame)
        while position.result is None:
            if position.to_move != side:
                position.play(position.random_move(rng))
                continue
            report = search.run(position, nodes=2000, multipv=2)
            for line in report.lines:
                future = position.copy()
                for move in line.pv:
                    future.play(move)
            position.play(report.move)
        assert position.result == 1 - 2 * side


def test_one_thread_and_a_node_count_repeat_also_after_clear():
    search = new_search()
    first = summary(search.run(U3t(), nodes=50_000))
    assert summary(search.run(U3t(), nodes=50_000)) != first
    search.clear()
    assert summary(search.run(U3t(), nodes=50_000)) == first


def test_every_vector_path_searches_as_on_every_other_machine():
    runpy.run_path(ROOT / "wheels" / "signature.py")["main"]([])


def test_every_vector_path_agrees_on_weights_that_overflow():
    for wild in wild_weights():
        found = [
            [(network.evaluate(each), network.other_outputs(each)) for each in endgames(50, 10)]
            for network in (U3tNetwork(wild, vectors) for vectors in vector_paths())
        ]
        assert found == [found[0]] * len(found)


def test_the_fastest_path_is_taken_and_an_absent_one_refused():
    assert load_network().vectors == vector_paths()[-1]
    with pytest.raises(ValueError, match="this CPU has portable"):
        U3tNetwork(WEIGHTS.read_bytes(), "mmx")


def test_lines_are_best_first_wherever_a_search_is_cut_short():
    for nodes in range(100, 6000, 150):
        lines = new_search(hash_mb=1).run(child(U3t(), 40), nodes=nodes, multipv=8).lines
        assert [line.score for line in lines] == sorted((x.score for x in lines), reverse=True)
        assert len({line.pv[0] for line in lines}) == 8


def test_work_carries_over_to_the_next_move():
    warm = cold = 0
    for first in range(36, 45):
        search, position = new_search(hash_mb=1), child(U3t(), first)
        after = child(position, search.run(position, depth=22).move)
        warm += search.run(after, depth=14).nodes
        cold += new_search(hash_mb=1).run(after, depth=14).nodes
    assert warm < cold / 2


def test_node_and_depth_limits_are_kept():
    assert 10_000 <= new_search().run(U3t(), nodes=10_000).nodes < 10_200
    depths = []
    new_search().run(U3t(), depth=5, on_iteration=lambda report: depths.append(report.depth))
    assert depths == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("limit", ["soft_ms", "hard_ms"])
def test_time_limit_ends_a_search_and_not_early(limit):
    assert new_search().run(U3t(), **{limit: 20}).elapsed_ms >= 19.9


def test_speed_cap_slows_the_search():
    assert new_search().run(U3t(), nodes=2000, nodes_per_second=20_000).elapsed_ms >= 99


def test_stop_set_before_the_run_still_gives_a_legal_move():
    stop = U3tStop()
    stop.set()
    report = new_search(threads=2).run(child(U3t(), 40), stop=stop)
    assert stop.is_set()
    assert report.depth == 1
    assert report.move in child(U3t(), 40).legal_moves()


def test_another_thread_ends_an_unlimited_search():
    stop = U3tStop()
    threading.Timer(0.02, stop.set).start()
    assert new_search(threads=2).run(U3t(), stop=stop).move in range(81)


def test_calls_during_a_run_are_refused_and_a_failing_callback_ends_its_threads():
    search, before = new_search(threads=3), threading.active_count()
    for misuse in (lambda _: search.clear(), lambda _: search.run(U3t())):
        with pytest.raises(RuntimeError, match="running"):
            search.run(U3t(), on_iteration=misuse)
    assert threading.active_count() <= before
    assert search.run(U3t(), depth=3).depth == 3


@pytest.mark.parametrize(
    "limits", [{"nodes": -1}, {"depth": -1}, {"multipv": 0}, {"hard_ms": float("nan")}]
)
def test_senseless_limit_is_refused(limits):
    with pytest.raises(ValueError, match="or more"):
        new_search().run(U3t(), **limits)


def test_huge_limits_are_as_good_as_none():
    limits = dict.fromkeys(("nodes", "depth", "multipv", "nodes_per_second", "hard_ms"), 10**30)
    assert new_search().run(endgames(11, 60)[0], **limits).lines[0].proved


@pytest.mark.parametrize("options", [{"hash_mb": 0}, {"hash_mb": 2**40}, {"threads": 0}])
def test_sizes_out_of_range_are_refused(options):
    with pytest.raises(ValueError, match="must be 1 to"):
        new_search(**options)


def test_tuning_changes_the_search_and_unknown_names_are_refused():
    unpruned = new_search(tuning={"prune_depth": 0, "pv_prune_depth": 0})
    assert unpruned.run(U3t(), depth=8).nodes > new_search().run(U3t(), depth=8).nodes
    with pytest.raises(ValueError, match="cannot have 'luck'"):
        new_search(tuning={"luck": 1})


def test_finished_game_cannot_be_searched():
    position, rng = U3t(), Random(1)
    while position.result is None:
        position.play(position.random_move(rng))
    with pytest.raises(ValueError, match="over"):
        new_search().run(position)


def test_damaged_weights_are_refused():
    weights = WEIGHTS.read_bytes()
    for damaged, reason in [
        (b"", "do not start with"),
        (weights[:-1], "bytes, not"),
        (weights[:16] + b"\x7f" + weights[17:], "second layer"),
    ]:
        with pytest.raises(ValueError, match=reason):
            U3tNetwork(damaged)
