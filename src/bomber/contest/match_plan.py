"""The plan of a match, whose bots may first have to be built."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from bomber.contest.options import RunOptions
from bomber.contest.plan import Plan, Series, Tuning
from bomber.contest.planning import make_plan
from bomber.entries.own.notation import path_bot
from bomber.match.admission import check_spec
from bomber.match.game import Game, Locate
from bomber.match.options import Settings
from bomber.match.spec import BotSpec, stand_in


@contextmanager
def match_plan(
    game: Game,
    bots: Sequence[BotSpec],
    series: Series,
    seats: int,
    settings: Settings,
    locate: Locate,
    options: RunOptions,
    say: Callable[[str], None],
) -> Iterator[Plan]:
    """As `make_plan`. Without `options.out`, the copies of path bots last only within it."""
    if not any(map(path_bot, bots)):
        yield make_plan(game, bots, series, seats, settings, locate)
        return
    from bomber.contest.own_bots import built_bots
    from bomber.contest.stats.spsa import first_values

    # Only the check shows which wire a bot speaks, so the game must be ready for any.
    trial = make_plan(game, [*map(stand_in, game.wires)], series, seats, settings, locate)
    check_spec(spec := trial.sample_spec())
    values = first_values(series) if isinstance(series, Tuning) else {}
    with built_bots(bots, spec, values, options, say) as built:
        yield make_plan(game, built, series, seats, settings, locate)
