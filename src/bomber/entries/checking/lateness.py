"""Finds a bot that passes the check, which is generous with time, but not a contest's clock."""

from math import inf
from time import perf_counter, thread_time

from msgspec.structs import replace

from bomber.entries.checking.check import TURNS, CheckReport, trial_games
from bomber.entries.checking.checks import checks_of
from bomber.entries.checking.trial import watch_games
from bomber.match.spec import BotSpec, Clock, MatchSpec

_SECONDS = 4.0  # of a game, besides the time that it takes to be put out
_MOST_SECONDS = 15.0
_PROBE_SECONDS = 0.1  # of work, which shows how busy the machine is
_IDLE_SLOWDOWN = 1.2


def why_too_slow(bot: BotSpec, spec: MatchSpec, report: CheckReport, startup_ms: int) -> str | None:
    """`report` is of a check that gave it `startup_ms` to start."""
    clock, game = spec.clock, spec.game
    if report.longest_ms <= _safe_ms(clock) and not 0 < clock.startup_ms < startup_ms:
        return None
    [trial, *_] = trial_games(game, checks_of(game), bot, len(spec.bots), clock)
    trial = replace(
        trial, game=game, limits=spec.limits, max_turns=min(spec.max_turns or TURNS, TURNS)
    )
    # It must be out twice, and with time for others' work, or the machine may be the cause.
    if (fault := _lateness(replace(trial, seed=0))) and _lateness(
        replace(trial, seed=1, clock=_stretched(clock, _slowdown()))
    ):
        return f"it is too slow for the clock: in each of 2 games, it {fault}"
    return None


def _lateness(trial: MatchSpec) -> str | None:
    clock = trial.clock
    misses = clock.strikes if trial.game.may_pass else 1
    seconds = min(_SECONDS + max(misses * clock.move_ms, clock.total_ms) / 1000, _MOST_SECONDS)
    seats = (each.seat for each in watch_games([trial], seconds, is_strict=False))
    return next((each.fault for each in seats if each.status in ("timeout", "not_started")), None)


def _slowdown() -> float:
    """How many times longer work takes just now than on an idle machine."""
    began, work_began = perf_counter(), thread_time()
    while (work := thread_time() - work_began) < _PROBE_SECONDS:
        pass
    return (perf_counter() - began) / work


def _stretched(clock: Clock, slowdown: float) -> Clock:
    """It errs on the long side, since a machine's load is uneven."""
    if slowdown < _IDLE_SLOWDOWN:
        return clock
    names = "move_ms", "total_ms", "increment_ms", "margin_ms", "startup_ms"
    return replace(clock, **{name: round(2 * slowdown * getattr(clock, name)) for name in names})


def _safe_ms(clock: Clock) -> float:
    """For each move. A trial is too short to use up a long total."""
    has_short_total = 0 < clock.total_ms < 1000 * _MOST_SECONDS
    share = clock.total_ms / TURNS + clock.increment_ms if has_short_total else inf
    return min(clock.move_ms or inf, share)
