"""Plays one game from its spec: the same call in a terminal, in a pool and on a cluster."""

import dataclasses
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bomber.errors import OutageError
from bomber.match.audience import Audience
from bomber.match.blame import host_failures
from bomber.match.facts import Numbers, numbers_in, with_numbers
from bomber.match.game import RefereeMaker
from bomber.match.journal import Journal
from bomber.match.loop import Match, TurnListener
from bomber.match.proving import Proving
from bomber.match.referee import Referee
from bomber.match.result import PlayerResult, Result
from bomber.match.seat import Context
from bomber.match.seats.builtin import SearchPool
from bomber.match.seats.seating import Seating, SeatMaker, make_seat
from bomber.match.spec import MatchSpec
from bomber.system.cores import CAN_PIN, core_shares, pin, usable_cores
from bomber.system.reactor import Reactor
from bomber.system.resources import allow_open_files
from bomber.system.warm import WarmPrograms

OwnSeats = Mapping[str, SeatMaker] | None  # makes the seats of some protocols another way

_FILES_PER_PROGRAM = 4  # three pipes, and perhaps a connection
_SPARE_FILES = 64


class Isolation(NamedTuple):
    """How the bots of a contest are kept apart, beyond what one game's spec says."""

    private: frozenset[Path]  # the files of the contest and of all its programs
    pin: bool  # whether the cores of this process are this game's alone


def thinking_bots(spec: MatchSpec) -> int:
    """How many of the game's bots may think at the same moment."""
    programs, game = _programs(spec), spec.game
    # A game that starts its bots does not tell us whose turn it is, so none can be frozen.
    at_once = game.simultaneous or game.starts_bots
    return programs + _searches(spec) if programs and at_once else 1


def run_match(
    spec: MatchSpec,
    *,
    log: Callable[[str], None] | None = None,
    alert: Callable[[str], None] = lambda text: None,
    listeners: Sequence[TurnListener] = (),
    audiences: Sequence[Audience] = (),
    debug: bool = False,
    warm: WarmPrograms | None = None,
    own_seats: OwnSeats = None,
    isolation: Isolation | None = None,
    spent: Sequence[Numbers] = (),
) -> Result:
    """Play the game, and leave no process behind but those that `warm` keeps.

    `log` gets the programs' own lines and their faults, and with `debug` all their traffic. `alert`
    also gets those that may show a mistake in the game. A bot's fault is part of the result; the
    game's is a GameError, and the host's a HostError. `spent` is that of an OutageError which
    broke the game off, and is added to the seats' facts.
    """
    if not spec.game.may_pass:
        spec = _with_one_strike(spec)
    programs, searching = _programs(spec), _searches(spec)
    cores = _own_cores(spec) if programs and isolation and isolation.pin else {}
    one_at_a_time = bool(programs and isolation and spec.limits.freezes and not cores)
    if own_seats:
        own = sum(bot.protocol in own_seats for bot in spec.bots)
        programs, searching = programs - own, searching + own
    listeners = [*listeners, *[audience.on_turn for audience in audiences]]

    def emit(seat: int, line: str) -> None:
        if log:
            log(line)
        for audience in audiences:
            audience.on_note(seat, line)

    def declare(label: str, body: str) -> None:
        for audience in audiences:
            audience.on_statement(label, body)

    def play(make_referee: RefereeMaker) -> Result:
        referee = make_referee(len(spec.bots), spec.seed)
        results: list[Result] = []

        def end(result: Result) -> None:
            if spent:
                players = map(_having_spent, result.players, spent)
                result = replace(result, players=tuple(players))
            results.append(result)
            reactor.stop()

        with ExitStack() as cleanup:
            if warm:
                warm.begin_game([bot.name for bot in spec.bots])
            reactor, journal = Reactor(), Journal(emit, debug, declare, alert)
            cleanup.callback(reactor.close)
            private = isolation.private if isolation else frozenset()
            context = Context(
                reactor,
                journal,
                spec.clock,
                spec.limits,
                warm,
                one_at_a_time,
                cores,
                private,
                faults_last=spec.faults_last,
            )
            if programs:
                allow_open_files(_FILES_PER_PROGRAM * programs + _SPARE_FILES)
            for audience in audiences:
                cleanup.callback(audience.close)
                audience.on_start(spec, referee)
            pool = None
            if programs and searching:
                on_start = partial(pin, 0, _search_cores(spec, cores)) if cores else None
                pool = SearchPool(reactor, searching, on_start)
                cleanup.callback(pool.close)
            heard_by = list(listeners)
            # A proof holds only for a game that is played out. No other game shares this reactor,
            # so looking for one keeps none waiting.
            if referee.prover and not spec.max_turns:
                heard_by.append(Proving(len(spec.bots), journal).after_turn)
            match = make_match(context, spec, referee, pool, heard_by, end, own_seats)
            for audience in audiences:
                if audience.sets_pace:
                    match.hold = audience.ready_at
            cleanup.callback(match.close)
            match.start()
            try:
                reactor.run()
            except OutageError as error:
                facts = [seat.facts() for seat in match.seats]
                error.spent = tuple(map(numbers_in, map(with_numbers, facts, spent or repeat({}))))
                raise
            finally:
                journal.release()
            for audience in audiences:
                audience.on_end(results[0])
        return results[0]

    with host_failures():
        return spec.game.attempt(play, log)


def make_match(
    context: Context,
    spec: MatchSpec,
    referee: Referee,
    pool: SearchPool | None,
    listeners: Sequence[TurnListener],
    on_end: Callable[[Result], None],
    own_seats: OwnSeats = None,
) -> Match:
    """The game, not yet started."""
    makers = own_seats or {}
    seats = []
    for index, bot in enumerate(spec.bots):
        own_context = dataclasses.replace(context, clock=bot.clock) if bot.clock else context
        make = makers.get(bot.protocol, make_seat)
        seats.append(make(Seating(own_context, spec, referee, index, bot, pool)))
    return Match(spec, context, referee, seats, listeners, on_end)


def _having_spent(player: PlayerResult, spent: Numbers) -> PlayerResult:
    return replace(player, facts=with_numbers(player.facts, spent))


def _with_one_strike(spec: MatchSpec) -> MatchSpec:
    bots = [
        replace(bot, clock=replace(bot.clock, strikes=1)) if bot.clock else bot for bot in spec.bots
    ]
    return replace(spec, bots=tuple(bots), clock=replace(spec.clock, strikes=1))


def _programs(spec: MatchSpec) -> int:
    return sum(not bot.is_builtin for bot in spec.bots)


def _searches(spec: MatchSpec) -> int:
    return sum(map(spec.searches, spec.bots))


def _own_cores(spec: MatchSpec) -> dict[int, list[int]]:
    """Cores for each seat that thinks beside others, by its index; none if there are too few."""
    count = thinking_bots(spec)
    if not CAN_PIN or count == 1 or count > usable_cores():
        return {}
    thinking = (
        index for index, bot in enumerate(spec.bots) if not bot.is_builtin or spec.searches(bot)
    )
    return dict(zip(thinking, core_shares(count), strict=True))


def _search_cores(spec: MatchSpec, cores: Mapping[int, Collection[int]]) -> list[int]:
    built_in = (index for index in cores if spec.bots[index].is_builtin)
    return [core for index in built_in for core in cores[index]]
