"""Ultimate Tic-Tac-Toe for PettingZoo and Gymnasium.

An action is board * 9 + cell. As in a match, an illegal move loses.
"""

from copy import deepcopy
from functools import partial
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from bomber.api.arguments import whole
from bomber.batch.arrays import Planes
from bomber.batch.episodes import Info
from bomber.batch.pictures import METADATA
from bomber.batch.single import AgainstBots, SingleGame, no_game
from bomber.batch.vector import BatchedEnv
from bomber.games.u3t.env.episodes import MOVES, SHAPE, Opponent, U3tEpisodes, planes_for
from bomber.games.u3t.rules import U3tRules
from bomber.games.u3t.state import U3tState, core_position

_SIDES = {"x": 0, "o": 1}
_NODES = 1000
_AEC_ATTRIBUTES = (
    "agents",
    "agent_selection",
    "_skip_agent_selection",
    "rewards",
    "_cumulative_rewards",
    "terminations",
    "truncations",
    "infos",
)


def planes(state: U3tState) -> Planes:
    """The environments' observation for the side to move. In a bot: `planes(seen.model())`."""
    return planes_for(core_position(state), state.to_move)


def vector_env(
    num_envs: int,
    *,
    opponent: Opponent | None = "random",
    nodes: int = _NODES,
    rules: U3tRules = "standard",
    threads: int = 1,
    render_mode: str | None = None,
    copy: bool = False,
    max_episode_steps: int | None = None,
) -> BatchedEnv:
    """Many games that step in one call. With no opponent, the agent plays both sides."""
    games: Any = {"opponent": opponent, "nodes": nodes, "rules": rules, "threads": threads}
    output: Any = {"render_mode": render_mode, "copy": copy}
    output["max_episode_steps"] = max_episode_steps
    remake = partial(vector_env, num_envs, **games, **output)
    return BatchedEnv(U3tEpisodes(num_envs, **games), remake, **output)


class U3tAecEnv(SingleGame[U3tState], AECEnv[str, dict[str, Any], Any]):  # type: ignore[misc]
    """A game in which the agents `x` and `o` take turns."""

    metadata = {**METADATA, "name": "u3t_v0", "is_parallelizable": False}  # noqa: RUF012
    agent_selection: str
    terminations: dict[str, bool]

    def __init__(self, *, rules: U3tRules = "standard", render_mode: str | None = None) -> None:
        super().__init__(U3tEpisodes(1, None, _NODES, rules), rules=rules, render_mode=render_mode)
        self.possible_agents = list(_SIDES)
        self.agents: list[str] = []
        self.action_spaces = {agent: Discrete(MOVES) for agent in _SIDES}
        self.observation_spaces = {
            agent: Dict(
                observation=Box(0, 1, SHAPE, np.uint8), action_mask=Box(0, 1, (MOVES,), np.int8)
            )
            for agent in _SIDES
        }

    def observation_space(self, agent: str) -> gymnasium.Space[dict[str, Any]]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """The game has no chance in it, so the seed changes nothing."""
        self.agents = []
        self._begin(0, options)
        self._open()

    def observe(self, agent: str) -> dict[str, Any]:
        if agent == self.agent_selection and not self.terminations.get(agent, True):
            seen = self._arrays.observations[0].copy()
        else:
            seen = planes_for(core_position(self.get_state()), _SIDES[agent])
            seen[-1] = 0
        return {"observation": seen, "action_mask": seen[-1].ravel().astype(np.int8)}

    def step(self, action: Any) -> None:
        if not self.agents:
            raise no_game()
        mover = self.agent_selection
        if self.terminations[mover]:
            self._was_dead_step(action)
            return
        self._actions[0] = whole("an action", action, 0, MOVES - 1)
        self._episodes.step()
        self.agent_selection = other = "o" if mover == "x" else "x"
        if self._arrays.terminated.item():
            reward = self._arrays.rewards.item()
            self.rewards = {mover: reward, other: 0.0 - reward}
            self.terminations = dict.fromkeys(_SIDES, True)
            self._accumulate_rewards()

    def close(self) -> None:
        """There is nothing to release."""

    def _open(self) -> None:
        self.agents, self.agent_selection = list(_SIDES), "xo"[self.get_state().to_move]
        self.rewards = dict.fromkeys(_SIDES, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(_SIDES, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, Info] = {agent: {} for agent in _SIDES}

    def _changing_attributes(self) -> dict[str, Any]:
        return deepcopy({name: vars(self)[name] for name in _AEC_ATTRIBUTES if name in vars(self)})


class U3tEnv(AgainstBots[U3tState]):
    """A game against a bot; `search` has `nodes` a move. An even seed makes the agent X."""

    def __init__(
        self,
        *,
        opponent: Opponent = "random",
        nodes: int = _NODES,
        rules: U3tRules = "standard",
        render_mode: str | None = None,
    ) -> None:
        if opponent is None:
            raise ValueError("this environment needs an opponent; `env` has both sides")
        games: Any = {"opponent": opponent, "nodes": nodes, "rules": rules}
        super().__init__(U3tEpisodes(1, **games), **games, render_mode=render_mode)
        self.observation_space = Box(0, 1, SHAPE, np.uint8)
        self.action_space = Discrete(MOVES)

    def step(self, action: SupportsIndex) -> tuple[Planes, float, bool, bool, Info]:
        if not self._is_under_way:
            raise no_game()
        self._actions[0] = whole("an action", action, 0, MOVES - 1)
        self._episodes.step()
        arrays = self._arrays
        self._is_under_way = not arrays.terminated.item()
        seen, info = arrays.observations[0].copy(), {"action_mask": self.action_masks()}
        return seen, arrays.rewards.item(), not self._is_under_way, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal moves, under the name that sb3-contrib looks for."""
        mask: NDArray[np.bool_] = self._arrays.masks[0].copy()
        return mask

    def _open(self) -> tuple[Planes, Info]:
        self._is_under_way = True
        info = {"seed": self._arrays.seeds.item(), "action_mask": self.action_masks()}
        return self._arrays.observations[0].copy(), info


env = U3tAecEnv
gym_env = U3tEnv
