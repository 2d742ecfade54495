"""Plays with the weights that train_u3t.py saved.

bomber match u3t "u3tp:python -m bomber.examples.trained_u3t agent.npz" random

A match starts its bots afresh for each game, so this does without torch, which is slow to load.
"""

import sys
from typing import Any, BinaryIO

import click

import bomber
from bomber.system.installation import how_to_add

try:
    import numpy as np

    from bomber.envs import u3t
except ModuleNotFoundError as error:
    sys.exit(f"this bot needs {error.name}; {how_to_add('envs')}")


def scores(weights: dict[str, Any], planes: Any) -> Any:
    """`BoardNetwork`'s score for each move."""

    def layer(name: str, inputs: Any) -> Any:
        return inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    boards = layer("read.2", layer("read.0", planes.swapaxes(0, 1).reshape(9, -1)).clip(0))
    boards = (boards + layer("relate", boards.clip(0).T).T).clip(0)
    return (layer("cells", boards) + layer("sending", boards).T).ravel()


@click.command()
@click.argument("agent", type=click.File("rb"))
def main(agent: BinaryIO) -> None:
    """Play over u3tp with the weights in the file AGENT."""
    trained = dict(np.load(agent))

    def choose(seen: bomber.U3tObservation) -> int:
        return max(seen.legal, key=scores(trained, u3t.planes(seen.model())).__getitem__)

    bomber.play_u3tp(choose)


if __name__ == "__main__":
    main()
