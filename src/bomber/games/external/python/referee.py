"""A user's class as a referee. Nothing that it returns is taken on trust."""

import math
import operator
import random
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import msgspec

from bomber.errors import GameError
from bomber.games.external.python.code import GameCode, RuleError, user_code
from bomber.games.external.python.game import PythonGame
from bomber.games.external.python.state import DISQUALIFIED
from bomber.games.external.python.transcript import Stage
from bomber.match.referee import IllegalActionError, Outcome, Referee, StateRecord
from bomber.protocols.pictures import parse_picture
from bomber.text import printable

LONGEST_ACTION = 4096  # characters
LONGEST_VIEW = 1 << 20  # characters, its legal moves included

# A bot would take such a line for the edge of a frame, or for the end of the game.
_RESERVED_LINE = re.compile(r"\s*(START|STOP|WINNER)(\s|$)")


class PythonReferee(Referee):
    """It asks the class for every seat's view after each turn, whether or not a replay is kept,
    so that keeping one cannot change a game."""

    has_own_settings = True

    def __init__(self, game: PythonGame, code: GameCode, seats: int, seed: int) -> None:
        self.legal: dict[int, dict[str, Any]] = {}  # each acting seat's moves, by their words
        self._game, self._code, self._seats = game, code, seats
        self._out: set[int] = set()
        self._went_out: list[list[int]] = []  # the seats, from 1, of each turn that put some out
        self._method, self._when = "__init__", "at its start"  # for the report of a failure
        with user_code(self._failure):
            self._state = code.rules(seats, random.Random(seed))
            self._settings = (
                f"PLAYERS {seats}\n{_lines(self._call('settings'), 'settings()')}".encode()
            )
            self._read_stage()
            if not self.acting:
                self._method = "acting"
                raise RuleError("acting() named no seat, so the game is over before it begins")

    def settings(self) -> bytes:
        return self._settings

    def view(self, seat: int) -> bytes:
        return self._stage.views[seat].encode()

    def play(self, actions: Sequence[str | None]) -> None:
        faults: dict[int, str] = {}
        moves: dict[int, Any] = {}
        for seat, action in zip(self.acting, actions, strict=True):
            try:
                moves[seat] = self._move(seat, action)
            except ValueError as error:
                faults[seat] = str(error)
        was_out = self._out
        self._out = was_out | faults.keys()
        self.turn += 1
        given = ", ".join(
            f"{seat}: {action!r:.60}" for seat, action in zip(self.acting, actions, strict=True)
        )
        self._when = f"on turn {self.turn}, whose actions were {{{given}}}"
        with user_code(self._failure):
            if self._goes_on:
                moves |= {seat: self._stand_in(seat) for seat in faults}
                self._call("play", {seat: moves[seat] for seat in self.acting})
                for seat, why in vars(self._state).pop(DISQUALIFIED, ()):
                    faults.setdefault(
                        self._seat(seat, "disqualify() was given"), printable(str(why)[:300])
                    )
                self._out |= faults.keys()
            if newly_out := sorted(seat + 1 for seat in self._out - was_out):
                self._went_out = [*self._went_out, newly_out]
            self._read_stage()
        if faults:
            raise IllegalActionError(faults)

    def picture(self, seat: int) -> str:
        with user_code(self._failure):
            return self._scene(seat)

    def outcome(self) -> Outcome:
        return self._stage.outcome()

    def record(self) -> StateRecord:
        return msgspec.structs.asdict(self._stage)

    def first_record(self) -> StateRecord:
        return self.record()

    @property
    def _goes_on(self) -> bool:
        return self._seats - len(self._out) > 1

    def _move(self, seat: int, action: str | None) -> Any:
        """What the class gets for `action`. ValueError says why it puts the seat out."""
        text = (action or "").strip()
        if seat in self._out:
            return self._stand_in(seat)
        if not text and self._game.may_pass:
            return None
        if not text:
            raise ValueError("no move was given, and there is no passing")
        if self._game.lists_moves:
            if text not in self.legal[seat]:
                listed = textwrap.shorten(" ".join(self.legal[seat]), 200, placeholder=" ...")
                raise ValueError(f"{text[:40]!r} is not one of the legal moves: {listed}")
            return self.legal[seat][text]
        # A game may show one seat's text to another, and must not fail because of it.
        if len(text) > LONGEST_ACTION:
            raise ValueError(
                f"the action is longer than the limit of {LONGEST_ACTION:,} characters"
            )
        if any(map(_RESERVED_LINE.match, text.splitlines())):
            raise ValueError("a line of the action starts with START, STOP or WINNER")
        return text

    def _stand_in(self, seat: int) -> Any:
        """The move of a seat that is out, in a game that the others go on with."""
        if self._game.may_pass:
            return None
        return next(iter(self.legal[seat].values())) if self._game.lists_moves else ""

    def _read_stage(self) -> None:
        self.acting = self._acting() if self._goes_on else []
        if self._game.lists_moves:
            self.legal = {seat: self._legal_moves(seat) for seat in self.acting}
        views = [self._view(seat) for seat in range(self._seats)]
        scores = self._scores() if self._goes_on and not self.acting else None
        self._stage = Stage(
            views, [seat + 1 for seat in self.acting], self._went_out, scores, self._scene(None)
        )

    def _acting(self) -> list[int]:
        given = self._listed("acting")
        acting = sorted({self._seat(seat, "acting() named") for seat in given})
        if len(acting) > 1 and not self._game.simultaneous:
            raise RuleError("acting() named several seats, so set `simultaneous = True`")
        return acting

    def _legal_moves(self, seat: int) -> dict[str, Any]:
        moves: dict[str, Any] = {}
        for move in self._listed("legal_moves", seat):
            word = str(move)
            if word.split() != [word]:
                raise RuleError(f"legal_moves() gave {word[:80]!r}, which is not one word")
            if word.startswith(("START", "STOP")):
                raise RuleError(
                    f"legal_moves() gave {word[:80]!r}; no bot can send a move that starts with"
                    " START or STOP"
                )
            if moves.setdefault(word, move) != move:
                raise RuleError(f"legal_moves() gave two different moves that read {word[:80]!r}")
        if not moves and not self._game.may_pass:
            raise RuleError(f"seat {seat} must act, but legal_moves() gave it none")
        return moves

    def _view(self, seat: int) -> str:
        legal = " ".join(["LEGAL", *self.legal[seat]]) + "\n" if seat in self.legal else ""
        return _lines(self._call("view", seat), "view()", legal)

    def _scene(self, seat: int | None) -> str:
        text = self._call("scene", seat)
        if not isinstance(text, str):
            raise RuleError(f"scene() must return a str, not {text!r:.80}")
        text.encode()  # fails here, as the game's fault, if UTF-8 cannot hold it
        try:
            parse_picture(text)
        except ValueError as error:
            raise RuleError(str(error)) from None
        return text

    def _scores(self) -> list[float]:
        scores = self._listed("scores")
        is_number = (hasattr(score, "__float__") and math.isfinite(score) for score in scores)
        if len(scores) != self._seats or not all(is_number):
            raise RuleError(f"scores() must return {self._seats} numbers, not {scores!r:.200}")
        if any(isinstance(score, int) and abs(score) > 2**53 for score in scores):
            raise RuleError(
                "scores() gave a number beyond 2**53, which a replay cannot hold exactly"
            )
        return [float(score) for score in scores]

    def _seat(self, seat: Any, what: str) -> int:
        if not hasattr(seat, "__index__") or not 0 <= seat < self._seats:
            raise RuleError(f"{what} {seat!r:.80}, but the seats are 0 to {self._seats - 1}")
        return operator.index(seat)

    def _listed(self, method: str, *arguments: object) -> list[Any]:
        given = self._call(method, *arguments)
        # Scores in a dict or a set would be given to the wrong seats.
        unordered = (Mapping, set, frozenset) if method == "scores" else ()
        if not isinstance(given, Iterable) or isinstance(given, (str, unordered)):
            raise RuleError(f"{method}() must return a list, not {given!r:.80}")
        items = list(islice(given, LONGEST_VIEW))  # more could not be shown
        # A set's own order would differ from run to run.
        return sorted(items, key=str) if isinstance(given, (set, frozenset)) else items

    def _call(self, method: str, *arguments: object) -> Any:
        self._method = method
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

    def _failure(self, error: BaseException) -> GameError:
        return self._code.failure(error, self._method, self._when)


def _lines(text: object, method: str, ending: str = "") -> str:
    """`text` as whole lines, then `ending`."""
    if not isinstance(text, str):
        raise RuleError(f"{method} must return a str, not {text!r:.80}")
    if len(text) + len(ending) > LONGEST_VIEW:
        raise RuleError(f"{method} gave more than the limit of {LONGEST_VIEW:,} characters")
    lines = text.splitlines()
    for line in filter(_RESERVED_LINE.match, lines):
        raise RuleError(
            f"{method} gave the line {line[:80]!r}; START, STOP and WINNER are reserved"
        )
    body = "".join([f"{line}\n" for line in lines]) + ending
    body.encode()  # fails here, as the game's fault, if UTF-8 cannot hold it
    return body
