"""A game from what a user types: the rules' name, and a map file or a size."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from bomber.errors import InputError
from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.maps import read_map
from bomber.games.bomberman.rules import Rules, load_rules
from bomber.games.bomberman.state import RulesChoice, chosen_rules


def chosen_game(
    rules: RulesChoice | None,
    map_path: Path | None,
    size: str | None,
    players: int,
    base: BombermanGame | None = None,
) -> BombermanGame:
    game = base or BombermanGame()
    if isinstance(rules, Rules):
        game = replace(game, rules=chosen_rules(rules))
    elif rules:
        game = replace(game, rules=load_rules(os.fspath(rules)))
    if map_path and size:
        raise InputError("give a map or a size, not both")
    if map_path:
        return replace(game, rows=read_map(map_path, players))
    if size:
        if not (sides := re.fullmatch(r"\s*(\d{1,9})\s*[xX]\s*(\d{1,9})\s*", size)):
            raise InputError(f"size {size!r}: write the width and the height, such as 51x23")
        return replace(game, width=int(sides[1]), height=int(sides[2]))
    return game
