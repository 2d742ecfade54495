"""Finds out whether an engine skips or refuses the action label.

The signs are frames that do not change, and a failure at the first action. They prove nothing, so
the game's actions are sent again to further copies of the engine, and those games are compared.
"""

import re
from collections.abc import Iterator
from time import perf_counter
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bomber.errors import GameError
from bomber.match.dialect import OTHER_LABEL, PUBLISHED_LABEL, Dialect, Proof, trial_patience_ms
from bomber.match.run import run_match
from bomber.match.seat import Context, Seat
from bomber.match.seats.seating import Seating
from bomber.match.spec import BotSpec, Clock, MatchSpec

if TYPE_CHECKING:
    from bomber.games.external.engine.game import EngineGame
    from bomber.match.referee import Outcome

_TRIAL_TURNS = 8, 64, 512  # later ones are for bots that wait at first
_MOST_DOUBTS = 3  # games in a row whose trials show nothing
_REPEATS = 3  # so that an engine's own chance is not taken for the effect of a label
_UNKNOWN_LABEL = "nolabel"
_KEPT_CHARACTERS = 4096  # of an action
_SPLIT_BYTES = 1 << 16  # a larger frame is only the same or not
_NUMBER = re.compile(rb"([0-9]{1,9})")
_WIRE = "trial"

# What was added to each number of a seat's frame: empty if nothing changed, None if more did.
_Change = tuple[int, ...] | None


def other_label(label: str) -> str:
    return OTHER_LABEL if label == PUBLISHED_LABEL else PUBLISHED_LABEL


class _Course:
    """How a game's frames changed. Unlike the frames, that is the same on a random board."""

    def __init__(self) -> None:
        self.changes: list[tuple[int, _Change]] = []  # with their seats
        self.views: dict[int, bytes] = {}  # each seat's latest

    def add(self, seat: int, view: bytes) -> _Change:
        change = _change(self.views.get(seat, view), view)
        self.changes.append((seat, change))
        self.views[seat] = view
        return change


class ActionLabelWatch:
    """Follows a game until its frames change. What it finds goes into the game's dialect."""

    def __init__(self, game: "EngineGame", context: Context, seats: int, seed: int) -> None:
        self._dialect = game.dialect
        patience = context.clock.startup_ms or Clock().startup_ms
        game = replace(game, engine_ms=min(game.engine_ms or patience, patience))
        self._game, self._seed, self._limits = game, seed, context.limits
        self._course = _Course()
        self._actions: list[list[str | None]] = [[] for _ in range(seats)]
        self._turn = 0
        self._began = self._acted = perf_counter()
        self._counts_turns = self._has_doubted = False
        self.is_over = False

    def is_wrong_after(self, turn: int, seat: int, view: bytes, action: str | None) -> bool:
        """Take a seat's turn, and return whether the game must start again under another label."""
        if turn != self._turn and self._turn in _TRIAL_TURNS:
            if self._is_wrong(None):
                return True
            self.is_over = self._turn == _TRIAL_TURNS[-1] or self._dialect.proof == Proof.HEARD
        self._turn, self._acted = turn, perf_counter()
        self._actions[seat].append(action and action[:_KEPT_CHARACTERS])
        change = self._course.add(seat, view)
        if change is None or any(abs(step) > 1 for step in change):
            self._dialect.proof, self.is_over = Proof.HEARD, True
        self._counts_turns |= bool(change)
        return False

    def is_wrong_at_end(self, outcome: "Outcome | None") -> bool:
        """`outcome` is None unless the engine ended the game."""
        was_repeated = len(self._course.changes) > len(self._course.views)
        # A short race also only counts, so a winner after such frames is no sign.
        was_won = self._counts_turns and outcome and not outcome.drawn
        return was_repeated and not was_won and self._is_wrong(outcome)

    def may_be_refused(self, has_culprit: bool) -> bool:
        """Whether the label, and not a seat's action, may be why the engine has just failed."""
        if not self._turn:
            return True
        # An engine that fails on NOACTION would do so in a second try too.
        if has_culprit and self._differs(other_label(self._dialect.label), self._actions, None):
            return False
        # One that skips unknown labels would go on under the other, and no move would count.
        patience = min(self._game.engine_ms, trial_patience_ms(self._acted - self._began))
        self._game = replace(self._game, engine_ms=patience)
        return self._differs(_UNKNOWN_LABEL, self._actions, None)

    def _is_wrong(self, outcome: "Outcome | None") -> bool:
        dialect = self._dialect
        if dialect.doubts >= _MOST_DOUBTS or not any(map(any, self._actions)):
            return False
        label, other = dialect.label, other_label(dialect.label)
        if self._differs(label, [[] for _ in self._actions], outcome):
            dialect.proof = Proof.HEARD
            return False
        for _ in range(_REPEATS):
            # An engine that punishes unknown labels also plays differently under the other one.
            if self._differs(_UNKNOWN_LABEL, self._actions, outcome):
                dialect.proof = Proof.HEARD
                return False
            if not self._differs(other, self._actions, outcome):
                dialect.doubts += not self._has_doubted
                self._has_doubted = True
                return False
        dialect.label, dialect.proof = other, Proof.HEARD
        return True

    def _differs(
        self, label: str, actions: list[list[str | None]], outcome: "Outcome | None"
    ) -> bool:
        """Whether the game so far goes another way with these actions under this label."""
        game, course, changes = replace(self._game), _Course(), self._course.changes
        game.dialect.learn(Dialect(label, Proof.HEARD))
        bots = (BotSpec("", _WIRE, ()),) * len(actions)
        spec = MatchSpec(game, bots, self._seed, limits=self._limits, max_turns=self._turn)

        def make_seat(seating: Seating) -> Seat:
            return _ScriptedSeat(seating, iter(actions[seating.place]), course)

        try:
            players = run_match(spec, own_seats={_WIRE: make_seat}).players
        except GameError:
            return bool(course.changes)  # one that never began shows nothing
        if outcome:
            scores = outcome.scores or (None,) * len(players)
            ending = list(zip(outcome.ranks, scores, strict=True))
            if [(player.rank, player.score) for player in players] != ending:
                return True
        return course.changes[: len(changes)] != changes


class _ScriptedSeat(Seat):
    def __init__(self, seating: Seating, actions: Iterator[str | None], course: _Course) -> None:
        super().__init__(seating.context, seating.place, "")
        self._referee, self._actions, self._course = seating.referee, actions, course

    def ask(self) -> None:
        self.account(next(self._actions, None), 0.0)

    def collect(self) -> str | None:
        # Not in `ask`, which may come early or late for an engine that writes ahead.
        self._course.add(self.index, self._referee.view(self.index))
        return super().collect()


def _change(before: bytes, after: bytes) -> _Change:
    if before == after:
        return ()
    if max(len(before), len(after)) > _SPLIT_BYTES:
        return None
    old, new = _NUMBER.split(before), _NUMBER.split(after)
    if old[::2] != new[::2]:
        return None
    return tuple(int(now) - int(was) for was, now in zip(old[1::2], new[1::2], strict=True))
