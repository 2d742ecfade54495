"""Games between bots, described in the words of `bomber match`."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from bomber.api.arguments import as_value_error, check_names, name_of, option_value, sides, whole
from bomber.contest import planning
from bomber.contest.match_plan import match_plan
from bomber.contest.options import RunOptions, run_options
from bomber.contest.plan import MOST_GAMES, Plan, Sprt
from bomber.entries.own.notation import parse_own_bot
from bomber.games.choice import game_options
from bomber.games.registry import game_part
from bomber.match import run
from bomber.match.blame import host_failures
from bomber.match.game import Game
from bomber.match.options import Settings, options_of
from bomber.match.result import Result
from bomber.match.run import OwnSeats
from bomber.match.seat import Seat
from bomber.match.seats.function import FUNCTION, FunctionError, FunctionSeat
from bomber.match.seats.seating import Seating
from bomber.match.spec import MOST_SEED, BotSpec, Clock, Limits
from bomber.replay.writer import recording_to

if TYPE_CHECKING:
    from bomber import Rules
    from bomber.api.frames import Client
    from bomber.contest.record import Recorder
    from bomber.contest.schedules.fixed import FixedSchedule

_Path = str | os.PathLike[str]
_Clocks = Sequence[Mapping[str, int] | None]


def run_match(
    game: str,
    bots: Sequence[str | Callable[[Any], Any]],
    *,
    seed: int = 0,
    rules: "_Path | Rules | None" = None,
    size: tuple[int, int] | None = None,
    map_path: _Path | None = None,
    options: Mapping[str, object] | None = None,
    opening_plies: int | None = None,
    openings: _Path | None = None,
    prove_nodes: int = 0,
    move_ms: int = 1000,
    nodes: int = 0,
    retries: int = 0,
    clocks: _Clocks = (),
    max_turns: int | None = None,
    replay: _Path | None = None,
) -> Result:
    """Play one game. `game`, `bots` and the options are those of `bomber match`.

    A bot may also be a function, as for `play_frames`. It has no clock, and its errors pass
    through. A program's fault is part of the result. BomberError says why a game could not finish.

    >>> run_match("u3t", ["search", "u3tp:python my_bot.py"], move_ms=50).winner
    """
    given = {"options": options or None, "opening_plies": opening_plies, "openings": openings}
    given |= {"move_ms": move_ms, "nodes": nodes, "retries": retries, "max_turns": max_turns}
    given["prove_nodes"] = prove_nodes or None
    with _own_errors(), as_value_error(), ExitStack() as copies:
        settings = _settings(seed, rules, size, map_path, given)
        plan = copies.enter_context(_plan(game, bots, settings, clocks, len(bots), 1))
        spec = replace(plan.spec(tuple(range(plan.seats)), plan.seed), limits=Limits())
        audiences = recording_to(None if replay is None else Path(replay))
        seats = _function_seats(bots, lambda seating: seating.place)
        if not seats and (process := spec.game.own_process()):
            with host_failures(), closing(process):
                return process.run(partial(run.run_match, spec, audiences=audiences))
        return run.run_match(spec, audiences=audiences, own_seats=seats)


def run_series(
    game: str,
    bots: Sequence[str | Callable[[Any], Any]],
    *,
    games: int | None = None,
    seats: int | None = None,
    sprt: tuple[float, float] | None = None,
    names: Sequence[str] = (),
    seed: int = 0,
    rules: "_Path | Rules | None" = None,
    size: tuple[int, int] | None = None,
    map_path: _Path | None = None,
    clocks: _Clocks = (),
    **options: Any,
) -> dict[str, Any]:
    """Play a whole match as `bomber match` does, and return the summary that `--json` prints.

    `options` are its flags for the game, the clock, the limits and the run, with `_` for `-`.
    Warnings go to the logger `bomber`. A function is called from as many threads as `workers` says.

    >>> run_series("u3t", ["search", "random"], games=20, nodes=100)["wins"]
    """
    import logging

    from bomber.contest.run import new_board, run_plan
    from bomber.contest.stats.summary import doubts

    with _own_errors(), as_value_error(), ExitStack() as copies:
        settings = _settings(seed, rules, size, map_path, options)
        check_names(names)
        if not isinstance(bots, str) and len(bots) < len(names):
            raise ValueError(f"there are {len(names)} names for {len(bots)} bots")
        test = Sprt(float(sprt[0]), float(sprt[1])) if sprt else None
        count = None if games is None else whole("games", games, 1, MOST_GAMES)
        seats = None if seats is None else whole("seats", seats, 1, Limits().seats)
        plan = copies.enter_context(_plan(game, bots, settings, clocks, seats, count, test))
        plan = plan if count or test else planning.with_whole_cycles(plan)
        plan = replace(plan, entrants=tuple(planning.named(plan.entrants, names)))
        warn, chosen = logging.getLogger("bomber").warning, run_options(settings)
        places = {bot.name: index for index, bot in enumerate(plan.entrants)}
        if functions := _function_seats(bots, lambda seating: places[seating.bot.name]):
            chosen = _for_functions(chosen, plan)
            # Or the end of one call would send the prints of those on other threads to stdout.
            copies.enter_context(redirect_stdout(sys.stderr))
        board, schedule = new_board(plan, chosen, warn), partial(_checked_schedule, bots)
        summary = run_plan(board, chosen, lambda board, game: None, warn, functions, schedule)
    for doubt in doubts(board):
        warn(doubt)
    return dict(msgspec.json.decode(msgspec.json.encode(summary)))


def _bot_spec(bot: object, game: Game) -> BotSpec:
    if callable(bot):
        return BotSpec(name_of(bot), FUNCTION, ())
    if not isinstance(bot, str):
        raise TypeError(f"a bot must be a string or a function, not {type(bot).__name__}")
    return parse_own_bot(bot, game)


def _function_seats(bots: Sequence[Any], place_of: Callable[[Seating], int]) -> OwnSeats:
    def seat(seating: Seating) -> Seat:
        client: Client = game_part(seating.spec.game, "client")
        return FunctionSeat(seating, client.chooser(bots[place_of(seating)], seating.place))

    return {FUNCTION: seat} if any(map(callable, bots)) else None


def _checked_schedule(bots: Sequence[object], recorder: "Recorder") -> "FixedSchedule":
    """The schedule, unless the run began with another version of a function."""
    from bomber.api.function_digests import function_digests
    from bomber.contest.schedules.fixed import FixedSchedule

    for number, (bot, entrant) in enumerate(zip(bots, recorder.board.plan.entrants, strict=True)):
        if callable(bot) and recorder.store:
            recorder.watch.check_function(number, entrant.name, function_digests(bot))
    return FixedSchedule(recorder)


def _for_functions(options: RunOptions, plan: Plan) -> RunOptions:
    """Only a caller who asks for threads gets them. They need cores only if a bot has a clock."""
    if options.scheduler or options.pin:
        raise ValueError("a function plays in this process, so it takes no scheduler and no pin")
    is_timed = any(bot.program or plan.spec(()).searches(bot) for bot in plan.entrants)
    oversubscribe = options.oversubscribe or not is_timed
    return replace(options, workers=options.workers or 1, oversubscribe=oversubscribe, pin=False)


@contextmanager
def _own_errors() -> Iterator[None]:
    """A function's error passes through as it was raised."""
    try:
        yield
    except FunctionError as carrier:
        error = carrier.args[0]
    else:
        return
    raise error


