"""Calls a user's class, in the game's process. Nothing that it returns is taken on trust."""

import math
import operator
import random
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from bomber.games.external.python.failures import OpeningError, RuleError, not_among
from bomber.games.external.python.free_text import Inquiry, Texts
from bomber.games.external.python.game import PythonGame, Setup
from bomber.games.external.python.opening_moves import Choices, Opening
from bomber.games.external.python.returned import (
    LONGEST_VIEW,
    RESERVED_LINE,
    checked_lines,
    checked_moves,
    checked_scene,
)
from bomber.games.external.python.state import DISQUALIFIED, GameState
from bomber.match.facts import Facts, checked_facts
from bomber.match.result import GAME_RAISED
from bomber.match.sizes import MOST_SCORE
from bomber.text import as_utf8, printable

LONGEST_ACTION = 4096  # characters

_DEALS = 100  # that are tried for an opening

# The acting seats, and the fields of a `Stage`.
_Position = tuple[list[int], tuple[list[str], list[int], list[list[int]], list[float] | None, str]]


class _IllegalError(Exception):
    """An action would put its seat out. `for_host` is what the game raised on it, if anything."""

    def __init__(self, why: str, for_host: str = "") -> None:
        super().__init__(why)
        self.for_host = for_host


class CheckedRules:
    """One game. It asks the class for every seat's view after each turn, whether or not a replay
    is kept, so that keeping one cannot change a game."""

    def __init__(
        self,
        game: PythonGame,
        seats: int,
        before_call: Callable[[], None],
        explain: Callable[[Exception], str | None],
    ) -> None:
        """`explain` words an error of the game's for the host; None if no action can be why."""
        self.method = "__init__"  # the one that was called last
        self.is_searching = False
        self._game, self._seats, self._before_call = game, seats, before_call
        self._explain = explain
        self._fewest_left = min(2, seats)  # with which the game goes on
        # A game for one cannot be drawn, so at its author's limit it ends and is scored.
        self._ends_at_limit = seats == 1
        self._turns_left = (game.has_own_max_turns and game.max_turns) or sys.maxsize
        self._history: list[Texts] = []  # each turn's actions, if they are free text
        self._views: list[str] = []
        self._is_broken = False  # whether it cannot go on without the seats that are out
        self.acting: list[int] = []
        self._legal: dict[int, dict[str, Any]] = {}  # each acting seat's moves, by their words
        self._out: set[int] = set()
        self._went_out: list[list[int]] = []  # the seats, from 1, of each turn that put some out

    def start(self, rules: type[GameState], seed: int, setup: Setup) -> tuple[bytes, _Position]:
        """The body of the `settings` frame, and the first position."""
        self._rules, self._seed = rules, seed
        self._options, plies, opening = setup
        self._set_up(seed)
        if plies or opening:
            self._open(plies, opening)
        self._has_scenes = getattr(self._state.scene, "__func__", None) is not GameState.scene
        settings = f"PLAYERS {self._seats}\n{checked_lines(self._call('settings'), 'settings()')}"
        position = self._position()
        if not self.acting:
            self.method = "acting"
            raise RuleError("acting() named no seat, so the game is over before it begins")
        return settings.encode(), position

    def play(self, actions: Sequence[str | None]) -> tuple[dict[int, str], str, _Position]:
        """Why the actions have put seats out, what the game raised on them, and the position."""
        faults: dict[int, str] = {}
        moves: dict[int, Any] = {}
        raised = ""
        for seat, action in zip(self.acting, actions, strict=True):
            try:
                moves[seat] = self._move(seat, action)
            except _IllegalError as error:
                raised = raised or error.for_host
                faults[seat] = str(error)
                moves[seat] = self._stand_in(seat)
        self._turns_left -= 1
        if self._can_go_on(faults):
            if self._game.lists_moves:
                self._call("play", moves)
            else:
                raised = self._play_texts(moves, faults) or raised
            for seat, why in vars(self._state).pop(DISQUALIFIED, ()):
                faults.setdefault(
                    self._seat(seat, "disqualify() was given"), printable(str(why)[:300])
                )
        if faults and (newly_out := faults.keys() - self._out):
            self._out |= newly_out
            self._went_out = [*self._went_out, sorted(seat + 1 for seat in newly_out)]
        return faults, raised, self._position()

    def scene(self, seat: int | None) -> str:
        return checked_scene(self._call("scene", seat))

    def why_illegal(self, seat: int, action: str | None) -> str | None:
        try:
            self._move(seat, action)
        except _IllegalError as error:
            return str(error)
        return None

    def facts(self) -> Facts:
        """A game that ended early may be unable to tell them, which is no mistake."""
        if not self._defines("facts") or self._is_broken:
            return {}
        with suppress(*[Exception] if self.acting or self._out else []):
            given = self._call("facts")
            try:
                return checked_facts(given)
            except ValueError as error:
                raise RuleError(f"facts(): {error}") from None
        return {}

    def search(self, seed: int, nodes: int, seconds: float) -> str | None:
        """The move of the built-in `search` for the one seat that acts."""
        from bomber.games.external.python.copies import copies_of
        from bomber.games.external.python.search import Search, Terms, key_of

        [seat] = self.acting
        words = {key_of(move): word for word, move in self._legal[seat].items()}
        if len(words) < 2:
            return next(iter(words.values()), None)
        by_score = self._seats == 1 or self._game.ranked_by == "score"
        turns = self._turns_left if self._turns_left > 0 else sys.maxsize  # under --max-turns
        terms = Terms(self._seats, by_score, turns, self._ends_at_limit, self._before_call)
        self.is_searching, self.method = True, "play"
        with copies_of(self._state, self._random, seed) as copy:
            best = Search(copy, self._random, terms).ranked_moves(nodes, seconds)
        self.is_searching = False
        return next((words[key] for key in best if key in words), next(iter(words.values())))

    def _set_up(self, seed: int | str) -> None:
        rules, self._random = self._rules, random.Random(seed)
        if not self._options:
            self._state = rules(self._seats, self._random)
            return
        self._state = rules.__new__(rules)
        vars(self._state)["options"] = dict(self._options)  # first, since `__init__` reads them
        rules.__init__(self._state, self._seats, self._random)

    def _open(self, plies: int, words: Sequence[str]) -> None:
        """Play the opening. If chance has ruled it out, or it ends the game, deal again."""
        opening, first = Opening(plies, words, self._seed), None
        for deal in range(_DEALS):
            if not (why := opening.play(self._choices, self._play_unseen)):
                return
            first, self.method = first or why, "__init__"
            self._set_up(f"deal {deal} {self._seed}")
        raise OpeningError(first)

    def _choices(self) -> Choices:
        return {seat: self._legal_moves(seat)[0] for seat in self._acting_seats()}

    def _play_unseen(self, moves: dict[int, Any]) -> bool:
        self._call("play", moves)
        return DISQUALIFIED not in vars(self._state)

    def _defines(self, method: str) -> bool:
        own = getattr(self._rules, method)
        return callable(own) and own is not getattr(GameState, method)

    def _can_go_on(self, faults: Mapping[int, str]) -> bool:
        left = self._seats - len(self._out) - len(faults)
        return not self._is_broken and left >= self._fewest_left

    def _play_texts(self, texts: Texts, faults: dict[int, str]) -> str:
        """Play a turn of free text. A seat whose text makes the game raise is added to `faults`."""
        first_raised = ""
        while True:
            try:
                self._call("play", dict(texts))
            except Exception as error:
                if not (raised := self._explain(error)):
                    raise
                if not (
                    blamed := Inquiry(error, self._history, texts, self._trial).culprits(self._out)
                ):
                    self.method = "play"
                    raise
                first_raised, cause = first_raised or raised, error
            else:
                self._history.append(texts)
                return first_raised
            # The exception may have left the state half changed.
            self._is_broken = not self._restore()
            for seat, text in sorted(blamed.items()):
                was_out = seat in self._out or seat in faults
                self._is_broken |= was_out or seat not in texts
                if not was_out:
                    faults[seat] = _raised_on(text, cause)
                    texts[seat] = self._stand_in(seat)
            if not self._can_go_on(faults):
                return first_raised

    def _trial(self, turns: Sequence[Texts]) -> Exception | None:
        """Set the game up anew and play these turns. Returns what that raised."""
        try:
            self._before_call()
            self._set_up(self._seed)
            for texts in turns:
                self._call("acting")
                self._call("play", dict(texts))
                vars(self._state).pop(DISQUALIFIED, None)
        except Exception as error:
            return error
        return None

    def _restore(self) -> bool:
        """Go back to before this turn. That fails if the game takes its chance from elsewhere."""
        with suppress(Exception):
            if not self._trial(self._history) and self._acting_seats() == self.acting:
                return self._views == self._all_views([""] * self._seats)
        return False

    def _move(self, seat: int, action: str | None) -> Any:
        """What the class gets for `action`. _IllegalError says why it puts the seat out."""
        text = (action or "").strip()
        if seat in self._out:
            return self._stand_in(seat)
        if not text and self._game.may_pass:
            return None
        if not text:
            raise _IllegalError("no move was given, and there is no passing")
        if self._game.lists_moves:
            if text not in self._legal[seat]:
                raise _IllegalError(not_among(text, self._legal[seat]))
            return self._legal[seat][text]
        # A game may show one seat's text to another, and must not fail because of it.
        if len(text) > LONGEST_ACTION:
            raise _IllegalError(
                f"the action is longer than the limit of {LONGEST_ACTION:,} characters"
            )
        if any(map(RESERVED_LINE.match, text.splitlines())):
            raise _IllegalError("a line of the action starts with START, STOP or WINNER")
        if self._defines("why_illegal"):
            self._check_text(seat, text)
        return text

    def _check_text(self, seat: int, text: str) -> None:
        try:
            why = self._call("why_illegal", seat, text)
        except Exception as error:
            if not (for_host := self._explain(error)):
                raise
            raise _IllegalError(_raised_on(text, error), for_host) from None
        if why is not None and not isinstance(why, str):
            raise RuleError(f"why_illegal() must return a str or None, not {why!r:.80}")
        if why:
            raise _IllegalError(printable(as_utf8(" ".join(why[:300].split()))) or "not legal")

    def _stand_in(self, seat: int) -> Any:
        """The move of a seat that is out, in a game that the others go on with."""
        if self._game.may_pass:
            return None
        return next(iter(self._legal[seat].values())) if self._game.lists_moves else ""

    def _position(self) -> _Position:
        goes_on, is_at_limit = self._can_go_on({}), self._ends_at_limit and not self._turns_left
        acting = self.acting = self._acting_seats() if goes_on and not is_at_limit else []
        legal = self._legal = {}
        endings = [""] * self._seats
        for seat in acting if self._game.lists_moves else ():
            legal[seat], endings[seat] = self._legal_moves(seat)
        if not self._is_broken:
            self._views = self._all_views(endings)
        scores = None if acting else self._final_scores(goes_on)
        from_one = [seat + 1 for seat in acting]
        scene = self.scene(None) if self._has_scenes and not self._is_broken else ""
        return acting, (self._views, from_one, self._went_out, scores, scene)

    def _all_views(self, endings: Sequence[str]) -> list[str]:
        return [
            checked_lines(self._call("view", seat), "view()", end)
            for seat, end in enumerate(endings)
        ]

    def _final_scores(self, has_ended_itself: bool) -> list[float] | None:
        scores = self._scores() if has_ended_itself else None
        is_decided = self._seats - len(self._out) == self._fewest_left - 1
        if not (self._out and self._game.score_range and (scores or is_decided)):
            return scores
        worst, best = self._game.score_range
        scores = scores or [best] * self._seats
        return [worst if seat in self._out else score for seat, score in enumerate(scores)]

    def _acting_seats(self) -> list[int]:
        given = self._listed("acting")
        if len(given) == 1:
            return [self._seat(given[0], "acting() named")]
        acting = sorted({self._seat(seat, "acting() named") for seat in given})
        if len(acting) > 1 and not self._game.simultaneous:
            raise RuleError("acting() named several seats, so set `simultaneous = True`")
        return acting

    def _legal_moves(self, seat: int) -> tuple[dict[str, Any], str]:
        """The moves by their words, and the line that lists them."""
        given = self._listed("legal_moves", seat)
        words = list(map(str, given))
        moves, line = dict(zip(words, given, strict=True)), " ".join(words)
        # Looking at the whole line is quick, and clears nearly every list.
        if len(moves) < len(words) or line.split() != words or "START" in line or "STOP" in line:
            moves = checked_moves(words, given)
            line = " ".join(moves)
        if not moves and not self._game.may_pass:
            raise RuleError(f"seat {seat} must act, but legal_moves() gave it none")
        return moves, f"LEGAL {line}\n" if moves else "LEGAL\n"

    def _scores(self) -> list[float]:
        scores = list(self._listed("scores"))
        is_number = (hasattr(score, "__float__") and math.isfinite(score) for score in scores)
        if len(scores) != self._seats or not all(is_number):
            raise RuleError(f"scores() must return {self._seats} numbers, not {scores!r:.200}")
        if any(isinstance(score, int) and abs(score) > MOST_SCORE for score in scores):
            raise RuleError(
                "scores() gave a number beyond 2**53, which a replay cannot hold exactly"
            )
        return [float(score) for score in scores]

    def _seat(self, seat: Any, what: str) -> int:
        if not hasattr(seat, "__index__") or not 0 <= seat < self._seats:
            raise RuleError(f"{what} {seat!r:.80}, but the seats are 0 to {self._seats - 1}")
        return operator.index(seat)

    def _listed(self, method: str, *arguments: object) -> Sequence[Any]:
        given = self._call(method, *arguments)
        if type(given) in (list, tuple, range):  # the checks below are slow
            return given[:LONGEST_VIEW]  # type: ignore[no-any-return]
        # Scores in a dict or a set would be given to the wrong seats.
        unordered = (Mapping, set, frozenset) if method == "scores" else ()
        if not isinstance(given, Iterable) or isinstance(given, (str, unordered)):
            raise RuleError(f"{method}() must return a list, not {given!r:.80}")
        items = list(islice(given, LONGEST_VIEW))  # more could not be shown
        # A set's own order would differ from run to run.
        return sorted(items, key=str) if isinstance(given, (set, frozenset)) else items

    def _call(self, method: str, *arguments: object) -> Any:
        self.method = method
        self._before_call()
        function = getattr(self._state, method)
        if not callable(function):
            raise RuleError(
                f"self.{method} is {function!r:.40}, but it must be a method;"
                " give that value another name"
            )
        returned = function(*arguments)
        if method != "play" and DISQUALIFIED in vars(self._state):
            raise RuleError("disqualify() may be called only in play()")
        return returned


def _raised_on(text: str, error: Exception) -> str:
    return printable(f"{GAME_RAISED} {type(error).__name__:.60} on its action {text!r:.60}")
