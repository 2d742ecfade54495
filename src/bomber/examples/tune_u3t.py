"""Tunes a bot's parameter with Optuna: python -m bomber.examples.tune_u3t [TRIALS] [GAMES]

This file is also the bot. It looks one move ahead, and `caution` is what a board that it lets the
rival win costs, against 1 for a board that it wins. Each trial is a match against caution 0.
"""

import random
import shlex
import sys
from functools import partial

from bomber import U3tObservation, U3tState, play_u3tp, run_series


def played(state: U3tState, move: int) -> U3tState:
    after = state.copy()
    after.step(move)
    return after


def gain(state: U3tState, move: int) -> int:
    after = played(state, move)
    return 100 if after.result == (1, -1)[state.to_move] else after.boards[move // 9] in "XO"


def choose(caution: float, seen: U3tObservation) -> str:
    state = seen.model()
    rng = random.Random(state.text)

    def worth(move: int) -> float:
        after = played(state, move)
        threat = max((gain(after, reply) for reply in after.legal_moves()), default=0)
        return gain(state, move) - caution * threat + rng.random() / 10

    board, cell = divmod(max(state.legal_moves(), key=worth), 9)
    return f"{board + 1}{cell + 1}"


def bot(caution: float) -> str:
    return f"u3tp:{shlex.join([sys.executable, __file__, 'play', str(caution)])}"


def tune(trials: int = 12, games: int = 40) -> None:
    import optuna

    def score(trial: optuna.Trial) -> float:
        caution = trial.suggest_float("caution", -1, 3)
        summary = run_series("u3t", [bot(caution), bot(0)], games=games, seed=trial.number)
        return float(summary["wins"] + summary["draws"] / 2) / games

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=1))
    study.optimize(score, n_trials=trials)
    print(f"caution {study.best_params['caution']:.2f} scored {study.best_value:.0%}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["play"]:
        play_u3tp(partial(choose, float(sys.argv[2])))
    else:
        tune(*map(int, sys.argv[1:]))
