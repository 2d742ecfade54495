"""A replay file as states and moves."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bomber.errors import InputError
from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.moves import MOVE_OF_ACTION, Move
from bomber.games.bomberman.state import BombermanState
from bomber.games.u3t.referee import U3tReferee
from bomber.games.u3t.state import U3tState, public_state
from bomber.games.u3t.u3tp import MOVE_NUMBERS
from bomber.match.result import Result
from bomber.replay.records import Header, Turn
from bomber.runner.playback import MismatchError, Playback


class Replay:
    """A recorded game, checked against the rules. `read_replay` makes one."""

    game: str  # bomberman, u3t or engine
    seed: int
    players: tuple[str, ...]
    actions: list[list[str | None]]  # by turn and seat, as the bots gave them
    moves: list[Any]  # what `step` takes to get from each state to the next
    result: Result | None  # None if the file is cut off

    def __init__(self, playback: Playback) -> None:
        header, referee = playback.header, playback.referee
        self.game = str(header.game.__struct_config__.tag)
        self.seed, self.players = header.seed, header.players
        self.actions, self.moves = [], []
        self._first: BombermanState | U3tState | None = None
        if isinstance(referee, U3tReferee):
            self._first, opening = public_state(referee.position), len(referee.history)
            self._read_actions(playback)
            self.moves = [MOVE_NUMBERS[name] for name in referee.history[opening:]]
        else:
            self._read_actions(playback)
        if isinstance(header.game, BombermanGame):
            self._first = _first_state(header, header.game)
            self.moves = [[_move(action) for action in turn] for turn in self.actions]
        self.result = playback.result

    def _read_actions(self, playback: Playback) -> None:
        for event in playback:
            if isinstance(event, Turn):
                if event.turn > len(self.actions):  # an engine's turn has a record for each seat
                    self.actions.append([None] * len(self.players))
                for seat, action in zip(event.seats, event.actions, strict=True):
                    self.actions[-1][seat - 1] = action

    def states(self) -> Iterator[Any]:
        """The first state, then the one after each of `moves`: BombermanStates or U3tStates."""
        if self._first is None:
            raise ValueError("only its engine knows the states of this game")
        return _played(self._first.copy(), self.moves)

    def __repr__(self) -> str:
        return f"<Replay of {self.game}, {len(self.actions)} turns>"


def read_replay(path: str | os.PathLike[str]) -> Replay:
    """ValueError names the line where a file is damaged, or says what its moves do not lead to."""
    Path(path).stat()  # a missing file is an OSError, as anywhere in Python
    try:
        return Replay(Playback(Path(path)))
    except (InputError, MismatchError) as error:
        raise ValueError(str(error)) from None


def _played(state: Any, moves: list[Any]) -> Iterator[Any]:
    yield state.copy()
    for move in moves:
        state.step(move)
        yield state.copy()


def _move(action: str | None) -> Move:
    return Move(MOVE_OF_ACTION.get((action or "").strip(), Move.STAY))


def _first_state(header: Header, setup: BombermanGame) -> BombermanState:
    players = len(header.players)
    if setup.rows is not None:
        return BombermanState.from_map("\n".join(setup.rows), setup.rules, players=players)
    size = setup.width, setup.height
    return BombermanState(setup.rules, players=players, size=size, seed=header.seed)
