"""A game of Ultimate Tic-Tac-Toe as the public API shows it."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Sequence

from bomber._core import U3t
from bomber.games.u3t.u3tp import MOVE_NAMES, MOVE_NUMBERS, grid_lines

TYPE_CHECKING = False  # importing `typing` would lengthen a bot's start
if TYPE_CHECKING:
    from typing import Self

    from bomber.games.u3t.rules import U3tRules


class U3tState:
    """A position. A move is board * 9 + cell, from 0 to 80, each counted row by row.

    >>> state = U3tState()
    >>> state.step(40)  # the centre of the centre
    """

    __module__ = "bomber"  # which a pickle names

    __slots__ = ("_position",)

    def __init__(self, rules: U3tRules = "standard") -> None:
        """Under `codingame`, a game with no line goes to whoever won more boards."""
        self._position = U3t(_is_codingame(rules))

    @classmethod
    def from_text(cls, text: str, rules: U3tRules = "standard") -> Self:
        """Read the 82 characters of u3tp's `position`. ValueError says why no game leads there."""
        state = cls.__new__(cls)
        state._position = U3t.from_text(text, _is_codingame(rules))
        return state

    @property
    def rules(self) -> U3tRules:
        return "codingame" if self._position.codingame else "standard"

    @property
    def text(self) -> str:
        """The 81 cells row by row across the whole grid, then the board to play in, or `-`."""
        return self._position.text()

    @property
    def boards(self) -> str:
        """Nine characters: `.` for an open board, `X` or `O` for a won one, `=` for a full one."""
        return self._position.boards()

    @property
    def to_move(self) -> int:
        """0 for X, 1 for O."""
        return self._position.to_move

    @property
    def over(self) -> bool:
        return self._position.result is not None

    @property
    def result(self) -> int | None:
        """1 if X won, -1 if O won, 0 for a draw, None while the game goes on."""
        return self._position.result

    @property
    def key(self) -> int:
        """A 64-bit hash. Of a board that is closed, only the owner counts."""
        return self._position.key

    def bot_move(self, bot: str, *, nodes: int = 1000, seed: int = 0) -> int:
        """What a built-in bot would play here. The same position and seed give the same move."""
        from bomber.api.arguments import whole
        from bomber.games.u3t.bots import make_bot

        player = make_bot(bot, self.key + (operator.index(seed) << 32))
        return MOVE_NUMBERS[player.choose(self._position, 0, whole("nodes", nodes, 1))]

    def save_replay(
        self, path: str | os.PathLike[str], moves: Iterable[int], names: Sequence[str] = ()
    ) -> None:
        """Write `moves`, played from this position, as a replay."""
        ahead, listed = self.copy(), list(map(operator.index, moves))
        for number, move in enumerate(listed, 1):
            try:
                ahead.step(move)
            except ValueError as error:
                raise ValueError(f"move {number}: {error}") from None
        save_replay(self._position, listed, path, names)

    def legal_moves(self) -> list[int]:
        """In order; empty once the game is over."""
        return self._position.legal_moves()

    def step(self, move: int) -> None:
        """Play a move. ValueError says why it is illegal, counting boards and cells from 1."""
        self._position.play(operator.index(move))

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._position = self._position.copy()
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[str, U3tRules]:
        return self.text, self.rules

    def __setstate__(self, stored: tuple[str, U3tRules]) -> None:
        self._position = U3t.from_text(stored[0], _is_codingame(stored[1]))

    def __str__(self) -> str:
        return "\n".join(grid_lines(self.text))

    def __repr__(self) -> str:
        return f"U3tState.from_text({self.text!r}, {self.rules!r})"


def public_state(position: U3t) -> U3tState:
    state = U3tState.__new__(U3tState)
    state._position = position.copy()
    return state


def core_position(state: U3tState) -> U3t:
    """The core's position inside `state`, which the caller must not change."""
    if not isinstance(state, U3tState):
        raise TypeError(f"expected a U3tState, not {type(state).__name__}")
    return state._position


def save_replay(
    start: U3t, moves: Sequence[int], path: str | os.PathLike[str], names: Sequence[str]
) -> None:
    """Write a replay whose last move may be illegal. Its opening is any game that gives `start`."""
    from pathlib import Path

    from bomber.api.arguments import as_value_error, seat_names
    from bomber.games.u3t.game import U3tGame
    from bomber.replay.scripted import write_scripted

    opening = " ".join(MOVE_NAMES[move] for move in start.some_history())
    game = U3tGame(public_state(start).rules, 0, (opening,) if opening else ())
    script = [[MOVE_NAMES[move]] * 2 for move in moves]
    with as_value_error():
        write_scripted(Path(path), game, 0, seat_names(names, ["x", "o"]), script)


def _is_codingame(rules: str) -> bool:
    if rules not in ("standard", "codingame"):
        raise ValueError(f"the rules are 'standard' or 'codingame', not {rules!r}")
    return rules == "codingame"
