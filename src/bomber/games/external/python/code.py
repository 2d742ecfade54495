"""Loads a user's class, and words its failures. All of a user's game code runs through here."""

import inspect
import linecache
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from hashlib import sha256
from io import StringIO
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import NamedTuple

from bomber.errors import BomberError, GameError, HostError, InputError
from bomber.games.external.python.game import MOST_SEATS
from bomber.games.external.python.state import GameState
from bomber.games.registry import ENTRY_POINTS
from bomber.match.blame import is_shortage
from bomber.system.signals import SignalExit
from bomber.text import printable, read_text

# Stdout belongs to the whole process, so only one thread at a time may swap it.
_running = RLock()
_loaded: dict[tuple[str, str], "GameCode"] = {}  # by place and digest


class RuleError(Exception):
    """A method returned what the interface does not allow."""


class GameCode(NamedTuple):
    rules: type[GameState]
    file: str  # as its tracebacks name it
    text: str  # of that file
    digest: str  # changes when the rules may have

    def failure(self, error: BaseException, method: str, when: str) -> GameError:
        """`method` is the one that was called last."""
        function = inspect.unwrap(getattr(self.rules, method))
        code = getattr(function, "__code__", None)
        line = code.co_firstlineno if code and code.co_filename == self.file else 1
        return GameError(_explain(error, self.file, line, f"the game failed {when}", self.text))


@contextmanager
def user_code(blame: Callable[[BaseException], BomberError]) -> Iterator[None]:
    """Its prints go to stderr, since stdout holds results, and its input is empty.

    What it raises becomes the error that `blame` makes.
    """
    with _running, redirect_stdout(sys.stderr):
        stdin, sys.stdin = sys.stdin, StringIO()
        try:
            yield
        except (KeyboardInterrupt, SignalExit):
            raise
        except BaseException as error:
            if isinstance(error, OSError) and is_shortage(error):
                raise HostError(f"the host failed: {error.strerror}") from error
            raise blame(error) from error
        finally:
            sys.stdin = stdin


def load_file(path: str, cwd: str | None, digest: str = "") -> GameCode:
    """Runs the file, unless this process has run the version with `digest` already."""
    place = os.path.abspath(os.path.join(cwd or "", path))
    if code := _loaded.get((place, digest)):
        return code
    text = read_text(Path(cwd or "", path))
    digest = sha256(text.encode()).hexdigest()[:16]
    if code := _loaded.get((place, digest)):
        return code
    # A dataclass looks for its module in sys.modules.
    module = sys.modules[f"_game_{digest}"] = ModuleType(f"_game_{digest}")
    module.__file__ = place
    with user_code(
        lambda error: InputError(_explain(error, path, 1, "cannot load the game", text))
    ):
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))
    defined = {
        each
        for each in vars(module).values()
        if _is_game(each) and each.__module__ == module.__name__
    }
    games = [each for each in defined if not any(each in other.__mro__[1:] for other in defined)]
    if len(games) != 1:
        found = ", ".join(sorted(each.__name__ for each in games)) or "none"
        raise InputError(
            f"{path}: it must define one subclass of bomber.GameState, and has {found}"
        )
    code = _loaded[place, digest] = GameCode(games[0], path, text, digest)
    return code


@cache
def load_installed(name: str) -> GameCode | None:
    """The game that an installed package offers under `name`, in any letter case."""
    from importlib.metadata import entry_points

    found = [each for each in entry_points(group=ENTRY_POINTS) if each.name.lower() == name]
    if len({each.value for each in found}) > 1:
        raise InputError(
            f"several installed games are called {name}: {', '.join(each.value for each in found)}"
        )
    for entry in found:
        with user_code(
            lambda error: InputError(_explain(error, "", 1, f"cannot load the game {name}"))
        ):
            rules = entry.load()
        if not _is_game(rules):
            raise InputError(f"{name}: {entry.value} is not a subclass of bomber.GameState")
        version = f"{entry.dist.name} {entry.dist.version}" if entry.dist else ""
        file = inspect.getfile(rules)
        return GameCode(rules, file, "".join(linecache.getlines(file)), version)
    return None


def declarations(code: GameCode) -> dict[str, object]:
    """What the class says of itself, as the fields of a PythonGame."""
    rules, seats = code.rules, code.rules.seats
    place = f"{code.file}: {rules.__name__}"
    if missing := sorted(rules.__abstractmethods__):
        raise InputError(f"{place} must define {', '.join(f'{name}()' for name in missing)}")
    counts = range(seats, seats + 1) if isinstance(seats, int) else seats
    if not (
        isinstance(counts, range)
        and counts.step == 1
        and 2 <= counts.start < counts.stop <= MOST_SEATS + 1
    ):
        raise InputError(
            f"{place}.seats must be a number or a range, from 2 to {MOST_SEATS}, not {seats!r:.80}"
        )
    return {
        "title": rules.title or rules.__name__,
        "fewest_seats": counts[0],
        "most_seats": counts[-1],
        "simultaneous": rules.simultaneous,
        "may_pass": rules.may_pass,
        "max_turns": rules.max_turns,
        "lists_moves": rules.legal_moves is not GameState.legal_moves,
    }


def _is_game(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, GameState)


def _explain(error: BaseException, file: str, line: int, what: str, text: str = "") -> str:
    """Names the deepest line of `file` in the traceback, or else `line`."""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == file:
            line = number
    why = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, RuleError):
        why = str(error)
    elif isinstance(error, SyntaxError) and error.filename == file:
        line, why = error.lineno or line, f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, ModuleNotFoundError) and os.path.isfile(
        os.path.join(os.path.dirname(file), f"{error.name}.py")
    ):
        why += "; a game is one file, and cannot import those beside it"
    if not file:
        return printable(f"{what}: {why:.1000}")
    source = "".join(text.split("\n")[line - 1 : line]).strip()
    return f"{printable(f'{file}:{line}: {what}: {why:.1000}')}\n  | {printable(source[:200])}"
