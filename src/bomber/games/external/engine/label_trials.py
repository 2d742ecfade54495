"""Compares a game with copies of its engine that get its actions under some label, or none.

Frames that change prove nothing by themselves, since a ball may move whatever is sent. A copy's
game is made up, so a copy runs only where it is confined, and can record nothing.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from time import perf_counter
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bomber.errors import GameError
from bomber.games.external.confined_copy import can_confine, confined_copy
from bomber.games.external.engine.course import Course, shift
from bomber.match.dialect import Dialect, Proof, trial_patience_ms
from bomber.match.run import run_match
from bomber.match.seat import Context, Seat
from bomber.match.seats.seating import Seating
from bomber.match.spec import BotSpec, Clock, MatchSpec

if TYPE_CHECKING:
    from bomber.games.external.engine.game import EngineGame

UNKNOWN_LABEL = "nolabel"
FEWEST_TURNS = 3  # that can show an engine to have no chance of its own
# Pairs of copies. With each, chance is at least four times less likely to pass for an action.
FEW_PAIRS, MANY_PAIRS, _MORE_FOR_CHANCE = 3, 10, 3
_SAMPLES = 8, 14, 22, 32  # games under each label, after which their totals are compared
_FALSE_SHIFTS = 1e-4  # the chance that luck passes for a shift in one comparison
_LEAST_PROMISE = 0.45  # standard errors, over the root of the games; less would never be enough
_KEPT_CHARACTERS = 4096  # of an action
_WIRE = "trial"

_Actions = Sequence[tuple[int, str | None]]  # with their seats


class NoCopyError(Exception):
    """The engine cannot be confined here, or does not work when it is."""


class Trials:
    """One game so far, which is played under `label`."""

    def __init__(self, game: "EngineGame", context: Context, seats: int, seed: int) -> None:
        self.label, self.course = game.dialect.label, Course()
        self.turn = 0  # to which copies play
        self.has_actions = False
        patience = context.clock.startup_ms or Clock().startup_ms
        self._game = replace(game, engine_ms=min(game.engine_ms or patience, patience))
        self._seats, self._seed, self._limits = seats, seed, context.limits
        self._actions: list[tuple[int, str | None]] = []
        self._turn_starts: list[int] = []  # in the actions
        self._idle_copies: dict[tuple[int, bool, int], Course] = {}
        self._began = self._acted = perf_counter()
        self._can_copy, self._has_failed_copy = True, False

    @property
    def can_copy(self) -> bool:
        return self._can_copy and can_confine()

    @property
    def turns(self) -> int:
        return len(self._turn_starts)

    def add(self, turn: int, seat: int, view: bytes, action: str | None) -> None:
        if turn != self.turn:
            self._turn_starts.append(len(self._actions))
        self.turn, self._acted = turn, perf_counter()
        self.has_actions |= bool(action)
        self._actions.append((seat, action and action[:_KEPT_CHARACTERS]))
        self.course.add(seat, view)

    def checks_labels(self) -> bool:
        """Whether the engine fails on an unknown label. That takes one turn, and no confinement."""
        return self._play(self._game, UNKNOWN_LABEL, (), 1).has_failed

    def fails_under(self, label: str) -> bool:
        return self._copy(label, self._actions).has_failed

    def refuses(self, label: str) -> bool:
        """Whether the engine fails on this label, whatever follows it."""
        return self.fails_under(label) and self._copy(label, ()).has_failed

    def check_copies(self) -> None:
        """Raises NoCopyError if copies fail where the game itself did not."""
        if self._has_failed_copy and self.fails_under(self.label):
            self._can_copy = False
            raise NoCopyError

    def is_as_still_under(self, label: str) -> bool:
        """Whether no frame has changed, and a copy goes just so. One copy then does for three."""
        course = self.course
        return not (course.has_changed or course.parts_unlike(self._copy(label, self._actions)))

    def ends_alike_under(self, label: str) -> bool:
        """Whether the game's result is the same under `label`, whatever the engine's chance."""
        for each in (label, self.label) * MANY_PAIRS:
            copy = self._copy(each, self._actions)
            if each == label and not self.course.parts_unlike(copy) and self._has_no_chance():
                return True
            if not self.course.ends_like(copy):
                return False
        return True

    def misses_last_actions(self) -> bool:
        """Whether a copy goes just as the game did, until the last turns' actions are withheld.

        That settles it with one copy, for most engines without chance of their own.
        """
        if self.turns < FEWEST_TURNS or not self.course.has_changed:
            return False
        kept, steps = self._turn_starts[-2], self.course.steps
        copied = self._copy(self.label, self._actions[:kept]).steps
        return copied[: kept + 1] == steps[: kept + 1] and copied != steps

    def repeats(self) -> bool:
        return self._copy(self.label, self._actions).steps == self.course.steps

    def counts(self, label: str, least: int) -> bool:
        """Whether some part of the game is always the same with no actions, and never with them."""
        parts: set[object] = set()
        pairs = least
        for repeat in count():
            is_played = not repeat and label == self.label
            active = self.course if is_played else self._copy(label, self._actions)
            unlike, by_chance = (
                each.parts_unlike(self._idle(0)) for each in (active, self._idle(repeat))
            )
            parts = (parts & unlike) - by_chance if repeat else unlike
            if by_chance:  # Any one of those parts might pass.
                pairs = max(pairs, least + _MORE_FOR_CHANCE + len(by_chance).bit_length() // 2)
            if not parts or repeat + 1 == pairs:
                break
        return bool(parts)

    def label_that_shifts(self, other: str) -> str | None:
        """The label under which the actions shift a total that varies by chance.

        `other` must stand apart from the games under this game's label as well as from idle ones.
        """
        from statistics import NormalDist

        if self._has_no_chance():
            return None
        games: dict[str, list[Course]] = {self.label: [], other: []}
        for size in _SAMPLES:
            idle, has_promise = [self._idle(number) for number in range(size)], False
            for label, active in games.items():
                active += [self._copy(label, self._actions) for _ in range(size - len(active))]
                errors, totals = shift(active, idle + games[self.label] * (label == other))
                if totals and errors > -NormalDist().inv_cdf(_FALSE_SHIFTS / (2 * totals)):
                    return label
                has_promise |= errors > _LEAST_PROMISE * size**0.5
            if not has_promise:
                break
        return None

    def _has_no_chance(self) -> bool:
        return not any(self._idle(number).parts_unlike(self._idle(0)) for number in (1, 2))

    def _idle(self, number: int) -> Course:
        key = self.turn, self.course.has_ended, number
        if key not in self._idle_copies:
            self._idle_copies[key] = self._copy(self.label, ())
        return self._idle_copies[key]

    def _copy(self, label: str, actions: _Actions) -> Course:
        """The game so far, with these actions under this label."""
        if self.can_copy:
            game = confined_copy(self._game)
            if label == UNKNOWN_LABEL:  # The engine may well stay silent.
                patience = trial_patience_ms(self._acted - self._began)
                game = replace(game, engine_ms=min(game.engine_ms, patience))
            course = self._play(game, label, actions, self.turn)
            if course.steps:
                self._has_failed_copy |= course.has_failed
                return course
        self._can_copy = False
        raise NoCopyError

    def _play(self, game: "EngineGame", label: str, actions: _Actions, turns: int) -> Course:
        # A new object has a dialect of its own.
        game, course = replace(game), Course(len(self._actions) or 1)
        game.dialect.learn(Dialect(label, Proof.HEARD))
        bots = (BotSpec("", _WIRE, ()),) * self._seats
        spec = MatchSpec(game, bots, self._seed, limits=self._limits, max_turns=turns)

        def make_seat(seating: Seating) -> Seat:
            own = (action for seat, action in actions if seat == seating.place)
            return _ScriptedSeat(seating, own, course)

        try:
            players = run_match(spec, own_seats={_WIRE: make_seat}).players
        except GameError:
            course.has_failed = bool(course.steps)
            return course
        if self.course.has_ended:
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
