"""A replay file as states and moves."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bomber.errors import InputError
from bomber.games.registry import game_part
from bomber.match.result import Result
from bomber.replay.playback import MismatchError, Playback
from bomber.replay.records import Turn


class Replay:
    """A recorded game, checked as `bomber verify` does. `read_replay` makes one."""

    game: str  # bomberman, u3t, engine, python, openspiel, referee or runner
    seed: int
    players: tuple[str, ...]
    actions: list[list[str | None]]  # by turn and seat, as the bots gave them
    scores: list[list[float | None]]  # by turn and seat, as u3tp engines gave them
    moves: list[Any]  # what `step` takes to get from each state to the next
    result: Result | None  # None if the file is cut off

    def __init__(self, playback: Playback) -> None:
        header = playback.header
        self.game, self.seed, self.players = header.game.name, header.seed, header.players
        self.actions, self.scores = [], []
        for event in playback:
            if isinstance(event, Turn):
                if event.turn > len(self.actions):  # an engine's turn has a record for each seat
                    self.actions.append([None] * len(self.players))
                    self.scores.append([None] * len(self.players))
                for seat, action in zip(event.seats, event.actions, strict=True):
                    self.actions[-1][seat - 1] = action
                for seat, score in zip(event.seats, event.scores or (), strict=False):
                    self.scores[-1][seat - 1] = score
        self.result = playback.result
        # Only a built-in game has a first state that Python can step.
        first, self.moves = game_part(header.game, "states", header, self.actions) or (None, [])
        self._first: Any = first

    def states(self) -> Iterator[Any]:
        """The first state, then the one after each of `moves`: BombermanStates or U3tStates."""
        if self._first is None:
            raise ValueError("only its engine or its Python class knows the states of this game")
        return _played(self._first.copy(), self.moves)

    def __repr__(self) -> str:
        return f"<Replay of {self.game}, {len(self.actions)} turns>"


def read_replay(path: str | os.PathLike[str]) -> Replay:
    """Read and check a replay. ValueError names the line where it is damaged or wrong."""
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
