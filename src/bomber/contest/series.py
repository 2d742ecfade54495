"""The plan of a match, for `bomber match` and `run_series`."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bomber.contest.plan import MOST_GAMES, Plan, Sprt
from bomber.errors import InputError
from bomber.match.admission import check_programs, check_spec
from bomber.match.spec import BotSpec
from bomber.text import unused_name

USUAL_SETS = 50

_MOST_ELO = 1000


def usual_games(bots: int, test: Sprt | None) -> int:
    return MOST_GAMES if test else USUAL_SETS * bots


def check_bounds(elo0: float, elo1: float) -> None:
    if not -_MOST_ELO <= elo0 < elo1 <= _MOST_ELO:
        raise InputError(f"ELO0 must be below ELO1, and both within {_MOST_ELO} of 0")


def named(bots: Sequence[BotSpec], names: Sequence[str]) -> Iterator[BotSpec]:
    """The first bots get the `names`. No two end up with the same."""
    taken: set[str] = set()
    for index, bot in enumerate(bots):
        name = unused_name(names[index] if index < len(names) else bot.name, taken)
        taken.add(name)
        yield replace(bot, name=name)


def check_series(plan: Plan) -> None:
    check_spec(plan.spec(tuple(range(plan.seats))))
    check_programs(plan.entrants)
