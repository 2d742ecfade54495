"""Copies of a user's game for a search to play on. None knows the game's later chances."""

import io
import pickle
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any

from bomber.games.external.python.failures import RuleError, message_of
from bomber.games.external.python.state import GameState

_PLAIN = frozenset({int, str, float, bool, type(None), tuple, list, dict, set})


@contextmanager
def copies_of(
    state: GameState, chance: random.Random, seed: int
) -> Iterator[Callable[[], GameState]]:
    """Gives what makes a copy. Meanwhile the game's generator, `chance`, draws from `seed`.

    Every copy shares that generator, so it does not matter where the game has kept it.
    """
    own = chance.getstate()

    def look() -> list[str]:
        chance.seed(seed)
        return sorted(copy().view(0))  # since copies may order their sets differently

    try:
        chance.seed(seed)
        copy = getattr(state, "bomber_copy", None) or _Snapshot(state, chance).copy
        before = look()
        yield copy
        if look() != before:
            raise RuleError("playing on a copy changed the game; keep all its state in `self`")
    finally:
        chance.setstate(own)


class _Snapshot(pickle.Pickler):
    """Loading a pickle is several times quicker than `copy.deepcopy`."""

    def __init__(self, state: GameState, chance: random.Random) -> None:
        super().__init__(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        self._chance, self._shared = chance, list[object]()
        self._state = state
        self._constants: dict[type, set[int]] = {}  # their ids, by the class that is asked about
        try:
            self.dump(state)
        except (pickle.PicklingError, TypeError, AttributeError, RecursionError) as error:
            raise RuleError(f"the game cannot be copied: {message_of(error)}") from None
        self._data = file.getvalue()

    def copy(self) -> GameState:
        loader = pickle.Unpickler(io.BytesIO(self._data))
        loader.persistent_load = self._shared.__getitem__  # type: ignore[method-assign]
        state: GameState = loader.load()
        return state

    def persistent_id(self, value: Any) -> int | None:
        """The place of what the copies share in the place of `value`; None if it is copied."""
        kind = type(value)
        if kind in _PLAIN:
            return None
        if isinstance(value, random.Random):  # also one that the game has seeded from ours
            value = self._chance
        elif kind.__module__.startswith("numpy.random"):
            value = self._numpy_generator(value)
        elif kind is FunctionType and (value.__closure__ or value.__defaults__):
            return None  # It may hold the real game. Pickle refuses it, unless it is global.
        elif not (
            kind in (object, FunctionType, ModuleType)
            or isinstance(value, type)
            or self._is_constant(value)
        ):
            return None
        self._shared.append(value)
        return len(self._shared) - 1

    def _is_constant(self, value: object) -> bool:
        """The game may compare its constants, such as `RED = Piece()`, by identity."""
        if (kind := type(value)) not in self._constants:
            self._constants[kind] = {*map(id, _values_beside(kind, type(self._state)))}
        return id(value) in self._constants[kind] and value is not self._state

    def _numpy_generator(self, like: Any) -> Any:
        numpy, seed = sys.modules["numpy"], self._chance.getrandbits(32)
        is_new_style = isinstance(like, numpy.random.Generator)
        return numpy.random.default_rng(seed) if is_new_style else type(like)(seed)


def _values_beside(*kinds: type) -> Iterator[object]:
    """What these classes and their modules hold, directly or in a tuple."""
    for kind in kinds:
        for holder in kind, sys.modules.get(kind.__module__, kind):
            for value in vars(holder).values():
                yield from value if type(value) is tuple else (value,)
