"""Bomberman for PettingZoo and Gymnasium. An action is a `bomber.Move`."""

from collections.abc import Mapping
from functools import partial
from typing import Any, SupportsIndex, Unpack

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import EzPickle
from pettingzoo import ParallelEnv  # type: ignore[import-untyped]

from bomber._core import bomberman_planes
from bomber.api.arguments import whole
from bomber.batch.arrays import Planes, chosen_seed
from bomber.batch.pictures import METADATA, checked_mode
from bomber.batch.vector import BatchedEnv
from bomber.games.bomberman.env.options import HIGHEST, BombermanGames, Options
from bomber.games.bomberman.env.pictures import render
from bomber.games.bomberman.moves import Move
from bomber.games.bomberman.state import BombermanState, core_game

PLANES = tuple(HIGHEST)

_ALL_AGENTS = ("agent",) * 4
_ONE_AGENT = ("agent", "simple", "simple", "simple")
_LAST_MOVE = len(Move) - 1
_CACHED_BYTES = 8 << 20  # about what a processor's cache keeps from one step to the next

Info = dict[str, Any]


def planes(state: BombermanState, seat: int) -> Planes:
    """The environments' observation of `state`. In a bot: `planes(seen.model(), seen.seat)`."""
    game = core_game(state)
    out = np.empty((len(PLANES), game.height, game.width), np.uint8)
    bomberman_planes(game, seat, out)
    return out


def vector_env(
    num_envs: int, *, threads: int = 1, render_mode: str | None = None, **options: Unpack[Options]
) -> BatchedEnv:
    """Many games that step in one call. With several agents, arrays gain an axis of agents."""
    games = BombermanGames(_ONE_AGENT, **options)
    arrays = games.allocate(num_envs, agent_axis=len(games.agents) > 1)
    return BatchedEnv(
        arrays,
        partial(games.batch, streaming=arrays.observations.nbytes > _CACHED_BYTES),
        threads=threads,
        moves=len(Move),
        highest=games.highest,
        mask_name="playing",
        render_mode=render_mode,
        render=render,
    )


class BombermanParallelEnv(ParallelEnv[str, Planes, Any], EzPickle):  # type: ignore[misc]
    """A game in which the agents `p1` to `p4` move at once."""

    metadata = {**METADATA, "name": "bomberman_v0"}  # noqa: RUF012

    def __init__(self, *, render_mode: str | None = None, **options: Unpack[Options]) -> None:
        EzPickle.__init__(self, render_mode=render_mode, **options)
        games = BombermanGames(_ALL_AGENTS, **options)
        self.render_mode = checked_mode(render_mode)
        self.possible_agents = games.agents
        self.agents: list[str] = []
        self.observation_spaces = {
            agent: Box(0, games.highest, dtype=np.uint8) for agent in games.agents
        }
        self.action_spaces = {agent: Discrete(len(Move)) for agent in games.agents}
        self._arrays = games.allocate(1, agent_axis=True)
        self._batch = games.batch(self._arrays)
        self._places = {agent: place for place, agent in enumerate(games.agents)}
        self._actions = self._arrays.actions[0].data

    def observation_space(self, agent: str) -> gymnasium.Space[Planes]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Any = None
    ) -> tuple[dict[str, Planes], dict[str, Info]]:
        self._arrays.seeds[0] = seed = chosen_seed(seed, self._arrays.seeds.item())
        self._batch.reset()
        self.agents = self.possible_agents.copy()
        seen = dict(zip(self.agents, self._arrays.observations[0].copy(), strict=True))
        return seen, {agent: {"seed": seed} for agent in self.agents}

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[
        dict[str, Planes], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
    ]:
        """Play a turn. Each of `agents` needs an action; any other is ignored."""
        agents, arrays, places = self.agents, self._arrays, self._places
        if not agents:
            raise RuntimeError("no game is under way: call reset()")
        for agent in agents:
            if agent not in actions:
                raise ValueError(f"{agent} has no action")
            self._actions[places[agent]] = whole("an action", actions[agent], 0, _LAST_MOVE)
        self._batch.step()
        all_seen, is_cut = arrays.observations[0].copy(), arrays.truncated.item()
        all_rewards, playing = arrays.rewards.tolist()[0], arrays.masks.tolist()[0]
        seen, rewards, terminated, truncated = {}, {}, {}, {}
        for agent in agents:
            place = places[agent]
            seen[agent], rewards[agent] = all_seen[place], all_rewards[place]
            terminated[agent], truncated[agent] = not playing[place], playing[place] and is_cut
        self.agents = [] if is_cut else [agent for agent in agents if not terminated[agent]]
        return seen, rewards, terminated, truncated, {agent: {} for agent in agents}

    def render(self) -> Any:
        return render(self._batch.game(0), self.render_mode)


class BombermanEnv(gymnasium.Env[Planes, Any], EzPickle):
    """A game of one agent against built-in bots."""

    metadata = METADATA

    def __init__(self, *, render_mode: str | None = None, **options: Unpack[Options]) -> None:
        EzPickle.__init__(self, render_mode=render_mode, **options)
        options.setdefault("players", _ONE_AGENT)
        self._env = BombermanParallelEnv(render_mode=render_mode, **options)
        if len(self._env.possible_agents) != 1:
            raise ValueError("one player must be 'agent'; parallel_env takes several")
        self._agent = self._env.possible_agents[0]
        self.render_mode = render_mode
        self.observation_space = self._env.observation_space(self._agent)
        self.action_space = self._env.action_space(self._agent)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Planes, Info]:
        seen, infos = self._env.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        return seen[self._agent], infos[self._agent]

    def step(self, action: SupportsIndex) -> tuple[Planes, float, bool, bool, Info]:
        agent = self._agent
        seen, rewards, terminated, truncated, _ = self._env.step({agent: action})
        return seen[agent], rewards[agent], terminated[agent], truncated[agent], {}

    def render(self) -> Any:
        return self._env.render()


parallel_env = BombermanParallelEnv
gym_env = BombermanEnv
