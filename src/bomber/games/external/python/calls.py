"""All of a user's game code runs through here, in the game's process: timed, and with a cap on
its memory. What it raises becomes the game's failure. Bots are started from this process too, so
the game's changes to its surroundings are set aside before they start, and after each game."""

import inspect
import linecache
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from errno import EMFILE, ENOMEM
from pkgutil import resolve_name
from typing import Any, NamedTuple

import msgspec

from bomber.errors import BomberError, GameError, HostError, InputError
from bomber.games.external.python.code import RefusalError, declared_game
from bomber.games.external.python.failures import (
    SHOWN_ACTION,
    START,
    Moment,
    OpeningError,
    RuleError,
    cause_and_line,
    failure,
)
from bomber.games.external.python.game import PythonGame, Setup
from bomber.games.external.python.rules import CheckedRules
from bomber.games.external.python.source import Source
from bomber.games.external.python.state import GameState
from bomber.match.blame import is_shortage
from bomber.system.heartbeat import Heartbeat
from bomber.system.memory_cap import memory_cap
from bomber.system.signals import SignalExit
from bomber.system.surroundings import Guest, Surroundings, adopt


class _Loaded(NamedTuple):
    rules: type[GameState]
    game: PythonGame
    source: Source  # with its file and text


class GameCalls:
    """Calls a game's code for the host. It plays one game at a time, of the class loaded last."""

    def __init__(self, heartbeat: Heartbeat) -> None:
        self.is_spent = False  # whether a game has used up what this process may have
        self._heartbeat = heartbeat
        self._all_loaded: dict[Source, _Loaded] = {}
        self._rules: CheckedRules | None = None
        self._moment = START
        self._guests: dict[Source, Guest] = {}
        self._guest: Guest | None = None  # of the class that was loaded last

    def adopt(self, given: Surroundings) -> None:
        self.close()
        adopt(given)

    def load(self, fields: Sequence[str], memory_mb: int) -> tuple[bytes, str, str]:
        """The game as its class declares it, in JSON, then that class's file and its text."""
        self._source = source = Source(*fields)
        self._memory_mb = memory_mb
        self._impose_cap, self._lift_cap = memory_cap(memory_mb)
        self._guest = self._guests.setdefault(source, Guest())
        if source not in self._all_loaded:
            loader = resolve_name(source.loader)  # ours, so its import has no limit
            self._all_loaded[source] = self._guarded(None, self._load, loader)
        self._loaded = self._all_loaded[source]
        self._source = self._loaded.source
        return msgspec.json.encode(self._loaded.game), self._source.file, self._source.text

    def start(self, seats: int, seed: int, setup: Setup) -> Any:
        return self._guarded(START, self._start, seats, seed, setup)

    def why_no_opening(self, seats: int, setup: Setup) -> Any:
        return self._guarded(START, self._try_opening, seats, setup)

    def search(self, seed: int, nodes: int, seconds: float) -> Any:
        assert self._rules
        return self._guarded(self._moment, self._rules.search, seed, nodes, seconds)

    def play(self, actions: Sequence[str | None]) -> Any:
        rules = self._rules
        assert rules
        shown = [action and action[:SHOWN_ACTION] for action in actions]
        return self._guarded((self._moment[0] + 1, rules.acting, shown), rules.play, actions)

    def play_again(
        self,
        start: tuple[int, int, Setup],
        turns: Sequence[Sequence[str | None]],
        positions: Sequence[object],
    ) -> bool:
        """Start anew and play `turns`. Unless that passes through `positions`, keep the old game.

        Unlike a pickled copy, this has the very same generators, and needs nothing of the class.
        """
        old = self._rules, self._moment
        with suppress(GameError):
            if self.start(*start)[-1] == positions[0] and all(
                self.play(actions)[-1] == position
                for actions, position in zip(turns, positions[1:], strict=True)
            ):
                return True
        self._rules, self._moment = old
        return False

    def scene(self, seat: int) -> Any:
        assert self._rules
        return self._guarded(self._moment, self._rules.scene, seat)

    def why_illegal(self, seat: int, action: str | None) -> Any:
        assert self._rules
        return self._guarded(self._moment, self._rules.why_illegal, seat, action)

    def facts(self) -> Any:
        assert self._rules
        return self._guarded(self._moment, self._rules.facts)

    def run(self, pickled: bytes) -> bytes:
        """Call one of bomber's own functions here, such as one that plays whole games."""
        function, arguments = pickle.loads(pickled)
        return pickle.dumps(function(*arguments))

    def close(self) -> None:
        """The game is over."""
        if self._guest:
            self._guest.leave()

    def _load(self, loader: Callable[[Source], type[GameState]]) -> _Loaded:
        rules = loader(source := self._source)
        # A class that the loader itself has made is in no module, and has no file.
        module = sys.modules.get(rules.__module__)
        if not source.file and hasattr(module, rules.__qualname__.partition(".")[0]):
            file = inspect.getfile(rules)
            source = source._replace(file=file, text="".join(linecache.getlines(file)))
        return _Loaded(rules, declared_game(rules, source), source)

    def _start(self, seats: int, seed: int, setup: Setup) -> object:
        self._rules = CheckedRules(
            self._loaded.game, seats, self._heartbeat.begin_step, self._explain
        )
        return self._rules.start(self._loaded.rules, seed, setup)

    def _try_opening(self, seats: int, setup: Setup) -> str | None:
        try:
            self._start(seats, 0, setup)
        except OpeningError as error:
            return str(error)
        return None

    def _guarded(self, moment: Moment | None, work: Callable[..., Any], *arguments: object) -> Any:
        self._moment = moment or START
        heartbeat, guest = self._heartbeat, self._guest
        assert guest
        heartbeat.write_note(moment)
        heartbeat.begin_step()
        try:
            guest.enter()
            self._impose_cap()
            try:
                return work(*arguments)
            finally:
                self._lift_cap()
                if self._moment is START:
                    guest.leave()
                else:
                    guest.pause()
        except SignalExit:
            raise
        except BaseException as error:
            raise self._blamed(error, moment) from error
        finally:
            heartbeat.end_steps()

    def _explain(self, error: Exception) -> str | None:
        if is_shortage(error) or isinstance(error, RuleError | SignalExit):
            return None
        return str(self._blamed(error, self._moment))

    def _blamed(self, error: BaseException, moment: Moment | None) -> BomberError:
        if isinstance(error, RefusalError):
            return InputError(str(error))
        errno = error.errno if isinstance(error, OSError) else None
        is_out_of_memory = isinstance(error, MemoryError) or errno == ENOMEM
        if is_out_of_memory or errno == EMFILE:  # these are limits of this process alone
            self.is_spent = True
        elif isinstance(error, OSError) and is_shortage(error):
            return HostError(f"the host failed: {error.strerror}")
        why, line = cause_and_line(error, self._source.file, self._line_of_call() if moment else 1)
        if moment and self._rules and self._rules.is_searching:
            why = f"while `search` looked ahead from there: {why}"
        if is_out_of_memory and self._memory_mb:
            why += f"; it may use {self._memory_mb:,} MiB (--engine-mb)"
        return failure(self._source, moment, why, line)

    def _line_of_call(self) -> int:
        """Where the method that was called last begins."""
        assert self._rules
        function = inspect.unwrap(getattr(self._loaded.rules, self._rules.method))
        code = getattr(function, "__code__", None)
        return int(code.co_firstlineno) if code and code.co_filename == self._source.file else 1
