"""python -m training RECIPE FOLDER"""

from pathlib import Path

import click

from training.recipe import RECIPES
from training.rounds import train


@click.command()
@click.argument("recipe", type=click.Choice(list(RECIPES)))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--workers", type=click.IntRange(1), default=2, help="Processes that play games.")
def main(recipe: str, folder: Path, workers: int) -> None:
    """Follow a recipe of training/recipe.py, keeping each round's games and weights in FOLDER."""
    for number, (weights, errors) in enumerate(train(RECIPES[recipe], folder, workers), 1):
        path = folder / f"round-{number}.net"
        path.write_bytes(weights)
        click.echo(f"{path}: error {errors.score:.5f} of scores, {errors.moves:.4f} of moves")


if __name__ == "__main__":
    main()
