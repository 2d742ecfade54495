"""What the environments of one game share."""

from collections.abc import Sequence
from typing import Any, Generic

from gymnasium.utils import EzPickle

from bomber.batch.arrays import Planes
from bomber.batch.episodes import Episodes, FilePath, State, state_option


class SingleGame(EzPickle, Generic[State]):
    """A copy or a pickle goes on from where its game stood."""

    render_mode: str | None
    _episodes: Episodes[State, Any]

    def get_state(self) -> State:
        return self._begun().get_state(0)

    def state(self) -> Planes:
        """The whole game as planes, for a central critic."""
        planes: Planes = self._begun().whole_planes()[0]
        return planes

    def save_replay(self, path: FilePath, names: Sequence[str] = ()) -> None:
        self._begun().save_replay(0, path, names)

    def render(self) -> Any:
        return self._episodes.picture(0, self.render_mode)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "progress": self._episodes.progress(), "own": self._own()}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        super().__setstate__(stored)
        self._episodes.resume(stored.get("progress"))
        vars(self).update(stored.get("own", {}))

    def _begin(self, seed: int | None, options: Any) -> None:
        state = state_option(options)
        self._episodes.reset([seed], () if state is None else [state])

    def _own(self) -> dict[str, Any]:
        """The attributes that change as it plays."""
        return {}

    def _begun(self) -> Episodes[State, Any]:
        if not self._episodes.is_begun:
            raise no_game()
        return self._episodes


def no_game() -> RuntimeError:
    return RuntimeError("no game is under way: call reset()")
