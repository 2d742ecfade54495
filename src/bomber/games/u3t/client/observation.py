"""What a Python bot of u3t is given, and the check of what it returns."""

from collections.abc import Callable

from bomber._core import U3t
from bomber.games.u3t.state import U3tState, public_state
from bomber.games.u3t.u3tp import MOVE_NAMES
from bomber.match.function_call import current_call
from bomber.system.stdout import call_quietly


class U3tObservation:
    """A position of Ultimate Tic-Tac-Toe in which it is the bot's move."""

    def __init__(self, position: U3t, move_ms: int = 0) -> None:
        self._position = position
        text = position.text()
        self.seat = position.to_move  # 0 is X, 1 is O
        self.move_ms = move_ms  # the time for this move; 0 if the wire does not say
        self.cells = tuple(text[start : start + 9] for start in range(0, 81, 9))  # of `.`, X and O
        self.boards = position.boards()  # `.` open, X or O won, `=` full
        self.legal = position.legal_moves()  # each is board * 9 + cell

    def model(self) -> U3tState:
        """A new position that stands as this one does, to play ahead on."""
        return public_state(self._position)


U3tFunction = Callable[[U3tObservation], str | int]


def ask_u3t(bot: U3tFunction, observation: U3tObservation) -> str:
    """Call the bot, and return its move's name, such as `35`.

    An illegal answer is a ValueError, unless the bot has retries.
    """
    answer = call_quietly(bot, observation)
    for move in observation.legal:
        if answer in (move, MOVE_NAMES[move]):
            return MOVE_NAMES[move]
    if current_call.get().has_retries:
        return _as_text(answer)
    meaning = ""
    if type(answer) is int and 0 <= answer < len(MOVE_NAMES):
        meaning = f", which as a number (board * 9 + cell, from 0) is '{MOVE_NAMES[answer]}'"
    legal = ", ".join(repr(MOVE_NAMES[move]) for move in observation.legal)
    raise ValueError(f"the bot returned {answer!r}{meaning}; the legal moves are {legal}")


def _as_text(answer: object) -> str:
    """For the referee to refuse. Brackets keep a number such as 85 from reading as a move."""
    for move, name in enumerate(MOVE_NAMES):
        if answer in (move, name):
            return name
    return f"<{answer!r:.38}>"
