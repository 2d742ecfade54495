"""One game between bots, described in the words of `bomber match`."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from bomber.api.arguments import as_value_error, whole
from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.rules import Rules
from bomber.games.bomberman.state import RulesChoice, chosen_rules, sides
from bomber.games.choice import GameChoice
from bomber.games.u3t.referee import MAX_OPENING_PLIES
from bomber.match.commands import check_programs, parse_bot
from bomber.match.result import Result
from bomber.match.spec import Clock, MatchSpec
from bomber.runner import run


def run_match(
    game: str,
    bots: Sequence[str],
    *,
    seed: int = 0,
    rules: RulesChoice | None = None,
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
    if opening_plies is not None:
        opening_plies = whole("opening_plies", opening_plies, 0, MAX_OPENING_PLIES)
    choice = GameChoice(
        game=game,
        rules=None if rules is None or isinstance(rules, Rules) else os.fspath(rules),
        size=None if size is None else "x".join(str(whole("a side", side)) for side in sides(size)),
        map=None if map_path is None else os.fspath(map_path),
        opening_plies=opening_plies,
        max_turns=None if max_turns is None else whole("max_turns", max_turns),
    )
    clock = Clock(move_ms=whole("move_ms", move_ms), nodes=whole("nodes", nodes))
    with as_value_error():
        seats = tuple(map(parse_bot, bots))
        setup, turns = choice.resolve(seats, len(seats), as_value_error)
        if isinstance(rules, Rules):
            if not isinstance(setup, BombermanGame):
                raise ValueError("rules: a Rules is for bomberman games")
            setup = replace(setup, rules=chosen_rules(rules))
        seed = whole("seed", seed, 0, 2**53)
        spec = MatchSpec(setup, seats, seed, clock, max_turns=turns, forfeits=True)
        run.check_spec(spec)
        check_programs(seats)
        return run.run_match(spec, replay=None if replay is None else Path(replay))
