"""The games behind an environment: they start, step, and are read and set as states."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from bomber._core import Batch
from bomber.api.arguments import whole
from bomber.batch.arrays import Arrays, Planes, chosen_seed
from bomber.batch.pictures import Image
from bomber.batch.threads import BatchThreads

MOST_THREADS = 256

State = TypeVar("State")
Core = TypeVar("Core", bound=Batch)
Info = dict[str, Any]
FilePath = str | os.PathLike[str]


class Episodes(ABC, Generic[State, Core]):
    """The games of one environment, kept in one of the core's batches for each thread."""

    info: dict[str, NDArray[Any]]  # what each step tells, besides the seeds
    agents = 1  # in each game
    choices: tuple[int, ...]  # how many values each part of an action has
    highest: Planes  # the highest value of each cell of an observation
    state_space: Box

    def __init__(self, arrays: Arrays, make_part: Callable[[slice], Core], threads: int) -> None:
        self.arrays = arrays
        self.count = games = len(arrays.seeds)
        parts = min(whole("threads", threads, 1, MOST_THREADS), games)
        ends = [games * part // parts for part in range(parts + 1)]
        self._parts = [(range(*pair), make_part(slice(*pair))) for pair in pairwise(ends)]
        self._threads = BatchThreads([core for _, core in self._parts])
        self._starts: dict[int, State] = {}  # by index, for the games that began at a given state
        self.is_begun = False
        self.steps = np.zeros(games, np.int32)  # of each episode; counted only under a limit

    def limit_steps(self, most: int) -> None:
        for games, core in self._parts:
            core.limit_steps(self.steps[games.start : games.stop], most)

    def reset(self, seeds: Sequence[int | None], states: Sequence[State] = ()) -> None:
        self.arrays.seeds[:] = list(map(chosen_seed, seeds, self.arrays.seeds.tolist()))
        self._threads.run(Batch.reset)
        self.steps[:] = 0
        for index, state in enumerate(states):
            self.set_state(index, state)
        self.is_begun = True

    def set_state(self, index: int, state: State) -> None:
        self._resume(index, state)
        self.steps[index], self.is_begun = 0, True

    def step(self) -> None:
        self._threads.run(Batch.step)

    def restart_ended(self) -> None:
        self._threads.run(Batch.restart_ended)

    def close(self) -> None:
        self._threads.close()

    def progress(self) -> list[tuple[Any, ...]] | None:
        """Plain values from which `resume` goes on, on any machine."""
        if not self.is_begun:
            return None
        seeds = self.arrays.seeds.tolist()
        return [(seed, *self._progress(index)) for index, seed in enumerate(seeds)]

    def resume(self, progress: list[tuple[Any, ...]] | None) -> None:
        for index, (seed, *rest) in enumerate(progress or ()):
            self.arrays.seeds[index], self.is_begun = seed, True
            self._resume(index, *rest)

    def _locate(self, index: int) -> tuple[Core, int]:
        """The batch that has this game, and the game's place in it."""
        index = whole("the game's index", index, 0, self.count - 1)
        return next((core, index - held.start) for held, core in self._parts if index in held)

    @abstractmethod
    def get_state(self, index: int) -> State: ...

    @abstractmethod
    def save_replay(self, index: int, path: FilePath, names: Sequence[str]) -> None: ...

    @abstractmethod
    def whole_planes(self) -> Planes:
        """The planes of each game with nothing hidden, for a central critic."""

    @abstractmethod
    def action_masks(self) -> NDArray[np.bool_]:
        """The masks of an action's parts, end to end, as sb3-contrib takes them."""

    @abstractmethod
    def picture(self, index: int, render_mode: str) -> str | Image: ...

    @abstractmethod
    def _progress(self, index: int) -> tuple[Any, ...]:
        """Where a game stands, as the arguments of `_resume`. Pickles store this."""

    @abstractmethod
    def _resume(self, index: int, start: Any) -> None:
        """Start a game at a state. Any further arguments say how far its episode has come."""


def state_option(options: Any) -> Any:
    """The state in `reset`'s options. Other keys are allowed, as the libraries' tests pass some."""
    if options is None:
        return None
    if not isinstance(options, Mapping):
        raise TypeError("options must be a dict, such as {'state': state}")
    for key in options:
        if key != "state" and str(key).strip().lower() in ("state", "states"):
            raise ValueError(f"the option is spelled 'state', not {key!r}")
    return options.get("state")
