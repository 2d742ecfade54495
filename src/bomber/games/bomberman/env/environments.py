"""Bomberman for PettingZoo and Gymnasium. An action is a `bomber.Move`."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete
from numpy.typing import NDArray
from pettingzoo import ParallelEnv  # type: ignore[import-untyped]

from bomber.api.arguments import whole
from bomber.batch.arrays import Planes
from bomber.batch.episodes import Info
from bomber.batch.pictures import METADATA
from bomber.batch.single import AgainstBots, SingleGame, no_game
from bomber.batch.vector import BatchedEnv
from bomber.games.bomberman.env.episodes import BombermanEpisodes
from bomber.games.bomberman.env.options import Options, settled
from bomber.games.bomberman.moves import Move, with_words
from bomber.games.bomberman.state import BombermanState

_ALL_AGENTS = ("agent",) * 4
_ONE_AGENT = ("agent", "simple", "simple", "simple")
_LAST_MOVE = len(Move) - 1


def vector_env(
    num_envs: int,
    *,
    threads: int = 1,
    render_mode: str | None = None,
    copy: bool = False,
    flat: bool = False,
    max_episode_steps: int | None = None,
    **options: Unpack[Options],
) -> BatchedEnv:
    """Many games that step in one call. Several agents get an axis, or with `flat` a row each."""
    found = settled(options, _ONE_AGENT)
    episodes = BombermanEpisodes(num_envs, found, agent_axis=False, threads=threads)
    output: Any = {"render_mode": render_mode, "copy": copy, "flat": flat}
    output["max_episode_steps"] = max_episode_steps
    remake = partial(vector_env, num_envs, threads=threads, **output, **found)
    return BatchedEnv(episodes, remake, **output)


class _OneGame(SingleGame[BombermanState]):
    def __init__(self, render_mode: str | None, options: dict[str, Any]) -> None:
        episodes = BombermanEpisodes(1, options, agent_axis=True)
        super().__init__(episodes, render_mode=render_mode, **options)
        self._names = episodes.names
        self._has_radio = len(episodes.choices) > 1
        # PettingZoo and Gymnasium sample with a mask of int8.
        kinds = {"events": np.int32, "action_mask": np.int8}
        self._info_arrays = [
            (key, episodes.info[key][0], kinds[key]) for key in kinds if key in episodes.info
        ]

    def _spaces(self) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
        actions = (
            MultiDiscrete([*self._episodes.choices]) if self._has_radio else Discrete(len(Move))
        )
        return Box(0, self._episodes.highest, dtype=np.uint8), actions

    def _take(self, place: int, action: Any) -> None:
        if self._has_radio:
            self._arrays.actions[0, place] = with_words(action)
        else:
            self._actions[place] = whole("an action", action, 0, _LAST_MOVE)

    def _info(self, place: int) -> Info:
        return {key: rows[place].astype(kind) for key, rows, kind in self._info_arrays}

    def _first_info(self, place: int) -> Info:
        return {"seed": self._arrays.seeds.item(), **self._info(place)}


class BombermanParallelEnv(_OneGame, ParallelEnv[str, Planes, Any]):  # type: ignore[misc]
    """A game in which the agents `p1` to `p4` move at once."""

    metadata = {**METADATA, "name": "bomberman_v0"}  # noqa: RUF012

    def __init__(self, *, render_mode: str | None = None, **options: Unpack[Options]) -> None:
        super().__init__(render_mode, settled(options, _ALL_AGENTS))
        self.possible_agents = self._names
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._spaces()[0] for agent in self._names}
        self.action_spaces = {agent: self._spaces()[1] for agent in self._names}
        self._places = {agent: place for place, agent in enumerate(self._names)}

    def observation_space(self, agent: str) -> gymnasium.Space[Planes]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Any = None
    ) -> tuple[dict[str, Planes], dict[str, Info]]:
        self.agents = []
        self._begin(seed, options)
        return self._open()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[
        dict[str, Planes], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
    ]:
        """Play a turn. Each of `agents` needs an action; any other is ignored."""
        agents, arrays, places = self.agents, self._arrays, self._places
        if not agents:
            if actions or not self._episodes.is_begun:
                raise no_game()
            return {}, {}, {}, {}, {}  # SuperSuit steps once more after the end
        for agent in agents:
            if agent not in actions:
                raise ValueError(f"{agent} has no action")
            self._take(places[agent], actions[agent])
        self._episodes.step()
        all_seen, is_cut = arrays.observations[0].copy(), arrays.truncated.item()
        all_rewards, playing = arrays.rewards.tolist()[0], arrays.masks.tolist()[0]
        seen, rewards, terminated, truncated, infos = {}, {}, {}, {}, {}
        for agent in agents:
            place = places[agent]
            seen[agent], rewards[agent] = all_seen[place], all_rewards[place]
            terminated[agent], truncated[agent] = not playing[place], playing[place] and is_cut
            infos[agent] = self._info(place) if self._info_arrays else {}
        self.agents = [] if is_cut else [agent for agent in agents if not terminated[agent]]
        return seen, rewards, terminated, truncated, infos

    def _open(self) -> tuple[dict[str, Planes], dict[str, Info]]:
        seen, playing = self._arrays.observations[0].copy(), self._arrays.masks.tolist()[0]
        places = {agent: place for agent, place in self._places.items() if playing[place]}
        self.agents = list(places)
        infos = {agent: self._first_info(place) for agent, place in places.items()}
        return {agent: seen[place] for agent, place in places.items()}, infos

    def _changing_attributes(self) -> dict[str, Any]:
        return {"agents": self.agents.copy()}


class BombermanEnv(_OneGame, AgainstBots[BombermanState]):
    """A game of one agent against bots."""

    def __init__(self, *, render_mode: str | None = None, **options: Unpack[Options]) -> None:
        super().__init__(render_mode, settled(options, _ONE_AGENT))
        if len(self._names) != 1:
            raise ValueError("one player must be 'agent'; parallel_env takes several")
        self.observation_space, self.action_space = self._spaces()

    def step(self, action: Any) -> tuple[Planes, float, bool, bool, Info]:
        if not self._is_under_way:
            raise no_game()
        self._take(0, action)
        self._episodes.step()
        arrays = self._arrays
        terminated, truncated = arrays.terminated.item(), arrays.truncated.item()
        self._is_under_way = not (terminated or truncated)
        seen = arrays.observations[0, 0].copy()
        return seen, arrays.rewards.item(), terminated, truncated, self._info(0)

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name that sb3-contrib looks for."""
        mask: NDArray[np.bool_] = self._episodes.action_masks()[0, 0]
        return mask

    def _open(self) -> tuple[Planes, Info]:
        self._is_under_way = True
        return self._arrays.observations[0, 0].copy(), self._first_info(0)


parallel_env = BombermanParallelEnv
gym_env = BombermanEnv
