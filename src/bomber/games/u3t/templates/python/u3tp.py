"""An Ultimate Tic-Tac-Toe engine that speaks u3tp. It looks one move ahead.

Ideas: search deeper, value the centre, or play random games for as long as `seen.move_ms` allows.
"""

import random

from bomber import U3tObservation, U3tState, play_u3tp


def choose(seen: U3tObservation) -> str:
    """Returns the board's digit and the cell's, such as "35". A state counts both from 0."""
    state = seen.model()
    move = max(state.legal_moves(), key=lambda move: score(state, move) + random.random())
    board, cell = divmod(move, 9)
    return f"{board + 1}{cell + 1}"


def score(state: U3tState, move: int) -> int:
    after = played(state, move)
    threat = max((gain(after, reply) for reply in after.legal_moves()), default=0)
    return 3 * gain(state, move) - 2 * threat


def gain(state: U3tState, move: int) -> int:
    """100 if the move wins the game, 1 if it wins a board, or else 0."""
    after = played(state, move)
    if after.result == (1, -1)[state.to_move]:
        return 100
    return int(after.boards[move // 9] in "XO")


def played(state: U3tState, move: int) -> U3tState:
    after = state.copy()
    after.step(move)
    return after


if __name__ == "__main__":
    # If it comes to remember things, pass before_game= a function that forgets them.
    play_u3tp(choose)
