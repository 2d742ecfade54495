"""python -m training RECIPE FOLDER"""

import hashlib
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
    for number, (weights, error) in enumerate(train(RECIPES[recipe], folder, workers), 1):
        path = folder / f"round-{number}.net"
        path.write_bytes(weights)
        click.echo(f"{path}: error {error:.5f}, SHA-256 {hashlib.sha256(weights).hexdigest()[:16]}")


if __name__ == "__main__":
    main()
