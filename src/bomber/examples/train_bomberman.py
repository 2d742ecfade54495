"""Trains a Bomberman agent against `simple`, with safe masks and shaped rewards.

python -m bomber.examples.train_bomberman    # needs the `rl` extra; writes bomber.npz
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
    from gymnasium.spaces import Box
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper, VecMonitor

    from bomber.envs import bomberman, for_sb3
    from bomber.examples.trained_bomberman import features
except ModuleNotFoundError as error:
    sys.exit(f"training needs {error.name}; {how_to_add('rl')}")

GAMES = 256  # played side by side
TURNS = 64  # of each game, between two updates
BONUSES = {"rocks": 0.02, "power_ups": 0.05, "kills": 0.5}


class Shaped(VecEnvWrapper):
    """Turns planes into features, and adds a bonus for each event to the reward."""

    def __init__(self, games: VecEnv) -> None:
        size = features(games.reset()).shape[1]
        super().__init__(games, Box(-np.inf, np.inf, (size,), np.float32))
        self.bonuses = np.array([BONUSES.get(name, 0) for name in bomberman.EVENTS])

    def reset(self) -> Any:
        return features(self.venv.reset())

    def step_wait(self) -> Any:
        planes, rewards, ended, infos = self.venv.step_wait()
        for info in (infos[row] for row in np.flatnonzero(ended)):
            info["terminal_observation"] = features(info["terminal_observation"][None])[0]
        events = np.array([info["events"] for info in infos])
        return features(planes), rewards + events @ self.bonuses, ended, infos


def save(model: MaskablePPO, path: Path) -> None:
    actor = torch.nn.Sequential(*model.policy.mlp_extractor.policy_net, model.policy.action_net)
    weights: Any = {name: tensor.numpy() for name, tensor in actor.state_dict().items()}
    np.savez(path, **weights)


def train(agent: Path, steps: int) -> MaskablePPO:
    torch.set_num_threads(1)  # the network is too small to gain from more
    batch = bomberman.vector_env(GAMES, players=["agent", "simple"], events=True, masks="safe")
    model = MaskablePPO(
        "MlpPolicy",
        Shaped(VecMonitor(for_sb3(batch))),  # the monitor reports the reward without bonuses
        learning_rate=lambda left: 1e-3 * max(left, 0),
        n_steps=TURNS,
        batch_size=2048,
        n_epochs=3,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [128, 64], "activation_fn": torch.nn.ReLU},
        seed=0,
        verbose=1,
    )
    model.learn(steps, log_interval=20)
    save(model, agent)
    return model


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--agent", type=Path, default=Path("bomber.npz"))
    parser.add_argument("--steps", type=int, default=5_000_000, help="0 saves an untrained agent")
    train(**vars(parser.parse_args()))
