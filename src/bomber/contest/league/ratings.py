"""A league's ratings: Bradley-Terry for any number of seats, with the anchor at 0."""

from typing import NamedTuple

from bomber._core import StrengthFit
from bomber.contest.league.roster import Roster
from bomber.contest.stats.elo import ELO_PER_LOGIT
from bomber.contest.stats.ratings import PRIOR_PRECISION, Errors
from bomber.contest.stats.scoreboard import Scoreboard


class AnchoredRating(NamedTuple):
    value: float
    error95: float  # of its lead over the anchor
    field_error95: float  # of its lead over the mean of those who play now


def pair_worth(seats: int) -> float:
    """The pairs at one table share their luck, so each says less than a game of two does."""
    return 3 / (seats + 1)


def fit_of(board: Scoreboard) -> StrengthFit:
    return StrengthFit(board.records, PRIOR_PRECISION, pair_worth(board.plan.seats))


def anchored(fit: StrengthFit, anchor: int | None) -> list[float]:
    strengths = fit.strengths()
    return [ELO_PER_LOGIT * (strength - strengths[anchor or 0]) for strength in strengths]


def ratings_of(board: Scoreboard, roster: Roster) -> list[AnchoredRating]:
    if not roster.versions:
        return []
    fit = fit_of(board)
    played = {number for number, tally in enumerate(board.tallies) if any(tally.outcomes)}
    errors = Errors(fit, played & {*roster.current} or played)
    about_anchor = errors.about_entrant(roster.anchor or 0)
    return list(
        map(AnchoredRating, anchored(fit, roster.anchor), about_anchor, errors.about_field())
    )
