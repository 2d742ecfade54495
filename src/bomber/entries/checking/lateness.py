"""Finds a bot that passes the check, which is generous with time, but not a contest's clock."""

from math import inf

from msgspec.structs import replace

from bomber.entries.checking.check import TURNS, CheckReport, trial_games
from bomber.entries.checking.checks import checks_of
from bomber.entries.checking.trial import watch_games
from bomber.match.spec import BotSpec, Clock, MatchSpec

_GAMES = 2  # It must be out in each, or the machine may be the cause.
_SECONDS = 4.0  # of a game, besides the time that it takes to be put out
_MOST_SECONDS = 15.0


def why_too_slow(bot: BotSpec, spec: MatchSpec, report: CheckReport, startup_ms: int) -> str | None:
    """`report` is of a check that gave it `startup_ms` to start."""
    clock, game = spec.clock, spec.game
    if report.longest_ms <= _safe_ms(clock) and not 0 < clock.startup_ms < startup_ms:
        return None
    misses = clock.strikes if game.may_pass else 1
    seconds = min(_SECONDS + max(misses * clock.move_ms, clock.total_ms) / 1000, _MOST_SECONDS)
    [trial, *_] = trial_games(game, checks_of(game), bot, len(spec.bots), clock)
    for seed in range(_GAMES):
        turns = min(spec.max_turns or TURNS, TURNS)
        trial = replace(trial, game=game, seed=seed, limits=spec.limits, max_turns=turns)
        seats = [each.seat for each in watch_games([trial], seconds, is_strict=False)]
        late = [each for each in seats if each.status in ("timeout", "not_started")]
        if not late:
            return None
    return f"it is too slow for the clock: in each of {_GAMES} games, it {late[0].fault}"


def _safe_ms(clock: Clock) -> float:
    """For each move. A trial is too short to use up a long total."""
    has_short_total = 0 < clock.total_ms < 1000 * _MOST_SECONDS
    share = clock.total_ms / TURNS + clock.increment_ms if has_short_total else inf
    return min(clock.move_ms or inf, share)
