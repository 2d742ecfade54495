"""The actions of a game of Bomberman as a replay."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bomber.api.arguments import as_value_error, seat_names
from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.moves import action_text, with_words
from bomber.replay.scripted import write_scripted


def save_actions(
    origin: tuple[Any, ...],
    size: tuple[int, int],
    actions: bytes,
    path: str | os.PathLike[str],
    names: Sequence[str],
    max_turns: int,
) -> None:
    """`origin` is a seed's or a map's, as a `BombermanState` keeps it."""
    kind, rules, seats, *_, source = origin
    if kind == "seed":
        game, seed = BombermanGame(rules, *size), source % 2**64
    else:
        game, seed = BombermanGame(rules, *size, tuple(source)), 0
    part = 3 if rules.radio else 1
    texts = [
        action_text(with_words(actions[at : at + part] if rules.radio else actions[at])) or None
        for at in range(0, len(actions), part)
    ]
    script = [texts[start : start + seats] for start in range(0, len(texts), seats)]
    names = seat_names(names, [f"p{seat + 1}" for seat in range(seats)])
    with as_value_error():
        write_scripted(Path(path), game, seed, names, script, max_turns)
