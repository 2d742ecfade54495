"""A user's class as a referee. The class itself runs in the game's process."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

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
    _turns: list[tuple[Any, Sequence[str | None]]] | None = None  # each position, and its actions

    def __init__(self, game: PythonGame, seats: int, seed: int) -> None:
        self._calls = self.calls_here or game.process()
        self._start = seats, seed, game.setup(seed)
        self._settings: bytes
        try:
            self._settings, (self.acting, self._stage) = self._calls.start(*self._start)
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
        if self._turns is not None:
            self._turns.append(((self.acting, self._stage), list(actions)))
        faults, raised, (self.acting, self._stage) = self._calls.play(actions)
        if faults or raised:
            raise IllegalActionError(faults, raised)

    def keep_turns(self) -> None:
        self._turns = []

    def take_back(self) -> bool:
        if not self._turns:
            return False
        positions, actions = zip(*self._turns, strict=True)
        if not self._calls.play_again(self._start, actions[:-1], positions):
            return False
        self.turn -= 1
        (self.acting, self._stage), _ = self._turns.pop()
        return True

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
