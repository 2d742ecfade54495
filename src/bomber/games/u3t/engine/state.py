"""What each u3tp command does. scheduler.py decides when it does it."""

import time
from collections.abc import Callable
from enum import IntEnum
from functools import partial

from bomber import __version__
from bomber._core import Random, U3t, U3tReport, U3tSearch, U3tStop
from bomber.errors import BomberError
from bomber.games.u3t.engine.book import book_moves
from bomber.games.u3t.engine.clock import GameClock, MoveClock, make_clock
from bomber.games.u3t.engine.display import board_text, help_text, info_lines
from bomber.games.u3t.engine.options import EngineOptions, option_list, with_values
from bomber.games.u3t.network import DEFAULT_MOVE_MS, load_network
from bomber.games.u3t.skill import FULL_SKILL, misjudge, skill_depth
from bomber.games.u3t.u3tp import (
    MOVE_NAMES,
    Bare,
    Command,
    Help,
    NodeConstraint,
    Perft,
    PlayMove,
    Position,
    SearchMoves,
    SetConstraint,
    SetOption,
)
from bomber.record import Record

_QUIET_MS = 10  # reports this early wait for a later one, which saves waking the client for each
_PERFT_STRIDE = 6  # a count this deep is quick enough to leave uninterrupted


class Interruption(IntEnum):
    """What may end a job early, from the mildest to the firmest."""

    COMMAND = 1
    END_OF_INPUT = 2
    QUIT = 3
    STOP = 4
    NOTHING = 5


class EngineJob(Record):
    """A command that takes time. The engine's state must not change while it runs."""

    run: Callable[[], str]  # gives the answer
    stop: U3tStop
    ended_by: Interruption  # or by any firmer one
    takes_questions: bool  # whether `debug` and the like are answered meanwhile


