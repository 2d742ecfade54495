"""A replay's game in the Python API's terms."""

from collections.abc import Sequence

from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.moves import MOVE_OF_ACTION, Move, radio_action
from bomber.games.bomberman.state import BombermanState
from bomber.replay.records import Header


def recorded_states(
    header: Header, actions: Sequence[Sequence[str | None]]
) -> tuple[BombermanState, list[object]]:
    game, players = header.game, len(header.players)
    assert isinstance(game, BombermanGame)
    if game.rows is None:
        size = game.width, game.height
        first = BombermanState(game.rules, players=players, size=size, seed=header.seed)
    else:
        first = BombermanState.from_map("\n".join(game.rows), game.rules, players=players)
    if game.rules.radio:
        spoken = [map(radio_action, turn) for turn in actions]
        return first, [[(Move(move), *words) for move, *words in turn] for turn in spoken]
    return first, [
        [Move(MOVE_OF_ACTION.get((action or "").strip(), 0)) for action in turn] for turn in actions
    ]
