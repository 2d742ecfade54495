"""Plays Bomberman on a bombertcp server."""

from functools import partial

from bomber.api.staying import keep_playing
from bomber.games.bomberman.client.observation import BombermanFunction


def play_tcp(
    bot: BombermanFunction,
    address: str = "127.0.0.1:40000",
    *,
    name: str | None = None,
    token: str | None = None,
    stay: bool = False,
) -> str | None:
    """Play one game at HOST:PORT, and return `victory`, `defeat` or `draw`.

    The result is None from a server that never names one. `name` and `token` are for a server
    with a list of players. BomberError says why there was no game, or why it broke off.

    With `stay` it never returns: it joins again after each game, and waits out a restart.
    """
    # Here, since a bot that can speak both wires imports `play_tcp` for a game in frames too.
    from bomber.games.bomberman.client.connection import play_one_game

    play_once = partial(play_one_game, bot, address, name, token)
    return keep_playing(play_once) if stay else play_once()