def _settings(
    seed: int,
    rules: object,
    size: tuple[int, int] | None,
    map_path: _Path | None,
    options: Settings,
) -> Settings:
    known = {first.key: first for first, *_ in game_options().values()}
    for kind in Clock, Limits, RunOptions:
        known |= {option.name: option for option in options_of(kind).values()}
    known |= {option.name: option for option in planning.PLAN_OPTIONS}
    if isinstance(rules, (int, float)):
        raise TypeError(f"rules must be a name, a path or a Rules, not {type(rules).__name__}")
    settings = {"seed": whole("seed", seed, 0, MOST_SEED), "rules": rules, "map": map_path}
    if size is not None:
        settings["size"] = "x".join(str(whole("a side", side)) for side in sides(size))
    for name, value in options.items():
        if name not in known:
            raise TypeError(f"{name!r} is not an option")
        if known[name].kind is bool and isinstance(value, str):
            raise TypeError(f"{name} must be True or False, not {value!r}")
        settings[known[name].name] = None if value is None else option_value(known[name], value)
    return {name: value for name, value in settings.items() if value is not None}


@contextmanager
def _plan(
    game: str,
    bots: Sequence[Any],
    settings: Settings,
    clocks: _Clocks,
    seats: int | None,
    games: int | None,
    test: Sprt | None = None,
) -> Iterator[Plan]:
    if isinstance(bots, str) or not isinstance(game, str):
        raise TypeError("the game must be a string, and the bots a list of strings or functions")
    if not all(changes is None or isinstance(changes, Mapping) for changes in clocks):
        raise TypeError("clocks must be a list, with a dict or None for each bot")
    if len(clocks) > len(bots):
        raise ValueError(f"there are {len(clocks)} clocks for {len(bots)} bots")
    found = planning.named_game(game, settings, as_value_error)
    entrants = [_bot_spec(bot, found) for bot in bots]
    seats = planning.seats_in_match(found, len(bots), seats)
    with as_value_error("sprt"):
        series = planning.series_of(len(bots), seats, games, test)
    own_clocks = (
        (index, {key: whole(key, value) for key, value in changes.items()})
        for index, changes in enumerate(clocks)
        if changes
    )
    if any(map(callable, bots)) and "client" not in found.parts:
        raise ValueError(f"a function cannot play {found.label}")
    options, say = run_options(settings), lambda note: None
    with match_plan(found, entrants, series, seats, settings, as_value_error, options, say) as plan:
        plan = planning.with_own_clocks(plan, own_clocks)
        planning.check_match(plan, own_seats=[FUNCTION])
        yield plan
