"""Finds a bot whose first answer ends the game, under a referee that does not say why."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bomber.entries.checking.checks import Finding
from bomber.entries.checking.trial import SeatTrace, watch_games

_CONFIRMATIONS = 3  # further games, since a legal move may lose at once too, as a fold does
_SECONDS = 0.1  # for each of them
_FIX = "Some referees end the game on an answer that they cannot take. Compare it with the rules."


def first_answer_problems(traces: Sequence[SeatTrace]) -> Iterator[Finding]:
    """`traces` are of one game, between copies of the bot."""
    if not (loser := _loser_at_once(traces)):
        return
    others = (replace(loser.spec, seed=loser.spec.seed + 1 + n) for n in range(_CONFIRMATIONS))
    if all(_loser_at_once(watch_games([spec], _SECONDS)) for spec in others):
        verb = "drew" if loser.referee.outcome().drawn else "lost"
        what = (
            f"It {verb} on its first answer, {loser.actions[0][:80]!r}, before its rival had moved,"
            f" in each of {_CONFIRMATIONS + 1} games."
        )
        yield Finding("lost_at_once", what, _FIX, loser.game_lines)


def first_answer_notes(traces: Sequence[SeatTrace]) -> Iterator[Finding]:
    if _ended_at_once(traces) and traces[0].actions:
        what = f"The game ended on its first answer, {traces[0].actions[0][:80]!r}."
        yield Finding("ended_at_once", what, _FIX)


def _ended_at_once(traces: Sequence[SeatTrace]) -> bool:
    return not traces[0].referee.acting and all(len(trace.actions) <= 1 for trace in traces)


def _loser_at_once(traces: Sequence[SeatTrace]) -> SeatTrace | None:
    """A seat that answered once, and did no better than one that was never asked."""
    if not _ended_at_once(traces):
        return None
    ranks = traces[0].referee.outcome().ranks
    unasked = [ranks[trace.seat.index] for trace in traces if not trace.actions]
    best = min(unasked, default=len(ranks) + 1)
    return next((seen for seen in traces if seen.actions and ranks[seen.seat.index] >= best), None)
