import secrets

import click

from bomber.api.frames import BotFunction, Client, answer_frames
from bomber.api.staying import keep_playing
from bomber.cli.flags.common import SEED, number
from bomber.errors import InputError
from bomber.games.registry import built_in_games, game_part

_NAMES = list(dict.fromkeys(name for game in built_in_games() for name in game.bots))


@click.command()
@click.argument("bot_name", type=click.Choice(_NAMES, case_sensitive=False))
@click.option("--connect", "address", metavar="HOST:PORT", help="Play Bomberman on a TCP server.")
@click.option("--name", help="The name to join a TCP server under.")
@click.option("--token", help="The secret that goes with --name.")
@click.option("--stay", is_flag=True, help="Join the TCP server for game after game, until Ctrl-C.")
@click.option("--seed", type=SEED, metavar="N", help="Seeds the bot's choices.  [default: random]")
@number("--move-ms", 100, "The longest that `search` thinks about a move; 0 is no limit.")
@number("--nodes", 0, "Limit each search to N nodes.")
def bot(
    bot_name: str,
    address: str | None,
    name: str | None,
    token: str | None,
    stay: bool,
    seed: int | None,
    move_ms: int,
    nodes: int,
) -> None:
    """Play one game as a built-in bot, under a dispatcher or over TCP.

    Under a dispatcher it plays Bomberman in either format, or u3t (`random` and `search`). Over
    TCP it prints victory, defeat or draw.

    \b
    Examples, in a config and against a server:
      bomber bot simple
      bomber bot search --connect 127.0.0.1:40000
    """

    def limits(allowed_ms: int) -> tuple[int, int]:
        # Half of what the wire allows leaves time for the way there and back.
        return min(filter(None, (move_ms, -(-allowed_ms // 2))), default=0), nodes

    def bot_for(client: Client) -> BotFunction:
        return client.builtin(bot_name, secrets.randbits(32) if seed is None else seed, limits)

    if address is None:
        if name is not None or token is not None or stay:
            raise InputError("--name, --token and --stay need --connect")
        answer_frames(bot_for)
        return
    served = next(g for g in built_in_games() if any(wire.connects for wire in g.wires.values()))
    client: Client = game_part(served, "client")

    def play_once() -> None:
        if result := client.connect(bot_for(client), address, name, token):
            click.echo(result)

    if stay:
        keep_playing(play_once)
    play_once()
