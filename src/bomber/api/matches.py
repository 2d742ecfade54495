"""One game between bots, described in the words of `bomber match`."""

import os
from collections.abc import Sequence
from pathlib import Path

from bomber import TYPE_CHECKING
from bomber.api.arguments import as_value_error, sides, whole
from bomber.games.choice import choose_game, parse_bot
from bomber.match.result import Result
from bomber.match.spec import Clock, MatchSpec
from bomber.runner import run
from bomber.runner.admission import check_programs, check_spec

if TYPE_CHECKING:
    from bomber import Rules


def run_match(
    game: str,
    bots: Sequence[str],
    *,
    seed: int = 0,
    rules: "str | os.PathLike[str] | Rules | None" = None,
    size: tuple[int, int] | None = None,
    map_path: str | os.PathLike[str] | None = None,
    opening_plies: int | None = None,
    move_ms: int = 1000,
    nodes: int = 0,
    max_turns: int | None = None,
    replay: str | os.PathLike[str] | None = None,
) -> Result:
    """Play one game. `game`, `bots` and the options are those of `bomber match`.

    A bot's fault is part of the result. BomberError says why a game could not finish.

    >>> run_match("u3t", ["search", "u3tp:python my_bot.py"], move_ms=50).winner
    """
    if isinstance(bots, str) or not all(isinstance(text, str) for text in (game, *bots)):
        raise TypeError("the game must be a string, and the bots a list of strings")
    if isinstance(rules, (int, float)):
        raise TypeError(f"rules must be a name, a path or a Rules, not {type(rules).__name__}")
    settings = {
        "rules": rules,
        "size": None
        if size is None
        else "x".join(str(whole("a side", side)) for side in sides(size)),
        "map": None if map_path is None else os.fspath(map_path),
        "opening_plies": None if opening_plies is None else whole("opening_plies", opening_plies),
    }
    clock = Clock(move_ms=whole("move_ms", move_ms), nodes=whole("nodes", nodes))
    with as_value_error():
        seats = tuple(map(parse_bot, bots))
        chosen = choose_game(game, settings, seats, len(seats), as_value_error)
        turns = chosen.max_turns if max_turns is None else whole("max_turns", max_turns)
        seed = whole("seed", seed, 0, 2**53)
        spec = MatchSpec(chosen, seats, seed, clock, max_turns=turns, forfeits=True)
        check_spec(spec)
        check_programs(seats)
        return run.run_match(spec, replay=None if replay is None else Path(replay))
