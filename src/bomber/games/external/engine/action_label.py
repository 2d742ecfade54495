"""Finds out whether an engine skips or refuses the action label.

Frames that change prove nothing, since a ball may move by itself. So the game's actions are sent
again to further copies of the engine, or withheld from them, and those games are compared.
A copy's game is made up, so a copy runs only where it is confined, and can record nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from time import perf_counter
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bomber.errors import GameError, InputError
from bomber.games.external.confined_copy import can_confine, confined_copy
from bomber.games.external.engine.course import Course
from bomber.match.dialect import OTHER_LABEL, PUBLISHED_LABEL, Dialect, Proof, trial_patience_ms
from bomber.match.run import run_match
from bomber.match.seat import Context, Seat
from bomber.match.seats.seating import Seating
from bomber.match.spec import BotSpec, Clock, MatchSpec

if TYPE_CHECKING:
    from bomber.games.external.engine.game import EngineGame
    from bomber.match.referee import Outcome

# The first is a turn at which few games bring in chance. Later ones are for bots that wait.
_TRIAL_TURNS = 14, 64, 512
_FEWEST_TURNS = 3  # that can show an engine to have no chance of its own
_MOST_DOUBTS = 3  # games in a row whose trials show nothing
# Pairs of copies. With each, chance is at least four times less likely to pass for an action.
_PAIRS, _PAIRS_TO_CHANGE, _MORE_FOR_CHANCE = 3, 10, 3
_UNKNOWN_LABEL = "nolabel"
_KEPT_CHARACTERS = 4096  # of an action
_WIRE = "trial"

_Actions = Sequence[tuple[int, str | None]]  # with their seats


class _NoCopyError(Exception):
    """The engine cannot be confined here, or does not work when it is."""


def other_label(label: str) -> str:
    return OTHER_LABEL if label == PUBLISHED_LABEL else PUBLISHED_LABEL


class ActionLabelWatch:
    """Follows a game until its actions are seen to count. Its findings go into the dialect."""

    def __init__(self, game: "EngineGame", context: Context, seats: int, seed: int) -> None:
        self._dialect, self._named = game.dialect, game.named_labels
        patience = context.clock.startup_ms or Clock().startup_ms
        game = replace(game, engine_ms=min(game.engine_ms or patience, patience))
        self._game, self._seats, self._seed, self._limits = game, seats, seed, context.limits
        self._course = Course()
        self._actions: list[tuple[int, str | None]] = []
        self._turn_starts: list[int] = []  # in the actions
        self._turn = 0
        self._began = self._acted = perf_counter()
        self._has_doubted = self._has_failed_copy = False
        self._can_copy = True
        self.is_over = self._dialect.doubts >= _MOST_DOUBTS

    def is_wrong_after(self, turn: int, seat: int, view: bytes, action: str | None) -> bool:
        """Take a seat's turn, and return whether the game must start again under another label."""
        if turn != self._turn:
            if self._turn in _TRIAL_TURNS:
                if self._is_wrong(is_stuck=self._turn == _TRIAL_TURNS[-1]):
                    return True
                self.is_over = self._turn == _TRIAL_TURNS[-1] or self._dialect.proof == Proof.HEARD
            self._turn_starts.append(len(self._actions))
        self._turn, self._acted = turn, perf_counter()
        self._actions.append((seat, action and action[:_KEPT_CHARACTERS]))
        self._course.add(seat, view)
        return False

    def is_wrong_at_end(self, outcome: "Outcome | None") -> bool:
        """`outcome` is None unless the engine ended the game."""
        if outcome:
            self._course.end(outcome.ranks, outcome.scores or (None,) * self._seats)
        return self._is_wrong(is_stuck=not outcome or len(set(outcome.ranks)) == 1 < self._seats)

    def may_be_refused(self, has_culprit: bool) -> bool:
        """Whether the label, and not a seat's action, may be why the engine has just failed."""
        if not self._turn:
            return True
        other = other_label(self._dialect.label)
        try:
            # An engine that fails on NOACTION would do so in a second try too.
            if has_culprit and self._copy(other, self._actions).has_failed:
                return False
            # One that skips unknown labels would go on under the other, and no move would count.
            return self._copy(_UNKNOWN_LABEL, self._actions).has_failed
        except _NoCopyError:
            return not has_culprit

    def _is_wrong(self, is_stuck: bool) -> bool:
        """`is_stuck` is for a game that has gone on for long, or has ended with nobody ahead."""
        if self._dialect.doubts >= _MOST_DOUBTS or not any(action for _, action in self._actions):
            return False
        try:
            return self._try_labels()
        except _NoCopyError:
            self._judge_without_copies(is_stuck)
            return False

    def _judge_without_copies(self, is_stuck: bool) -> None:
        named, is_published = self._named, self._dialect.label == PUBLISHED_LABEL
        if is_published and OTHER_LABEL in named.labels:
            sign = "its code may name both"
        elif is_published and not (named.labels or named.is_whole):
            sign = "its code shows neither"
        elif self._course.has_changed:
            self._dialect.proof = Proof.HEARD
            return
        elif is_stuck and len(self._turn_starts) >= _FEWEST_TURNS:
            sign = "no action has changed its frames"
        else:
            return
        raise InputError(
            f"cannot tell whether the engine reads `action T P` or `actions T P`: {sign}, and no"
            " confined copy of it runs here to try them\n"
            "give --action-label action, or --action-label actions if it was written for"
            " GameDispatcher"
        )

    def _try_labels(self) -> bool:
        dialect = self._dialect
        label, other = dialect.label, other_label(dialect.label)
        if self._is_as_still_under(other):
            self._doubt()
            return False
        idle = cache(lambda repeat: self._copy(label, ()))
        # An engine that punishes unknown labels knows this one, even if no action has counted.
        if self._misses_last_actions() or any(
            self._counts(x, idle) for x in (label, _UNKNOWN_LABEL)
        ):
            dialect.proof = Proof.HEARD
            return False
        if self._counts(other, idle, _PAIRS_TO_CHANGE) and not self._is_refused(other):
            dialect.label, dialect.proof = other, Proof.HEARD
            return True
        if self._has_failed_copy and self._copy(label, self._actions).has_failed:
            self._can_copy = False  # The game itself did not fail.
            raise _NoCopyError
        self._doubt()
        return False

    def _doubt(self) -> None:
        self._dialect.doubts += not self._has_doubted
        self._has_doubted = True

    def _is_as_still_under(self, label: str) -> bool:
        """Whether no frame has changed, and a copy goes just so. One copy then does for three."""
        course = self._course
        return not (course.has_changed or course.parts_unlike(self._copy(label, self._actions)))

    def _misses_last_actions(self) -> bool:
        """Whether a copy goes just as the game did, until the last turns' actions are withheld.

        That settles it with one copy, for most engines without chance of their own.
        """
        if len(self._turn_starts) < _FEWEST_TURNS or not self._course.has_changed:
            return False
        kept, steps = self._turn_starts[-2], self._course.steps
        copied = self._copy(self._dialect.label, self._actions[:kept]).steps
        return copied[: kept + 1] == steps[: kept + 1] and copied != steps

    def _counts(self, label: str, idle: Callable[[int], Course], least: int = _PAIRS) -> bool:
        """Whether some part of the game is always the same with no actions, and never with them."""
        parts: set[object] = set()
        pairs = least
        for repeat in count():
            is_played = not repeat and label == self._dialect.label
            active = self._course if is_played else self._copy(label, self._actions)
            unlike, by_chance = (each.parts_unlike(idle(0)) for each in (active, idle(repeat)))
            parts = (parts & unlike) - by_chance if repeat else unlike
            if by_chance:  # Any one of those parts might pass.
                pairs = max(pairs, least + _MORE_FOR_CHANCE + len(by_chance).bit_length() // 2)
            if not parts or repeat + 1 == pairs:
                break
        return bool(parts)

    def _is_refused(self, label: str) -> bool:
        """Whether the engine fails on this label, whatever follows it."""
        return all(self._copy(label, actions).has_failed for actions in (self._actions, ()))

    def _copy(self, label: str, actions: _Actions) -> Course:
        """The game so far, with these actions under this label."""
        if self._can_copy and can_confine():
            course = self._play(confined_copy(self._game), label, actions)
            if course.steps:
                self._has_failed_copy |= course.has_failed
                return course
        self._can_copy = False
        raise _NoCopyError

    def _play(self, game: "EngineGame", label: str, actions: _Actions) -> Course:
        patience = game.engine_ms
        if label == _UNKNOWN_LABEL:  # The engine may well stay silent.
            patience = min(patience, trial_patience_ms(self._acted - self._began))
        game, course = replace(game, engine_ms=patience), Course(len(self._actions))
        game.dialect.learn(Dialect(label, Proof.HEARD))
        bots = (BotSpec("", _WIRE, ()),) * self._seats
        spec = MatchSpec(game, bots, self._seed, limits=self._limits, max_turns=self._turn)

        def make_seat(seating: Seating) -> Seat:
            own = (action for seat, action in actions if seat == seating.place)
            return _ScriptedSeat(seating, own, course)

        try:
            players = run_match(spec, own_seats={_WIRE: make_seat}).players
        except GameError:
            course.has_failed = bool(course.steps)
            return course
        if self._course.has_ended:
            course.end([each.rank for each in players], [each.score for each in players])
        return course


class _ScriptedSeat(Seat):
    def __init__(self, seating: Seating, actions: Iterator[str | None], course: Course) -> None:
        super().__init__(seating.context, seating.place, "")
        self._referee, self._actions, self._course = seating.referee, actions, course

    def ask(self) -> None:
        self.account(next(self._actions, None), 0.0)

    def collect(self) -> str | None:
        # Not in `ask`, which may come early or late for an engine that writes ahead.
        self._course.add(self.index, self._referee.view(self.index))
        return super().collect()
