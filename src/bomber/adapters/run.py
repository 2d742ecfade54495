"""Plays one game from its spec: the same call in a terminal, in a pool and on a cluster."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from bomber.adapters.builtin_seat import Thinkers
from bomber.adapters.engine_referee import EngineReferee, FirstActionError
from bomber.adapters.seating import check_seats, is_thinking_builtin, make_referee, make_seat
from bomber.errors import EngineError
from bomber.games.bomberman.setup import BombermanSetup
from bomber.games.referee import Referee
from bomber.games.u3t import U3tSetup
from bomber.match.journal import Journal
from bomber.match.loop import Match, TurnListener
from bomber.match.reactor import Reactor
from bomber.match.result import Result
from bomber.match.sandbox import check_sandbox
from bomber.match.seat import Table
from bomber.match.spec import EngineSetup, MatchSpec
from bomber.replay.writer import ReplayWriter

_RETRY = (
    "the engine does not take `action T P`, so the game starts again with `actions T P`;"
    " --action-label actions skips this try"
)


def check_spec(spec: MatchSpec) -> None:
    """Raise InputError for a spec that could never be played."""
    check_seats(spec)
    if not isinstance(spec.game, EngineSetup):
        make_referee(spec.game, len(spec.bots), spec.seed)
    if spec.limits.sandbox:
        check_sandbox()


def thinking_bots(spec: MatchSpec) -> int:
    """How many of the game's bots may think at the same moment."""
    programs = _programs(spec)
    return programs + _searches(spec) if programs and isinstance(spec.game, BombermanSetup) else 1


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
    if isinstance(spec.game, U3tSetup):
        spec = replace(spec, clock=replace(spec.clock, strikes=1))  # there is no passing in u3t
    try:
        return _play(spec, replay, log, listeners, debug)
    except FirstActionError as first:
        if log:
            log(_RETRY)
        try:
            return _play(spec, replay, log, listeners, debug, retry=True)
        except FirstActionError as second:
            raise EngineError(
                f"the engine failed at its first action under both labels (see --action-label)\n"
                f"after `action 1 1`, {first}\nafter `actions 1 1`, {second}"
            ) from None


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
    retry: bool = False,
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
        referee = _make_referee(table, spec, retry)
        programs, searching = _programs(spec), _searches(spec)
        if replay:
            writer = ReplayWriter(replay, spec, live=bool(programs or searching))
            cleanup.callback(writer.close)
            listeners = (*listeners, writer.write_turn)
        thinkers = None
        if programs and searching:
            thinkers = Thinkers(table.reactor, searching)
            cleanup.callback(thinkers.close)
        seats = [make_seat(table, spec, referee, i, thinkers) for i in range(len(spec.bots))]
        match = Match(spec, table, referee, seats, listeners, end)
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


def _make_referee(table: Table, spec: MatchSpec, retry: bool) -> Referee:
    game, seats = spec.game, len(spec.bots)
    if not isinstance(game, EngineSetup):
        return make_referee(game, seats, spec.seed)
    if game.action_label != "auto":
        return EngineReferee(table, game, seats, game.action_label)
    if not retry and not table.journal.debug:
        table.journal.hold()  # until the engine has taken its first action
    return EngineReferee(table, game, seats, "actions" if retry else "action")
