"""The u3t engine's opinion of a position.

A bot may first ask for it during a timed move, so this module imports little.
"""

from collections.abc import Callable, Iterable
from functools import partial
from threading import Thread
from typing import Literal, NamedTuple

from bomber._core import U3tReport, U3tSearch, U3tStop
from bomber.api.arguments import whole
from bomber.games.u3t.network import DEFAULT_MOVE_MS, load_network
from bomber.games.u3t.state import U3tState, core_position
from bomber.games.u3t.u3tp import MOST_DEPTH


class Line(NamedTuple):
    """A move and what follows from it, as the side to move sees it."""

    moves: tuple[int, ...]  # the move, then the best play that is known after it
    expected: float  # the expected result, from -1 to 1
    proved: Literal["win", "loss", "draw"] | None
    distance: int | None  # for a proved win or loss, the moves of both sides to the end


class Analysis(NamedTuple):
    move: int  # the best one
    lines: tuple[Line, ...]  # best first
    depth: int
    nodes: int


def analyse(
    state: U3tState,
    *,
    move_ms: int = 0,
    nodes: int = 0,
    lines: int = 1,
    threads: int = 1,
    hash_mb: int = 16,
    depth: int = 0,
    moves: Iterable[int] = (),
) -> Analysis:
    """Search until a limit is reached or the result is proved; with no limit, for a second.

    With one thread and no `move_ms`, the answer is always the same. If there are `moves`, only
    they are searched.

    >>> analyse(U3tState(), nodes=10_000, lines=3).move
    """
    position = core_position(state).copy()
    move_ms, nodes = whole("move_ms", move_ms), whole("nodes", nodes, 0, 2**62)
    depth = whole("depth", depth, 0, MOST_DEPTH)
    search = U3tSearch(
        load_network(), whole("hash_mb", hash_mb, 1, 65536), whole("threads", threads, 1, 256)
    )
    stop = U3tStop()
    run = partial(
        search.run,
        position,
        hard_ms=move_ms if move_ms or nodes or depth else DEFAULT_MOVE_MS,
        nodes=nodes,
        depth=depth,
        moves=moves,
        multipv=whole("lines", lines, 1, 81),
        stop=stop,
    )
    report = _on_another_thread(run, stop)
    found = [Line(tuple(one.pv), one.expected, one.proved, one.distance) for one in report.lines]
    return Analysis(report.move, tuple(found), report.depth, report.nodes)


def _on_another_thread(run: Callable[[], U3tReport], stop: U3tStop) -> U3tReport:
    """So that this one can take Ctrl-C."""
    ends: list[U3tReport | BaseException] = []

    def work() -> None:
        try:
            ends.append(run())
        except BaseException as error:
            ends.append(error)

    thread = Thread(target=work)
    try:
        thread.start()
        thread.join()
    finally:
        stop.set()
    if isinstance(ends[0], BaseException):
        raise ends[0]
    return ends[0]
