"""Makes a plan from a user's settings, whether those are flags, a file's keys or keywords."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from bomber.contest.plan import MOST_GAMES, Format, Plan, Series, Sprt
from bomber.contest.schedules.fixtures import set_of
from bomber.contest.schedules.seatings import sets_per_table
from bomber.errors import InputError
from bomber.games.choice import game_settings, with_settings
from bomber.games.registry import find_game
from bomber.match.admission import check_programs, check_seats, check_spec
from bomber.match.clocks import changed_clock
from bomber.match.game import Game, Locate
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


def named_game(text: str, settings: Settings, locate: Locate) -> Game:
    with locate("game"):
        return find_game(text, game_settings(settings))


def make_plan(
    game: Game,
    bots: Sequence[BotSpec],
    format: Format,
    seats: int,
    settings: Settings,
    locate: Locate,
) -> Plan:
    """`settings` may hold the game's options, the clock's, the limits, PLAN_OPTIONS and `seed`."""
    own = game_settings(settings)
    chosen = with_settings(game, own, bots, seats, locate)
    with locate("increment_ms"):
        clock = changed_clock(Clock(), given_fields(Clock, settings))
    with locate("move_ms"):
        clock = chosen.configured_clock(own, clock)
    limits = with_options(USUAL_LIMITS, settings)
    has_copies = isinstance(format, Series) and len(bots) < seats
    plan = Plan(
        chosen,
        tuple(bots),
        format,
        seats,
        settings.get("seed", 0),
        clock,
        limits,
        chosen.max_turns,
        ranked_by="score" if seats == 1 else chosen.ranked_by,
        mixes_seats=seats > 3 and chosen.has_teams is not False and not has_copies,
        whole_cycles=bool(chosen.has_teams),
        cuts_fail=not chosen.has_own_max_turns,
    )
    return with_plan_options(plan, settings, locate)


def with_plan_options(plan: Plan, settings: Settings, locate: Locate) -> Plan:
    if "max_turns" in settings:
        plan = replace(plan, max_turns=settings["max_turns"], cuts_fail=False)
    ranked_by = settings.get("ranked_by", plan.ranked_by)
    if ranked_by == "wins" and plan.seats == 1:
        with locate("ranked_by"):
            raise InputError("a game for one has no winner, so it is ranked by score")
    if ranked_by == "score" and not plan.game.gives_scores:
        with locate("ranked_by"):
            raise InputError(f"{plan.game.label} gives no scores, so it is ranked by wins")
    return replace(plan, ranked_by=ranked_by)


def seats_in_match(game: Game, bots: int, seats: int | None) -> int:
    """Unless the user gives `seats`, each bot has one."""
    if seats is None:
        seats = 1 if game.seats[-1] == 1 else bots
    if bots < 2:
        game.check_seat_count(bots)
    if bots < min(2, seats):
        raise InputError("a match needs at least two bots, unless it is of a game for one")
    if 1 < seats < bots:
        raise InputError(f"{bots} bots do not fit in {seats} seats; a tournament plays them all")
    if bots == 2 == seats < game.seats[0]:
        raise InputError(
            f"{game.label} needs {game.seats[0]} bots; with --seats {game.seats[0]},"
            " the second fills the other seats"
        )
    return seats


def series_of(
    bots: int, seats: int, games: int | None, test: Sprt | None, game_seed: int | None = None
) -> Series:
    """The format of a match. With no number of `games` it has the usual one."""
    if test and not -_MOST_ELO <= test.elo0 < test.elo1 <= _MOST_ELO:
        raise InputError(f"ELO0 must be below ELO1, and both within {_MOST_ELO} of 0")
    if test and bots < 2:
        raise InputError("it compares a bot with others; give a second one")
    usual = MOST_GAMES if test else USUAL_SETS * max(bots, seats)
    return Series(games or (usual if game_seed is None else 1), test, game_seed)


def with_whole_cycles(plan: Plan) -> Plan:
    """A match, made long enough for all its bots to be mates equally often."""
    return replace(plan, format=replace(plan.format, games=sets_per_table(plan) * plan.set_size))


def check_match(plan: Plan, own_seats: Container[str] = ()) -> None:
    """InputError says why it cannot be played. The caller seats the wires in `own_seats`."""
    first, *others = set_of(tuple(range(len(plan.entrants))), 1, 1, 0, plan.seats)
    check_spec(plan.spec(first.entrants), own_seats)
    for fixture in others if plan.seats == 1 else ():
        check_seats(spec := plan.spec(fixture.entrants), own_seats)
        plan.game.check_conditions(spec)
    check_programs(bot for bot in plan.entrants if bot.protocol not in own_seats)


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
