"""Plays a game's opening, in the game's process."""

import random
from collections.abc import Callable, Sequence
from typing import Any

from bomber.games.external.python.failures import not_among

Choices = dict[int, dict[str, Any]]  # each acting seat's moves, by their words

_TURNS_PER_WORD = 100  # at most, since a seat with no move passes


class Opening:
    """So many random turns, or else the moves that `words` name."""

    def __init__(self, plies: int, words: Sequence[str], seed: int) -> None:
        self._plies, self._words = plies, words
        self._random = random.Random(f"opening {seed}")

    def play(
        self, choices: Callable[[], Choices], play_turn: Callable[[dict[int, Any]], bool]
    ) -> str | None:
        """Why the game cannot go on from it, if so. `play_turn` says whether all seats stay in."""
        words, played, turn = self._words, 0, choices()
        for _ in range(self._plies or len(words) * _TURNS_PER_WORD):
            if not turn or (words and played == len(words)):
                break
            moves: dict[int, Any] = dict.fromkeys(turn)
            for seat, legal in turn.items():
                if not legal:
                    continue
                if words and played == len(words):
                    return "the opening ends within a turn, which takes a move for each acting seat"
                word = words[played] if words else self._random.choice([*legal])
                played += 1
                if word not in legal:
                    return f"move {played} of the opening: {not_among(word, legal)}"
                moves[seat] = legal[word]
            if not play_turn(moves):
                return "the game disqualifies a seat in this opening"
            turn = choices()
        if turn and played >= len(words):
            return None
        after = "this opening" if words else f"{self._plies} random turns"
        return f"the game is over after {after}"
