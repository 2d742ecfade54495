"""Plays with the weights that train_bomberman.py saved, and without torch, which is slow to load.

bomber match bomberman "frames-full:python -m bomber.examples.trained_bomberman bomber.npz" \\
    simple --rules modern --size 11x11
"""

import sys
from typing import Any, BinaryIO

import click

import bomber
from bomber.system.installation import how_to_add

try:
    import numpy as np

    from bomber.envs import bomberman
except ModuleNotFoundError as error:
    sys.exit(f"this bot needs {error.name}; {how_to_add('envs')}")

SIGHT = 3  # cells to each side
SCALES = {
    "wall": 1,
    "rock": 1,
    "flame": 2,
    "fuse": 8,
    "rival": 1,
    "more_bombs": 1,
    "more_radius": 1,
}
PLANE = {name: index for index, name in enumerate(bomberman.PLANES)}


def features(planes: Any) -> Any:
    """For each of many observations: the cells around the agent, and a few numbers."""
    count, _, height, width = planes.shape
    rows = np.arange(count)
    (y, x), (rival_y, rival_x) = (
        np.divmod(planes[:, PLANE[name]].reshape(count, -1).argmax(axis=1), width)
        for name in ("self", "rival")
    )
    # A place beyond the board repeats its outer wall.
    steps = np.arange(-SIGHT, SIGHT + 1)
    ys, xs = (y[:, None] + steps).clip(0, height - 1), (x[:, None] + steps).clip(0, width - 1)
    around = planes[rows[:, None, None], :, ys[:, :, None], xs[:, None, :]]
    cells = around[..., [PLANE[name] for name in SCALES]] / np.array([*SCALES.values()], np.float32)
    closing = planes[:, PLANE["closing"]].max(axis=(1, 2))
    numbers = [
        2 * x / (width - 1) - 1,
        2 * y / (height - 1) - 1,
        (rival_x - x) / 4,
        (rival_y - y) / 4,
        planes[rows, PLANE["spare_bombs"], y, x] / 4,
        planes[rows, PLANE["radius"], y, x] / 4,
        (closing > 0) * np.exp(closing / -30.0),
    ]
    return np.column_stack([cells.reshape(count, -1), *numbers]).astype(np.float32)


def scores(weights: dict[str, Any], inputs: Any) -> Any:
    """The trained network's score for each move."""
    for layer in "0", "2":
        inputs = (inputs @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"]).clip(0)
    return inputs @ weights["4.weight"].T + weights["4.bias"]


@click.command()
@click.argument("agent", type=click.File("rb"))
def main(agent: BinaryIO) -> None:
    """Play in the full frame format with the weights in the file AGENT."""
    trained, rng = dict(np.load(agent)), np.random.default_rng()

    def choose(seen: bomber.BombermanObservation) -> int:
        state = seen.model()
        inputs = features(bomberman.planes(state, seen.seat)[None])[0]
        safe = bomberman.action_mask(state, seen.seat, "safe")
        # With this noise, the best score is a draw from the policy.
        return int(np.where(safe, scores(trained, inputs) + rng.gumbel(size=6), -np.inf).argmax())

    bomber.play_frames(choose)


if __name__ == "__main__":
    main()
