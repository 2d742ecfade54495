"""Games between bots, described in the words of `bomber match`."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from bomber.api.arguments import as_value_error, check_names, name_of, sides, whole
from bomber.games.choice import choose_game, parse_bot
from bomber.games.registry import game_part
from bomber.match import run
from bomber.match.admission import check_programs, check_spec
from bomber.match.blame import host_failures
from bomber.match.clocks import changed_clock
from bomber.match.result import Result
from bomber.match.seat import Seat
from bomber.match.seats.builtin import BuiltinSeat
from bomber.match.seats.seating import Seating
from bomber.match.spec import MOST_SEED, BotSpec, Clock, Limits, MatchSpec
from bomber.replay.writer import recording_to

if TYPE_CHECKING:
    from bomber import Rules
    from bomber.api.frames import Client

_FUNCTION = "function"  # the protocol of such a bot

_Path = str | os.PathLike[str]
_Clocks = Sequence[Mapping[str, int] | None]


class _FunctionError(Exception):
    """Carries a function's own error past the code that would take it for the host's."""


def run_match(
    game: str,
    bots: Sequence[str | Callable[[Any], Any]],
    *,
    seed: int = 0,
    rules: "_Path | Rules | None" = None,
    size: tuple[int, int] | None = None,
    map_path: _Path | None = None,
    opening_plies: int | None = None,
    openings: _Path | None = None,
    move_ms: int = 1000,
    nodes: int = 0,
    clocks: _Clocks = (),
    max_turns: int | None = None,
    replay: _Path | None = None,
) -> Result:
    """Play one game. `game`, `bots` and the options are those of `bomber match`.

    A bot may also be a function, as for `play_frames`. It has no clock, and its errors pass
    through. A program's fault is part of the result. BomberError says why a game could not finish.

    >>> run_match("u3t", ["search", "u3tp:python my_bot.py"], move_ms=50).winner
    """
    settings = _settings(rules, size, map_path, opening_plies, openings)
    try:
        with as_value_error():
            spec = _spec(game, bots, seed, settings, move_ms, nodes, clocks, max_turns)
            audiences = recording_to(None if replay is None else Path(replay))
            if process := spec.game.own_process():
                with host_failures(), closing(process):
                    return process.run(partial(run.run_match, spec, audiences=audiences))
            seats = {_FUNCTION: partial(_function_seat, bots)}
            return run.run_match(spec, audiences=audiences, own_seats=seats)
    except _FunctionError as carrier:
        error = carrier.args[0]
    raise error


def run_series(
    game: str,
    bots: Sequence[str],
    *,
    games: int | None = None,
    sprt: tuple[float, float] | None = None,
    names: Sequence[str] = (),
    seed: int = 0,
    rules: "_Path | Rules | None" = None,
    size: tuple[int, int] | None = None,
    map_path: _Path | None = None,
    opening_plies: int | None = None,
    openings: _Path | None = None,
    move_ms: int = 1000,
    nodes: int = 0,
    clocks: _Clocks = (),
    max_turns: int | None = None,
    workers: int | None = None,
    reuse: bool = False,
    freeze: bool | None = None,
    pin: bool | None = None,
    out: _Path | None = None,
) -> dict[str, Any]:
    """Play a whole match as `bomber match` does, and return the summary that `--json` prints.

    Its warnings go to the logger `bomber`.

    >>> run_series("u3t", ["search", "random"], games=20, nodes=100)["wins"]
    """
    import logging

    from bomber.contest import series
    from bomber.contest.plan import MOST_GAMES, Plan, Series, Sprt
    from bomber.contest.run import RunOptions, check_options, run
    from bomber.contest.stats.scoreboard import Scoreboard
    from bomber.contest.stats.summary import doubts, summarize
    from bomber.contest.store.export import export

    settings = _settings(rules, size, map_path, opening_plies, openings)
    warn = logging.getLogger("bomber").warning
    with as_value_error():
        spec = _spec(game, bots, seed, settings, move_ms, nodes, clocks, max_turns)
        seats = len(spec.bots)
        if any(map(callable, bots)):
            raise TypeError("a series is played in other processes; call run_match for a function")
        check_names(names)
        if seats < 2 or len(names) > seats or (sprt and seats != 2):
            raise ValueError("a match needs two bots or more, sprt two, and each name a bot")
        test = None
        if sprt:
            series.check_bounds(*sprt)
            test = Sprt(float(sprt[0]), float(sprt[1]))
        count = series.usual_games(seats, test) if games is None else games
        schedule = Series(whole("games", count, 1, MOST_GAMES), test)
        entrants = tuple(series.named(spec.bots, names))
        limits = Limits(freeze=None if freeze is None else bool(freeze))
        plan = Plan(
            spec.game, entrants, schedule, seats, spec.seed, spec.clock, limits, spec.max_turns
        )
        series.check_series(plan)
        options = RunOptions(
            workers=None if workers is None else whole("workers", workers, 1, 4096),
            pin=None if pin is None else bool(pin),
            reuse=bool(reuse),
            out=None if out is None else Path(out).absolute(),
        )
        check_options(options)
        board = Scoreboard(plan)
        run(board, options, lambda game: None, warn)
    summary = summarize(board)
    for doubt in doubts(board):
        warn(doubt)
    if options.out:
        export(summary, [bot.name for bot in entrants], options.out)
    return dict(msgspec.json.decode(msgspec.json.encode(summary)))


def _bot_spec(bot: object) -> BotSpec:
    if callable(bot):
        return BotSpec(name_of(bot), _FUNCTION, ())
    if not isinstance(bot, str):
        raise TypeError(f"a bot must be a string or a function, not {type(bot).__name__}")
    return parse_bot(bot)


def _function_seat(bots: Sequence[Any], seating: Seating) -> Seat:
    context, spec, referee, index, bot, pool = seating
    client: Client = game_part(spec.game, "client")
    choose = client.chooser(bots[index], index)

    def carrying(*arguments: Any) -> str | None:
        try:
            return choose(*arguments)
        except Exception as error:
            raise _FunctionError(error) from None

    # Beside programs it thinks on a thread, or their clocks would suffer.
    return BuiltinSeat(
        context, index, bot.name, carrying, referee.state(), context.clock.move_ms, pool
    )


def _settings(
    rules: object,
    size: tuple[int, int] | None,
    map_path: _Path | None,
    opening_plies: int | None,
    openings: _Path | None,
) -> dict[str, object]:
    if isinstance(rules, (int, float)):
        raise TypeError(f"rules must be a name, a path or a Rules, not {type(rules).__name__}")
    return {
        "rules": rules,
        "size": None
        if size is None
        else "x".join(str(whole("a side", side)) for side in sides(size)),
        "map": None if map_path is None else os.fspath(map_path),
        "opening_plies": None if opening_plies is None else whole("opening_plies", opening_plies),
        "openings": None if openings is None else os.fspath(openings),
    }


def _spec(
    game: str,
    bots: Sequence[Any],
    seed: int,
    settings: Mapping[str, object],
    move_ms: int,
    nodes: int,
    clocks: _Clocks,
    max_turns: int | None,
) -> MatchSpec:
    if isinstance(bots, str) or not isinstance(game, str):
        raise TypeError("the game must be a string, and the bots a list of strings or functions")
    clock = Clock(move_ms=whole("move_ms", move_ms), nodes=whole("nodes", nodes))
    seats = list(map(_bot_spec, bots))
    if not all(changes is None or isinstance(changes, Mapping) for changes in clocks):
        raise TypeError("clocks must be a list, with a dict or None for each bot")
    if len(clocks) > len(seats):
        raise ValueError(f"there are {len(clocks)} clocks for {len(seats)} bots")
    for index, changes in enumerate(clocks):
        if changes:
            numbers = {key: whole(key, value) for key, value in changes.items()}
            seats[index] = replace(seats[index], clock=changed_clock(clock, numbers))
    chosen = choose_game(game, settings, seats, len(seats), as_value_error)
    turns = chosen.max_turns if max_turns is None else whole("max_turns", max_turns)
    seed = whole("seed", seed, 0, MOST_SEED)
    spec = MatchSpec(chosen, tuple(seats), seed, clock, max_turns=turns, forfeits=True)
    if any(map(callable, bots)) and not game_part(chosen, "client"):
        raise ValueError(f"a function cannot play {chosen.label}")
    check_spec(spec, own_seats=[_FUNCTION])
    check_programs(seat for seat in seats if seat.protocol != _FUNCTION)
    return spec
