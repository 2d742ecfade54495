"""Random calls with right and wrong arguments. A crash of the core would end the test run.

`tests/api/sanitize.sh` runs this in a build that also sees quiet reads and writes out of bounds.
"""

import os
import pickle
import random
import threading
from collections import Counter
from contextlib import suppress
from functools import partial

import msgspec
import numpy as np
import pytest

pytest.importorskip("pettingzoo", reason="PettingZoo is not installed")

from bomber import BombermanState, Rules, U3tState, analyse
from bomber._core import Batch, Bomberman, BombermanBatch, U3t, U3tBatch, u3t_planes
from bomber.batch.arrays import Arrays
from bomber.envs import bomberman, u3t
from bomber.games.bomberman.state import core_game, observed_state

ROUNDS = int(os.environ.get("BOMBER_CALL_ROUNDS", 150))
PLAIN = TypeError, ValueError, IndexError, OverflowError, RuntimeError
JUNK = [None, -1, 0, 4, 6, 81, 255, 256, 2**31, 2**64, -(2**70), 1.5, float("nan"), "", "é", b"\6"]
JUNK += [[], [0] * 9, [None] * 4, (3, 300), {}, object(), np.arange(4), np.zeros((2, 2))]


class Caller:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.outcomes = Counter()

    def __call__(self, function, *arguments, **options):
        """The result, or None for a plain error. Now and then an argument is swapped for junk."""
        arguments = [self.spoilt(value) for value in arguments]
        options = {name: self.spoilt(value) for name, value in options.items()}
        try:
            result = function(*arguments, **options)
        except PLAIN:
            self.outcomes["refused"] += 1
            return None
        self.outcomes["done"] += 1
        return result

    def spoilt(self, value):
        return self.rng.choice(JUNK) if self.rng.random() < 0.04 else value

    def rules(self):
        values = {}
        for field in self.rng.sample(msgspec.structs.fields(Rules), 10):
            extremes = [False, True] if field.type is bool else [1, 1, 2, 3, 7, 30, 100]
            values[field.name] = self.rng.choice(extremes)
        for name in self.rng.sample(["fuse", "flame_time", "radius", "refill_time", "bombs"], 1):
            values[name] = self.rng.choice([1, 255])
        with suppress(ValueError):
            return Rules(**values)
        return "modern"

    def size(self):
        return self.rng.choice([(5, 5), (6, 5), (5, 8), (11, 11), (255, 5), (5, 255), (34, 19)])

    def moves(self, count):
        return self.rng.choices(range(6), [1, 3, 3, 3, 3, 1], k=count)


@pytest.fixture
def call(request):
    caller = Caller(request.node.name)
    yield caller
    assert caller.outcomes["done"] > caller.outcomes["refused"] > 0


def observed(call, state):
    """As a client makes a state, from facts that a faulty server may have bent."""
    game = core_game(state)
    kinds = [state.players, game.bombs(), game.flames(), game.refills()]
    if facts := call.rng.choice(kinds):
        index, field = call.rng.randrange(len(facts)), call.rng.choice(facts[0]._fields)
        facts[index] = facts[index]._replace(**{field: call.rng.randint(-1, 6)})
    made = call(partial(Bomberman.from_facts, game.rules), game.turn, game.rows(), *kinds)
    return made and observed_state(made)


def test_no_calls_on_a_bomberman_state_crash(call):
    rng = call.rng
    for seed in range(ROUNDS):
        seats = rng.choice([2, 3, 4, 4])
        state = call(BombermanState, call.rules(), players=seats, size=call.size(), seed=seed)
        for _ in range(60 if state else 0):
            seat = rng.randrange(seats)
            call(state.step, call.moves(seats))
            call(state.legal_moves, seat)
            call(bomberman.planes, state, seat)
            match rng.randrange(16):
                case 0:
                    state = call(state.view, seat) or state
                case 1:
                    state = pickle.loads(pickle.dumps(state.copy()))
                case 2:
                    state = observed(call, state) or state
                case 3:
                    text = str(state).replace(*rng.choices("#.R1234o*bB", k=2), 1)
                    state = call(state.from_map, text, call.rules(), players=seats) or state
            assert len(state.rows) == state.size[1]


def test_no_calls_on_a_u3t_state_crash(call):
    rng = call.rng
    for _ in range(ROUNDS // 10):
        state = call(U3tState, rng.choice(["standard", "codingame"]))
        for _ in range(90 if state else 0):
            call(state.step, rng.choice([*state.legal_moves(), rng.randrange(81)]))
            call(u3t.planes, state)
            match rng.randrange(30):
                case 0:
                    text = state.text.replace(*rng.sample(".XO-5", 2), 1)
                    state = call(U3tState.from_text, text) or state
                case 1 | 2:
                    call(partial(analyse, nodes=300, hash_mb=1), state, lines=3)
            assert len(state.text) == 82


def test_no_calls_on_a_batch_crash_even_when_its_arrays_are_overwritten(call):
    rng = call.rng
    for seed in range(ROUNDS // 2):
        players = ["agent", *rng.choices(["agent", "idle", "random", "simple", "search"], k=3)]
        options = {"players": players, "rules": call.rules(), "size": call.size(), "max_turns": 30}
        options |= {"events": True, "masks": rng.choice(["legal", "safe"]), "owners": seed % 2}
        make = rng.choice([bomberman.vector_env] * 4 + [u3t.vector_env])
        options = options if make is bomberman.vector_env else {"opponent": None}
        env = call(partial(make, 3, render_mode="ansi"), threads=2, **options)
        for _ in range(40 if env else 0):
            if rng.random() < 0.05:
                call(env.reset, seed=seed)
                env.render(), env.state()
                call(env.set_state, rng.randrange(4), env.get_state(rng.randrange(3)))
            shape = env.action_space.shape
            if outcome := call(env.step, np.reshape(call.moves(np.prod(shape)), shape)):
                for array in *outcome[:4], *outcome[4].values():
                    array.view(np.uint8)[:] = rng.randrange(256)


def test_the_core_checks_the_arrays_and_actions_that_it_is_given():
    good = Arrays.allocate(2, (), (6, 9, 9), (81,))
    for name, array in good._asdict().items():
        for bad in array[:1], np.repeat(array, 2, axis=0)[::2], array.tobytes(), None:
            with pytest.raises((TypeError, ValueError, BufferError)):
                U3tBatch(False, True, good._replace(**{name: bad}))
    with pytest.raises(ValueError, match="486"):
        u3t_planes(U3t(), 0, bytearray(485))
    with pytest.raises(IndexError):
        U3tBatch(False, True, good).game(2)
    Batch().step()

    arrays = Arrays.allocate(256, (), (18, 5, 5), ())
    good = Arrays.allocate(256, (), (6, 9, 9), (81,))
    arrays.actions[:] = good.actions[:] = range(256)
    BombermanBatch(Bomberman.generate(Rules(), 2, 5, 5, 0), True, [0, 1], 9, arrays, True).step()
    U3tBatch(False, False, good).step()
    assert not arrays.observations[6:, -1].any()  # no pending move
    assert good.rewards.tolist() == [0] * 81 + [-1] * 175


def test_a_batch_that_two_threads_step_at_once_refuses_one():
    env, refusals = bomberman.vector_env(256), []

    def step_until_refused():
        while not refusals:
            try:
                env.step(np.full(256, 5))
            except RuntimeError as error:
                refusals.append(str(error))

    threads = [threading.Thread(target=step_until_refused, daemon=True) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert "another thread" in refusals[0]
