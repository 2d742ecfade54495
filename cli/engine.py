import click

from bomber.games.registry import built_in_games


@click.group(commands=[command for game in built_in_games() if (command := game.engine_command())])
def engine() -> None:
    """Be the game engine on the first line of a dispatch config.

    \b
    Example, in a config:
      bomber engine bomberman --rules modern --format full
    """
