"""Makes a plan from a user's settings, whether those are flags, a file's keys or keywords."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from bomber.contest.plan import MOST_GAMES, Format, Plan, Series, Sprt
from bomber.contest.schedules.seatings import sets_per_table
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

RANKED_BY = Option(
    "ranked_by",
    ("wins", "score"),
    "What to rank and test by.  [default: the game's own; score for OpenSpiel, and else wins]",
)
PLAN_OPTIONS = MAX_TURNS, RANKED_BY

_MOST_ELO = 1000


def make_plan(
    game: str,
    bots: Sequence[BotSpec],
    format: Format,
    seats: int,
    settings: Settings,
    locate: Locate,
) -> Plan:
    """`settings` may hold the game's options, the clock's, the limits, PLAN_OPTIONS and `seed`."""
    own = {name: settings[name] for name in game_options() if name in settings}
    chosen = choose_game(game, own, bots, seats, locate)
    with locate("increment_ms"):
        clock = changed_clock(Clock(), given_fields(Clock, settings))
    with locate("move_ms"):
        clock = chosen.configured_clock(own, clock)
    limits = with_options(USUAL_LIMITS, settings)
    plan = Plan(
        chosen,
        tuple(bots),
        format,
        seats,
        settings.get("seed", 0),
        clock,
        limits,
        chosen.max_turns,
        ranked_by=chosen.ranked_by,
        mixes_seats=seats > 3 and chosen.has_teams is not False,
        whole_cycles=bool(chosen.has_teams),
        cuts_fail=not chosen.has_own_max_turns,
    )
    return with_plan_options(plan, settings, locate)


def with_plan_options(plan: Plan, settings: Settings, locate: Locate) -> Plan:
    if "max_turns" in settings:
        plan = replace(plan, max_turns=settings["max_turns"], cuts_fail=False)
    ranked_by = settings.get("ranked_by", plan.ranked_by)
    if ranked_by == "score" and not plan.game.gives_scores:
        with locate("ranked_by"):
            raise InputError(f"{plan.game.label} gives no scores, so it is ranked by wins")
    return replace(plan, ranked_by=ranked_by)


def series_of(
    bots: int, games: int | None, test: Sprt | None, game_seed: int | None = None
) -> Series:
    """The format of a match. With no number of `games` it has the usual one."""
    if test and not -_MOST_ELO <= test.elo0 < test.elo1 <= _MOST_ELO:
        raise InputError(f"ELO0 must be below ELO1, and both within {_MOST_ELO} of 0")
    usual = MOST_GAMES if test else USUAL_SETS * bots
    return Series(games or (usual if game_seed is None else 1), test, game_seed)


def with_whole_cycles(plan: Plan) -> Plan:
    """A match, made long enough for all its bots to be mates equally often."""
    return replace(plan, format=replace(plan.format, games=sets_per_table(plan) * plan.seats))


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
