"""Trains an Ultimate Tic-Tac-Toe agent against `random` with sb3-contrib's PPO.

python -m bomber.examples.train_u3t    # needs the `rl` extra; writes agent.npz and agent.png
bomber match u3t "u3tp:python -m bomber.examples.trained_u3t agent.npz" random
"""

# The package is also checked without the `rl` extra.
# mypy: disable-error-code="import-not-found, misc"

import argparse
import sys
from pathlib import Path
from typing import Any

from bomber.system.installation import how_to_add

try:
    import numpy as np
    import torch
    from matplotlib.figure import Figure
    from sb3_contrib import MaskablePPO
    from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.vec_env import VecEnv
    from torch import nn

    from bomber.envs import u3t
except ModuleNotFoundError as error:
    sys.exit(f"training needs {error.name}; {how_to_add('rl')}")

GAMES = 64  # played side by side
TURNS = 32  # of each game, between two updates
WIDTH = 32


class BoardNetwork(nn.Module):
    """Reads all nine small boards with the same weights, so one lesson serves them all."""

    latent_dim_pi = 81
    latent_dim_vf = 9 * WIDTH

    def __init__(self) -> None:
        super().__init__()
        self.read = nn.Sequential(
            nn.Linear(len(u3t.PLANES) * 9, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH)
        )
        self.relate = nn.Linear(9, 9)
        self.cells = nn.Linear(WIDTH, 9)
        self.sending = nn.Linear(WIDTH, 1)

    def forward(self, planes: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        boards = self.read(planes.view(-1, len(u3t.PLANES), 9, 9).transpose(1, 2).flatten(2))
        boards = (boards + self.relate(boards.relu().mT).mT).relu()
        # A move is worth its cell, and the board that it sends the opponent to.
        return (self.cells(boards) + self.sending(boards).mT).flatten(1), boards.flatten(1)

    def forward_actor(self, planes: torch.Tensor) -> torch.Tensor:
        return self.forward(planes)[0]

    def forward_critic(self, planes: torch.Tensor) -> torch.Tensor:
        return self.forward(planes)[1]


class BoardPolicy(MaskableActorCriticPolicy):
    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor: Any = BoardNetwork()

    def _build(self, lr_schedule: Any) -> None:
        super()._build(lr_schedule)
        self.action_net = nn.Identity()  # the network already gives a score for each move


def plot_curve(envs: VecEnv, path: Path) -> None:
    lengths = envs.env_method("get_episode_lengths")
    ends = np.concatenate([np.cumsum(one) * GAMES for one in lengths])
    won = np.concatenate(envs.env_method("get_episode_rewards")) > 0
    parts = np.array_split(np.argsort(ends), 30)
    shares = [won[part].mean() for part in parts]
    figure = Figure()
    axes = figure.subplots()
    axes.plot([ends[part].mean() for part in parts], shares)
    axes.set(xlabel="moves played", ylabel="share of games won against random", ylim=(0, 1))
    figure.savefig(path)
    print(f"won {shares[0]:.0%} of the first games and {shares[-1]:.0%} of the last")


def save(network: nn.Module, path: Path) -> None:
    weights: Any = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    np.savez(path, **weights)


def train(agent: Path, steps: int) -> None:
    torch.set_num_threads(1)  # the network is too small to gain from more
    envs = make_vec_env(u3t.gym_env, GAMES, seed=0)
    model = MaskablePPO(
        BoardPolicy,
        envs,
        learning_rate=lambda left: 3e-3 * max(left, 0),
        n_steps=TURNS,
        batch_size=512,
        n_epochs=2,
        gae_lambda=0.8,
        ent_coef=0.005,
        policy_kwargs={"ortho_init": False},
        seed=0,
    )
    model.learn(steps)
    save(model.policy.mlp_extractor, agent)
    plot_curve(envs, agent.with_suffix(".png"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--agent", type=Path, default=Path("agent.npz"))
    parser.add_argument("--steps", type=int, default=600_000, help="the moves to train on")
    train(**vars(parser.parse_args()))
