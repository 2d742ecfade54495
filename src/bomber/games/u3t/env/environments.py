"""Ultimate Tic-Tac-Toe for PettingZoo and Gymnasium. An action is board * 9 + cell."""

import secrets
from functools import partial
from typing import Any, Literal, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from bomber._core import U3t, U3tBatch, u3t_planes
from bomber.api.arguments import whole
from bomber.batch.arrays import Arrays, Planes, chosen_seed
from bomber.batch.pictures import METADATA, checked_mode
from bomber.batch.vector import BatchedEnv
from bomber.games.u3t.bots import make_bot
from bomber.games.u3t.env.pictures import render
from bomber.games.u3t.state import U3tRules, U3tState, core_position
from bomber.games.u3t.u3tp import MOVE_NUMBERS

PLANES = ("own", "other", "own_board", "other_board", "full_board", "legal")  # the core's order

_SHAPE = len(PLANES), 9, 9
_MOVES = 81
_SIDES = {"x": 0, "o": 1}

Info = dict[str, Any]


def planes(state: U3tState) -> Planes:
    """The environments' observation for the side to move. In a bot: `planes(seen.model())`."""
    return _planes(core_position(state), state.to_move)


def vector_env(
    num_envs: int,
    *,
    opponent: Literal["random"] | None = "random",
    rules: U3tRules = "standard",
    threads: int = 1,
    render_mode: str | None = None,
) -> BatchedEnv:
    """Many games that step in one call. With no opponent, the agent plays both sides."""
    if opponent not in ("random", None):
        raise ValueError(f"the opponent of a batch is 'random' or None, not {opponent!r}")
    return BatchedEnv(
        Arrays.allocate(num_envs, (), _SHAPE, (_MOVES,)),
        partial(U3tBatch, _first_position(rules).codingame, opponent is not None),
        threads=threads,
        moves=_MOVES,
        highest=np.ones(_SHAPE, np.uint8),
        mask_name="action_mask",
        render_mode=render_mode,
        render=render,
    )


class U3tAecEnv(AECEnv[str, dict[str, Any], Any], EzPickle):  # type: ignore[misc]
    """A game in which the agents `x` and `o` take turns."""

    metadata = {**METADATA, "name": "u3t_v0", "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, *, rules: U3tRules = "standard", render_mode: str | None = None) -> None:
        EzPickle.__init__(self, rules=rules, render_mode=render_mode)
        self.render_mode = checked_mode(render_mode)
        self._first = self._position = _first_position(rules)
        self.possible_agents = list(_SIDES)
        self.agents: list[str] = []
        self.action_spaces = {agent: Discrete(_MOVES) for agent in _SIDES}
        self.observation_spaces = {
            agent: Dict(
                observation=Box(0, 1, _SHAPE, np.uint8), action_mask=Box(0, 1, (_MOVES,), np.int8)
            )
            for agent in _SIDES
        }

    def observation_space(self, agent: str) -> gymnasium.Space[dict[str, Any]]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """The game has no chance in it, so the seed changes nothing."""
        self._position = self._first.copy()
        self.agents, self.agent_selection = list(_SIDES), "x"
        self.rewards = dict.fromkeys(_SIDES, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(_SIDES, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, Info] = {agent: {} for agent in _SIDES}

    def observe(self, agent: str) -> dict[str, Any]:
        seen = _planes(self._position, _SIDES[agent])
        if self.terminations.get(agent, True):
            seen[-1] = 0
        return {"observation": seen, "action_mask": seen[-1].ravel().astype(np.int8)}

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise RuntimeError("no game is under way: call reset()")
        mover = self.agent_selection
        if self.terminations[mover]:
            self._was_dead_step(action)
            return
        reward = _play(self._position, action)
        self.agent_selection = other = "o" if mover == "x" else "x"
        if reward is not None:
            self.rewards = {mover: float(reward), other: float(-reward)}
            self.terminations = dict.fromkeys(_SIDES, True)
            self._accumulate_rewards()

    def render(self) -> Any:
        return render(self._position, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""


class U3tEnv(gymnasium.Env[Planes, Any], EzPickle):
    """A game against `random`, or `search` at `nodes` a move. An even seed makes the agent X."""

    metadata = METADATA

    def __init__(
        self,
        *,
        opponent: Literal["random", "search"] = "random",
        nodes: int = 1000,
        rules: U3tRules = "standard",
        render_mode: str | None = None,
    ) -> None:
        EzPickle.__init__(
            self, opponent=opponent, nodes=nodes, rules=rules, render_mode=render_mode
        )
        self.render_mode = checked_mode(render_mode)
        self.observation_space = Box(0, 1, _SHAPE, np.uint8)
        self.action_space = Discrete(_MOVES)
        self._first = self._position = _first_position(rules)
        self._opponent, self._nodes = opponent, whole("nodes", nodes, 1)
        self._seed = secrets.randbits(63)
        self._bot = make_bot(opponent, self._seed)
        self._mask = np.zeros(_MOVES, np.bool_)
        self._is_under_way = False

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Planes, Info]:
        self._seed = chosen_seed(seed, self._seed)
        super().reset(seed=None if seed is None else self._seed)
        self._position, self._bot = self._first.copy(), make_bot(self._opponent, self._seed)
        self._is_under_way = True
        if self._seed % 2:
            self._reply()
        return self._observe(), {"seed": self._seed, "action_mask": self._mask}

    def step(self, action: SupportsIndex) -> tuple[Planes, float, bool, bool, Info]:
        if not self._is_under_way:
            raise RuntimeError("no game is under way: call reset()")
        reward = _play(self._position, action)
        if reward is None and (theirs := self._reply()) is not None:
            reward = -theirs
        self._is_under_way = reward is None
        seen = self._observe()
        return seen, float(reward or 0), reward is not None, False, {"action_mask": self._mask}

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal moves, under the name that sb3-contrib looks for."""
        return self._mask

    def render(self) -> Any:
        return render(self._position, self.render_mode)

    def _reply(self) -> int | None:
        return _play(self._position, MOVE_NUMBERS[self._bot.choose(self._position, 0, self._nodes)])

    def _observe(self) -> Planes:
        seen = _planes(self._position, self._seed % 2)
        if not self._is_under_way:
            seen[-1] = 0
        self._mask = seen[-1].ravel().astype(np.bool_)
        return seen


env = U3tAecEnv
gym_env = U3tEnv


def _first_position(rules: U3tRules) -> U3t:
    return core_position(U3tState(rules))


def _planes(position: U3t, side: int) -> Planes:
    out = np.empty(_SHAPE, np.uint8)
    u3t_planes(position, side, out)
    return out


def _play(position: U3t, action: Any) -> int | None:
    """The mover's reward, if the move ends the game. As in a match, an illegal move loses."""
    move, sign = whole("an action", action, 0, _MOVES - 1), -1 if position.to_move else 1
    try:
        position.play(move)
    except ValueError:
        return -1
    result = position.result
    return None if result is None else sign * result
