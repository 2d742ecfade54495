"""What the environments that play one game at a time share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic

import gymnasium
from gymnasium.utils import EzPickle

from bomber.batch.arrays import Planes
from bomber.batch.episodes import Episodes, FilePath, Info, State, state_option
from bomber.batch.pictures import METADATA, checked_mode


class SingleGame(EzPickle, ABC, Generic[State]):
    """An environment of one game. A copy or a pickle of it goes on from where that game stood."""

    def __init__(self, episodes: Episodes[State, Any], **arguments: Any) -> None:
        """`arguments` are those of the subclass, with which a pickle makes it again."""
        EzPickle.__init__(self, **arguments)
        self.render_mode = checked_mode(arguments["render_mode"])
        self.state_space = episodes.state_space
        self._episodes, self._arrays = episodes, episodes.arrays
        self._actions = episodes.arrays.actions.reshape(-1).data  # quicker to set than an array

    def set_state(self, state: State) -> Any:
        """Start the episode afresh from `state`, with the same seed. Returns what `reset` does."""
        self._episodes.set_state(0, state)
        return self._open()

    def get_state(self) -> State:
        return self._begun().get_state(0)

    def state(self) -> Planes:
        """The whole game as planes, for a central critic."""
        planes: Planes = self._begun().whole_planes()[0]
        return planes

    def save_replay(self, path: FilePath, names: Sequence[str] = ()) -> None:
        self._begun().save_replay(0, path, names)

    def render(self) -> Any:
        return self._episodes.picture(0, self.render_mode) if self.render_mode else None

    def __getstate__(self) -> dict[str, Any]:
        progress, own = self._episodes.progress(), self._changing_attributes()
        return {**super().__getstate__(), "progress": progress, "own": own}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        super().__setstate__(stored)
        self._episodes.resume(stored.get("progress"))
        vars(self).update(stored.get("own", {}))

    def _begin(self, seed: int | None, options: Any) -> None:
        state = state_option(options)
        self._episodes.reset([seed], () if state is None else [state])

    @abstractmethod
    def _open(self) -> Any:
        """Take up an episode that has just started, and return what `reset` does."""

    @abstractmethod
    def _changing_attributes(self) -> dict[str, Any]:
        """Copies of the attributes that play changes, for a pickle."""

    def _begun(self) -> Episodes[State, Any]:
        if not self._episodes.is_begun:
            raise no_game()
        return self._episodes


class AgainstBots(SingleGame[State], gymnasium.Env[Planes, Any]):
    """A Gymnasium environment, in which one agent plays against bots."""

    metadata = METADATA
    _is_under_way = False

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Planes, Info]:
        self._is_under_way = False
        self._begin(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        return self._open()

    @abstractmethod
    def _open(self) -> tuple[Planes, Info]: ...

    def _changing_attributes(self) -> dict[str, Any]:
        return {"_is_under_way": self._is_under_way}


def no_game() -> RuntimeError:
    return RuntimeError("no game is under way: call reset()")
