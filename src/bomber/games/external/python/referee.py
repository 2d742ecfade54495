"""A user's class as a referee. The class itself runs in the game's process."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar

import msgspec

from bomber.games.external.python.game import PythonGame
from bomber.games.external.python.transcript import Stage
from bomber.games.external.views import Views
from bomber.match.facts import Facts
from bomber.match.referee import IllegalActionError, Outcome, Referee, StateRecord

if TYPE_CHECKING:
    from bomber.games.external.python.calls import GameCalls


class SearchedViews(Views):
    search: Callable[[int, int, float], str | None]  # from a seed, and the most nodes and seconds


class PythonReferee(Referee):
    has_own_settings = True
    calls_here: ClassVar["GameCalls | None"] = None  # if this is the game's process

    def __init__(self, game: PythonGame, seats: int, seed: int) -> None:
        self._calls = self.calls_here or game.process()
        setup = game.setup(seed)
        self._settings: bytes
        try:
            self._settings, (self.acting, self._stage) = self._calls.start(seats, seed, setup)
        except BaseException:
            self.close()
            raise

    def settings(self) -> bytes:
        return self._settings

    def view(self, seat: int) -> bytes:
        view: str = self._stage[0][seat]
        return view.encode()

    def state(self) -> "SearchedViews":
        views = SearchedViews(self, len(self._stage[0]))
        views.search = self._calls.search
        return views

    def play(self, actions: Sequence[str | None]) -> None:
        self.turn += 1
        faults, raised, (self.acting, self._stage) = self._calls.play(actions)
        if faults or raised:
            raise IllegalActionError(faults, raised)

    def why_illegal(self, seat: int, action: str | None) -> str | None:
        why: str | None = self._calls.why_illegal(seat, action)
        return why

    def facts(self) -> Facts:
        return dict(self._calls.facts())

    def picture(self, seat: int) -> str:
        return str(self._calls.scene(seat))

    def outcome(self) -> Outcome:
        return Stage(*self._stage).outcome()

    def record(self) -> StateRecord:
        return msgspec.structs.asdict(Stage(*self._stage))

    def first_record(self) -> StateRecord:
        return self.record()

    def close(self) -> None:
        self._calls.close()
