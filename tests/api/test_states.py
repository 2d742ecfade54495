import copy
import pickle
import random

import pytest
from msgspec.structs import replace

from bomber import CLASSIC, MODERN, BombermanState, Move, Rules, U3tState, read_replay, run_match

ROOM = """
    #######
    #1R..2#
    #.#.#.#
    #..B..#
    #######
"""


def shown(state):
    return state.rules, state.turn, state.rows, state.players, state.bombs, state.flames


def random_moves(state, rng):
    return rng.choices(list(Move), [1, 3, 3, 3, 3, 1], k=len(state.players))


@pytest.mark.parametrize("rules", [CLASSIC, MODERN, replace(MODERN, view_radius=2, teams=True)])
@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))])
def test_a_copied_or_pickled_bomberman_state_plays_on_alike_and_apart(rules, twin_of):
    rng = random.Random(0)
    for seed in range(20):
        state = BombermanState(rules, size=(9, 7), seed=seed)
        while not state.over and state.turn < 40:
            if state.turn == 10 + seed:
                state = state.view(seed % 4)
            twin, moves = twin_of(state), random_moves(state, rng)
            twin.step(moves)
            assert twin.turn == state.turn + 1
            state.step(moves)
            assert (shown(twin), twin.result) == (shown(state), state.result)


def test_a_move_is_legal_exactly_when_it_does_something():
    rng = random.Random(0)
    for seed in range(20):
        state = BombermanState(replace(MODERN, kick=seed % 2 == 0), players=2, seed=seed)
        while state.alive(0) and not state.over and state.turn < 40:
            outcomes = [state.copy() for _ in Move]
            for move, outcome in zip(Move, outcomes, strict=True):
                outcome.step([move, Move.STAY])
            effective = [move for move in Move if shown(outcomes[move]) != shown(outcomes[0])]
            # Nothing shows of a kick with nowhere to slide, or of a move into a blast.
            spare = set(state.legal_moves(0)) - {Move.STAY, *effective}
            assert set(effective) <= set(state.legal_moves(0))
            assert not spare or state.players[0].kick or outcomes[0].flames
            state.step([random_moves(state, rng)[0], Move.STAY])


def test_a_bomberman_game_from_a_map_ends_with_ranks():
    state = BombermanState.from_map(ROOM, "modern", players=2)
    assert str(state).splitlines()[1:4] == ["#1R..2#", "#.#.#.#", "#..R..#"]
    assert state.legal_moves(0) == [Move.STAY, Move.DOWN, Move.BOMB]
    state.step([Move.BOMB, Move.STAY])
    while state.result is None:
        state.step([Move.STAY] * 2)
    assert (state.result, state.turn, state.legal_moves(0)) == ((2, 1), 1 + MODERN.fuse, [])


@pytest.mark.parametrize("rules", ["standard", "codingame"])
def test_a_u3t_state_survives_pickle_text_and_copy_at_every_move(rules):
    rng = random.Random(0)
    for _ in range(2):
        state = U3tState(rules)
        while not state.over:
            before = copy.copy(state)
            state.step(rng.choice(state.legal_moves()))
            assert before.to_move != state.to_move
            for twin in pickle.loads(pickle.dumps(state)), eval(repr(state)):
                assert (twin.text, twin.rules, twin.result) == (state.text, rules, state.result)
                assert twin.legal_moves() == state.legal_moves()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: BombermanState("newest"), ValueError, "classic, modern"),
        (lambda: BombermanState(Rules(fuse=0)), ValueError, "fuse"),
        (lambda: BombermanState(7), TypeError, "int"),
        (lambda: BombermanState(players=5), ValueError, "players must be from 2 to 4"),
        (lambda: BombermanState(size=(4, 9)), ValueError, "width"),
        (lambda: BombermanState(seed="7"), TypeError, "integer"),
        (lambda: BombermanState.from_map(ROOM), ValueError, "spawn '3'"),
        (lambda: BombermanState().step([0]), ValueError, "takes 4 moves"),
        (lambda: BombermanState().step([0, 0, 0, 6]), ValueError, "6 is not a move"),
        (lambda: BombermanState().step(["up"] * 4), TypeError, "integer"),
        (lambda: BombermanState().legal_moves(4), IndexError, "no seat 4"),
        (lambda: U3tState("chess"), ValueError, "codingame"),
        (lambda: U3tState().step(81), ValueError, "0 to 80"),
        (lambda: U3tState().step(1.5), TypeError, "integer"),
        (lambda: U3tState.from_text("X" * 81 + "-"), ValueError, "81 marks"),
    ],
)
def test_a_wrong_argument_raises_a_plain_error(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_the_facts_of_a_state_can_be_pickled():
    players = BombermanState().players
    assert pickle.loads(pickle.dumps(players)) == players


def test_a_map_keeps_its_hidden_power_ups():
    state = BombermanState("modern", size=(11, 11), seed=2)
    assert BombermanState.from_map(state.to_map(), "modern").key == state.key
    assert BombermanState.from_map(str(state), "modern").key != state.key


def test_a_key_is_the_same_by_any_way_and_at_any_turn_but_sees_a_fuse():
    def after(*moves):
        state = BombermanState.from_map(
            "#####\n#1..#\n#...#\n#..2#\n#####", Rules(delayed_moves=False), players=2
        )
        for move in moves:
            state.step([move, Move.STAY])
        return state.key

    assert after(Move.RIGHT, Move.DOWN) == after(Move.DOWN, Move.STAY, Move.RIGHT) != after()
    assert after(Move.BOMB) == after(Move.STAY, Move.BOMB) != after(Move.BOMB, Move.STAY)


def test_built_in_bots_answer_in_any_state_and_a_list_of_moves_becomes_a_replay(tmp_path):
    state, moves = U3tState(), []
    while not state.over:
        moves.append(state.bot_move("random" if state.to_move else "search", nodes=300))
        state.step(moves[-1])
    U3tState().save_replay(tmp_path / "game.jsonl", moves, ["search", "random"])
    replay = read_replay(tmp_path / "game.jsonl")
    assert (replay.moves, replay.result.winner, state.result) == (moves, 1, 1)
    with pytest.raises(ValueError, match="move 2: the move must be in board 5"):
        U3tState().save_replay(tmp_path / "bad.jsonl", [40, 0])


def test_functions_sit_in_a_match_and_their_errors_pass_through():
    def first(seen):
        return seen.legal[0]

    result = run_match("u3t", [first, "search"], nodes=500)
    assert (result.winner, result.players[0].name) == (2, "first")
    assert run_match("bomberman", [lambda seen: "bomb", "idle"], size=(7, 7)).winner == 2
    with pytest.raises(ZeroDivisionError):
        run_match("u3t", [lambda seen: 1 // 0, "random"])
