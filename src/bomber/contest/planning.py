"""Makes a plan from a user's settings, whether those are flags, a file's keys or keywords."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from bomber.contest.plan import MOST_GAMES, Format, Plan, Series, Sprt
from bomber.errors import InputError
from bomber.games.choice import choose_game, game_options
from bomber.match.clocks import changed_clock
from bomber.match.game import Locate
from bomber.match.options import COUNTS, Option, Settings, given_fields, with_options
from bomber.match.spec import BotSpec, Clock, Limits
from bomber.text import unused_name

USUAL_SETS = 50
USUAL_LIMITS = Limits(freeze=None)
MAX_TURNS = Option(
    "max_turns",
    COUNTS,
    "End a game here; 0 is never.  [default: the game's own, such as 3000 for Bomberman]",
    "N",
)

_MOST_ELO = 1000


def make_plan(
    game: str,
    bots: Sequence[BotSpec],
    format: Format,
    seats: int,
    settings: Settings,
    locate: Locate,
) -> Plan:
    """`settings` may hold the game's options, the clock's, the limits, `max_turns` and `seed`."""
    own = {name: settings[name] for name in game_options() if name in settings}
    chosen = choose_game(game, own, bots, seats, locate)
    with locate("increment_ms"):
        clock = changed_clock(Clock(), given_fields(Clock, settings))
    with locate("move_ms"):
        clock = chosen.configured_clock(own, clock)
    limits = with_options(USUAL_LIMITS, settings)
    max_turns = settings.get("max_turns", chosen.max_turns)
    return Plan(
        chosen, tuple(bots), format, seats, settings.get("seed", 0), clock, limits, max_turns
    )


def series_of(
    bots: int, games: int | None, test: Sprt | None, game_seed: int | None = None
) -> Series:
    """The format of a match. With no number of `games` it has the usual one."""
    if test and not -_MOST_ELO <= test.elo0 < test.elo1 <= _MOST_ELO:
        raise InputError(f"ELO0 must be below ELO1, and both within {_MOST_ELO} of 0")
    usual = MOST_GAMES if test else USUAL_SETS * bots
    return Series(games or (usual if game_seed is None else 1), test, game_seed)


def named(bots: Sequence[BotSpec], names: Sequence[str]) -> Iterator[BotSpec]:
    """The first bots get the `names`. No two end up with the same."""
    taken: set[str] = set()
    for index, bot in enumerate(bots):
        name = unused_name(names[index] if index < len(names) else bot.name, taken)
        taken.add(name)
        yield replace(bot, name=name)


def with_own_clocks(plan: Plan, changes: Iterable[tuple[int, Mapping[str, int]]]) -> Plan:
    """Each of `changes` is an entrant's index, and how its clock differs from the plan's."""
    bots = list(plan.entrants)
    for index, change in changes:
        bots[index] = replace(
            bots[index], clock=changed_clock(bots[index].clock or plan.clock, change)
        )
    return replace(plan, entrants=tuple(bots))
