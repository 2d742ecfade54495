"""The host's end of the process in which a game's own code runs. child.py is its program.

A round trip to it costs more than many games' turns. So `run` plays whole games there, and only a
game that someone follows here, as in `play` and `check`, is played through `start` and `play`.
"""

import atexit
import os
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from bomber.errors import HostError
from bomber.games.external.python.failures import START, failure
from bomber.games.external.python.game import PythonGame, Setup
from bomber.games.external.python.source import Source
from bomber.system.called import CalledProcess, CallError
from bomber.system.installation import IS_UNIX
from bomber.system.surroundings import surroundings

_T = TypeVar("_T")

_CHILD = "bomber.games.external.python.child"
_MOST_IDLE = 8  # games on many threads each have a child


class _Child(CalledProcess):
    """A game's process, with what it loaded last, so that the same game is not sent again."""

    def __init__(self, start_mb: int) -> None:
        super().__init__(_CHILD, start_mb)
        self.start_mb = start_mb
        self.setting: object = None  # the surroundings, source and limit of its last load
        self.modules = ""  # of the sources that it has loaded, since what they import stays loaded
        self.loaded = b"", "", ""  # its answer to that load


_idle: list[_Child] = []  # children that are free for another game


class GameProcess:
    """Runs a game's code in a child process, and starts a new child if that one crashes or hangs.

    No other game uses the child until `close`, which leaves it running for the next.
    """

    def __init__(self, source: Source, limit_ms: int, memory_mb: int) -> None:
        self._source = self._loaded = source
        self._limit_ms, self._memory_mb = limit_ms, memory_mb
        # Windows must cap the child as it starts. On Unix it caps itself while game code runs.
        self._start_mb = 0 if IS_UNIX else memory_mb
        self._child: _Child | None = None

    @property
    def is_running(self) -> bool:
        return bool(self._child and self._child.is_open)

    def load(self) -> PythonGame:
        """The game as its class declares it. GameError says why it cannot be loaded."""
        self.close()
        self._loaded = self._source
        self._child = child = self._take_idle() or _Child(self._start_mb)
        around = surroundings()
        if child.setting != (setting := (around, self._source, self._memory_mb)):
            child.setting, child.modules = None, self._source.modules
            try:
                self._call("adopt", around)
                child.loaded = self._call("load", tuple(self._source), self._memory_mb)
            except BaseException:
                self.close()
                raise
            child.setting = setting
        declared, file, text = child.loaded
        self._loaded = self._source._replace(file=file, text=text)
        return msgspec.json.decode(declared, type=PythonGame)

    def run(self, function: Callable[..., _T], *arguments: object) -> _T:
        if not self.is_running:
            self.load()
        returned: _T = pickle.loads(self._call("run", pickle.dumps((function, arguments))))
        return returned

    def start(self, seats: int, seed: int, setup: Setup) -> Any:
        self.load()
        return self._call("start", seats, seed, setup)

    def why_no_opening(self, seats: int, setup: Setup) -> Any:
        """Call `load` first."""
        return self._call("why_no_opening", seats, setup)

    def search(self, seed: int, nodes: int, seconds: float) -> Any:
        return self._call("search", seed, nodes, seconds)

    def play(self, actions: Sequence[str | None]) -> Any:
        return self._call("play", actions)

    def play_again(
        self,
        start: tuple[int, int, Setup],
        turns: Sequence[Sequence[str | None]],
        positions: Sequence[object],
    ) -> Any:
        if not self.is_running:
            self.load()
        return self._call("play_again", start, turns, positions)

    def scene(self, seat: int) -> Any:
        return self._call("scene", seat)

    def why_illegal(self, seat: int, action: str | None) -> Any:
        return self._call("why_illegal", seat, action)

    def facts(self) -> Any:
        return self._call("facts")

    def close(self) -> None:
        child, self._child = self._child, None
        if child and child.is_open and len(_idle) < _MOST_IDLE:
            _idle.append(child)
        elif child:
            child.close()

    def _take_idle(self) -> _Child | None:
        with suppress(IndexError):  # no child is idle
            while True:
                child = _idle.pop()
                has_own_modules = child.modules in ("", self._source.modules)
                if child.start_mb == self._start_mb and has_own_modules and child.is_running():
                    return child
                child.close()
        return None

    def _call(self, *request: object) -> Any:
        assert self._child
        try:
            answer, pickled_error, is_fit = self._child.call(request, self._limit_ms)
        except CallError as error:
            if error.was_killed_untimed:
                raise HostError("the game's process was killed") from None
            moment = None if request[0] == "load" else error.note or START
            why = f"it {error} (--engine-ms)" if error.is_overdue else f"it {error}"
            raise failure(self._loaded, moment, why, error.line_in(self._loaded.file)) from None
        if not is_fit:
            self._child.close()
        if pickled_error:
            raised, cause = pickle.loads(pickled_error)
            raise raised from cause
        return answer


@atexit.register
def close_idle() -> None:
    with suppress(IndexError):  # none is left
        while True:
            _idle.pop().close()


if sys.platform != "win32":  # a forked copy of the host must start children of its own
    os.register_at_fork(after_in_child=_idle.clear)