class Engine:
    def __init__(self, options: EngineOptions, write: Callable[[str], None]) -> None:
        self._options = options
        self._write = write
        self._simple = False
        self._position = U3t(options.rules == "codingame")
        self._clock: MoveClock | GameClock | None = MoveClock(DEFAULT_MOVE_MS)
        self._nodes = NodeConstraint()
        self._depth = 0
        self._search = _new_search(options)  # before the handshake, so on no move's clock

    def execute(self, command: Command) -> EngineJob | None:
        """Carry out `command`, or give the job that does.

        ValueError or BomberError refuses it, and nothing has changed then.
        """
        match command:
            case PlayMove(move):
                _play(self._position, move)
            case Bare("go"):
                return self._search_job(pondering=False)
            case SearchMoves(name, moves):
                for move in moves:
                    _play(self._position.copy(), move, f"{name}: ")
                return self._search_job(name == "ponder", moves)
            case SetConstraint(time, nodes, depth):
                if time is not None:
                    self._clock = make_clock(time)
                if nodes is not None:
                    self._nodes = nodes
                if depth is not None:
                    self._depth = depth
            case Bare("ponder"):
                return self._search_job(pondering=True)
            case Bare("u3tp" | "u3tp-simple" as name):
                self._simple = name == "u3tp-simple"
                self._write(f"{name}ok\n")
            case Position():
                self._position = self._read_position(command)
                self._search.clear()
            case Bare("clear"):
                self._search.clear()
            case SetOption(()):
                self._write(option_list(self._options))
            case SetOption(values):
                self._set_options(values)
            case Bare("info"):
                self._write(f"id name bomber version {__version__}\n{option_list(self._options)}")
            case Help(topic):
                self._write(help_text(topic))
            case Bare("debug"):
                self._write(board_text(self._position) + self._limits_text())
            case Bare("eval"):
                self._write(f"eval {_static_score(self._position):z.3f}\n")
            case Perft():
                return self._perft_job(command)
        return None

    def _read_position(self, command: Position) -> U3t:
        codingame = self._position.codingame
        try:
            position = U3t.from_text(command.text, codingame) if command.text else U3t(codingame)
        except ValueError as error:
            raise ValueError(f"position: {error}") from None
        for move in command.moves:
            _play(position, move, "position: ")
        return position

    def _set_options(self, values: tuple[tuple[str, str], ...]) -> None:
        old = self._options
        try:
            new = with_values(old, values)
        except ValueError as error:
            raise ValueError(f"setoption: {error}") from None
        if (new.hash, new.threads) != (old.hash, old.threads):
            self._search = _new_search(new)
        if new.rules != old.rules:
            self._position = U3t.from_text(self._position.text(), new.rules == "codingame")
            self._search.clear()
        self._options = new

    def _limits_text(self) -> str:
        count, speed = self._nodes.count, self._nodes.speed
        nodes = f"count {count}" if count else f"speed {speed}" if speed else "inf"
        depth = f"depth {self._depth}\n" if self._depth else ""
        return f"rules {self._options.rules}\ntime {self._clock or 'inf'}\nnode {nodes}\n{depth}"

    def _search_job(self, pondering: bool, moves: tuple[int, ...] = ()) -> EngineJob:
        started = time.perf_counter()
        stop = U3tStop()
        if pondering:
            ended_by = Interruption.COMMAND
        elif self._clock or self._nodes.count or self._depth:
            ended_by = Interruption.NOTHING if self._simple else Interruption.QUIT
        else:
            ended_by = Interruption.COMMAND if self._simple else Interruption.END_OF_INPUT
        return EngineJob(
            lambda: self._think(stop, pondering, moves, started), stop, ended_by, not self._simple
        )

    def _think(self, stop: U3tStop, pondering: bool, moves: tuple[int, ...], started: float) -> str:
        position, options = self._position, self._options
        if position.result is not None:
            return f"none {position.result:.3f}\n" if self._simple else "bestmove none\n"
        clock, nodes = (None, NodeConstraint()) if pondering else (self._clock, self._nodes)
        weakened = options.skill < FULL_SKILL and not pondering
        depths = 0 if pondering else self._depth, skill_depth(options.skill) if weakened else 0
        depth = min(filter(None, depths), default=0)
        is_playing = clock and options.multipv == 1 and not (moves or depth or nodes.count)
        # The book's move is searched all the same, for its line and to fill the table.
        from_book = book_moves(position) if is_playing and options.ownbook == "true" else ()
        empty_cells = position.text().count(".")
        is_forced = len(from_book or position.legal_moves()) == 1
        soft_ms, hard_ms = (
            clock.limits(empty_cells, options.moveoverhead, is_forced) if clock else (0, 0)
        )
        progress = (
            None if self._simple else _Progress(self._write, options.multipv, bool(from_book))
        )
        report = self._search.run(
            position,
            soft_ms=soft_ms,
            hard_ms=hard_ms,
            nodes=nodes.count,
            nodes_per_second=nodes.speed,
            depth=depth,
            moves=moves or from_book,
            multipv=81 if weakened else options.multipv,
            stop=stop,
            on_iteration=progress,
        )
        if weakened:
            line = misjudge(report.lines, options.skill, Random(options.seed ^ position.key))
        else:
            line = report.lines[0]
        if clock:
            clock.charge((time.perf_counter() - started) * 1000 + options.moveoverhead)
        move = MOVE_NAMES[line.pv[0]]
        if progress:
            return f"{progress.rest(report)}bestmove {move}\n"
        return f"{move} {-line.expected if position.to_move else line.expected:z.3f}\n"

    def _perft_job(self, command: Perft) -> EngineJob:
        stop = U3tStop()

        def count(position: U3t, depth: int) -> int:
            if depth <= _PERFT_STRIDE:
                return position.perft(depth)
            return sum(by_move(position, depth).values())

        def by_move(position: U3t, depth: int) -> dict[int, int]:
            counts = {}
            for move in position.legal_moves():
                if stop.is_set() and command.depth > _PERFT_STRIDE:
                    raise ValueError("perft: stopped before the count was complete")
                child = position.copy()
                child.play(move)
                counts[move] = count(child, depth - 1)
            return counts

        def answer() -> str:
            if not command.by_move:
                return f"nodes {count(self._position, command.depth)}\n"
            counts = by_move(self._position, command.depth)
            rows = "".join(f"{MOVE_NAMES[move]} {nodes}\n" for move, nodes in counts.items())
            return f"{rows}nodes {sum(counts.values())}\n"

        ended_by = Interruption.NOTHING if self._simple else Interruption.STOP
        return EngineJob(answer, stop, ended_by, False)


class _Progress:
    """Prints a search's `info` lines as its iterations end."""

    def __init__(self, write: Callable[[str], None], multipv: int, from_book: bool) -> None:
        self._write = write
        self._lines = partial(info_lines, count=multipv, from_book=from_book)
        self._held = ""
        self._nodes = -1

    def __call__(self, report: U3tReport) -> None:
        self._held += self._lines(report)
        self._nodes = report.nodes
        if report.elapsed_ms >= _QUIET_MS:
            self._write(self._held)
            self._held = ""

    def rest(self, final: U3tReport) -> str:
        """What is still to be printed once the search has ended."""
        return self._held + ("" if final.nodes == self._nodes else self._lines(final))


def _play(position: U3t, move: int, command: str = "") -> None:
    try:
        position.play(move)
    except ValueError as error:
        raise ValueError(f"{command}move {MOVE_NAMES[move]}: {error}") from None


def _static_score(position: U3t) -> float:
    """The score for the side to move, with no search."""
    if position.result is None:
        return load_network().expected(position)
    return -position.result if position.to_move else position.result


def _new_search(options: EngineOptions) -> U3tSearch:
    try:
        search = U3tSearch(load_network(), options.hash, options.threads)
    except MemoryError:
        raise BomberError(f"there is not enough memory for a Hash of {options.hash} MB") from None
    if options.hash > EngineOptions().hash:
        from bomber.system.resources import free_memory  # slow to import, and seldom needed

        if options.hash << 20 < free_memory():
            search.take_memory()
    return search
