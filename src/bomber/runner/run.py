"""Plays one game from its spec: the same call in a terminal, in a pool and on a cluster."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from bomber.errors import EngineError, InputError
from bomber.games.bomberman.game import BombermanGame
from bomber.games.external.engine_referee import EngineReferee, FirstActionError
from bomber.games.u3t.referee import U3tGame
from bomber.match.journal import Journal, Log
from bomber.match.loop import Match, TurnListener
from bomber.match.referee import Referee
from bomber.match.result import Result
from bomber.match.seat import Table
from bomber.match.spec import EngineGame, MatchSpec
from bomber.replay.writer import ReplayWriter
from bomber.runner.seating import check_seats, is_thinking_builtin, make_referee, make_seat
from bomber.seats.builtin import SearchPool
from bomber.system.reactor import Reactor
from bomber.system.sandbox import sandbox_works

_T = TypeVar("_T")

_PUBLISHED_LABEL = "action"
_RETRY = (
    "the engine does not take `action T P`, so the game starts again with `actions T P`;"
    " --action-label actions skips this try"
)


def check_spec(spec: MatchSpec) -> None:
    """Raise InputError for a spec that could never be played."""
    check_seats(spec)
    if not isinstance(spec.game, EngineGame):
        make_referee(spec.game, len(spec.bots), spec.seed)
    if spec.limits.sandbox:
        log = Log(Journal(lambda seat, line: None), 0, "bwrap", 0)
        if not sandbox_works(log):
            why = " ".join(log.last_lines())
            raise InputError(f"--sandbox: bubblewrap does not work here: {why}")


def thinking_bots(spec: MatchSpec) -> int:
    """How many of the game's bots may think at the same moment."""
    programs = _programs(spec)
    return programs + _searches(spec) if programs and isinstance(spec.game, BombermanGame) else 1


def run_match(
    spec: MatchSpec,
    *,
    replay: Path | None = None,
    log: Callable[[str], None] | None = None,
    listeners: Sequence[TurnListener] = (),
    debug: bool = False,
) -> Result:
    """Play the game with fresh processes, and leave none behind.

    `log` gets the programs' own lines and their faults, and with `debug` all their traffic. A
    bot's fault is part of the result; an engine's is an EngineError.
    """
    if isinstance(spec.game, U3tGame):
        spec = replace(spec, clock=replace(spec.clock, strikes=1))  # there is no passing in u3t
    return with_either_label(partial(_play, spec, replay, log, listeners, debug), log)


def with_either_label(play: Callable[[str], _T], log: Callable[[str], None] | None = None) -> _T:
    """Call `play` with the published action label, and with the other if an engine refuses it."""
    try:
        return play(_PUBLISHED_LABEL)
    except FirstActionError as first:
        if log:
            log(_RETRY)
        try:
            return play("actions")
        except FirstActionError as second:
            raise EngineError(
                f"the engine failed at its first action under both labels (see --action-label)\n"
                f"after `action 1 1`, {first}\nafter `actions 1 1`, {second}"
            ) from None


def make_match(
    table: Table,
    spec: MatchSpec,
    auto_label: str,
    pool: SearchPool | None,
    listeners: Sequence[TurnListener],
    on_end: Callable[[Result], None],
) -> Match:
    """The game, not yet started. `auto_label` is for an engine whose action label is `auto`."""
    referee = _make_referee(table, spec, auto_label)
    seats = [make_seat(table, spec, referee, index, pool) for index in range(len(spec.bots))]
    return Match(spec, table, referee, seats, listeners, on_end)


def _programs(spec: MatchSpec) -> int:
    return sum(bot.protocol != "builtin" for bot in spec.bots)


def _searches(spec: MatchSpec) -> int:
    return sum(is_thinking_builtin(spec.game, bot) for bot in spec.bots)


def _play(
    spec: MatchSpec,
    replay: Path | None,
    log: Callable[[str], None] | None,
    listeners: Sequence[TurnListener],
    debug: bool,
    auto_label: str,
) -> Result:
    results: list[Result] = []
    writer = None

    def emit(seat: int, line: str) -> None:
        if log:
            log(line)
        if writer:
            writer.write_note(seat, line)

    def end(result: Result) -> None:
        results.append(result)
        table.reactor.stop()

    with ExitStack() as cleanup:
        table = Table(Reactor(), Journal(emit, debug), spec.clock, spec.limits)
        cleanup.callback(table.reactor.close)
        programs, searching = _programs(spec), _searches(spec)
        if replay:
            writer = ReplayWriter(replay, spec, live=bool(programs or searching))
            cleanup.callback(writer.close)
            listeners = (*listeners, writer.write_turn)
        pool = None
        if programs and searching:
            pool = SearchPool(table.reactor, searching)
            cleanup.callback(pool.close)
        match = make_match(table, spec, auto_label, pool, listeners, end)
        cleanup.callback(match.close)
        match.start()
        try:
            table.reactor.run()
        except FirstActionError:
            table.journal.hold()  # anew, which drops what the abandoned try said
            raise
        finally:
            table.journal.release()
        if writer:
            writer.write_end(results[0])
    return results[0]


def _make_referee(table: Table, spec: MatchSpec, auto_label: str) -> Referee:
    game, seats = spec.game, len(spec.bots)
    if not isinstance(game, EngineGame):
        return make_referee(game, seats, spec.seed)
    if game.action_label != "auto":
        return EngineReferee(table, game, seats, game.action_label)
    if auto_label == _PUBLISHED_LABEL and not table.journal.debug:
        table.journal.hold()  # until the engine has taken its first action
    return EngineReferee(table, game, seats, auto_label)
