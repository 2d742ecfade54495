"""Decides, from trials, whether an engine skips or refuses the action label.

If the engine's code leaves doubt, a result stands only once the label is seen to count or to make
no difference. An engine that fails on an unknown label needs neither: it would fail on a wrong one.
"""

from typing import TYPE_CHECKING

from bomber.errors import InputError
from bomber.games.external.engine.label_trials import (
    FEW_PAIRS,
    FEWEST_TURNS,
    MANY_PAIRS,
    UNKNOWN_LABEL,
    NoCopyError,
    Trials,
)
from bomber.match.dialect import OTHER_LABEL, PUBLISHED_LABEL, Proof
from bomber.match.seat import Context

if TYPE_CHECKING:
    from bomber.games.external.engine.game import EngineGame
    from bomber.match.referee import Outcome

# The first is a turn at which few games bring in chance. Later ones are for bots that wait.
_TRIAL_TURNS = 14, 64, 512
_LAST_TRIAL_TURN_IN_DOUBT = 4096
_PAIRS_IN_DOUBT = 7
_MOST_DOUBTS = 3  # games in a row whose trials show nothing, if the code leaves no doubt


class ActionLabelWatch:
    """Follows a game until its actions are seen to count. Its findings go into the dialect."""

    def __init__(self, game: "EngineGame", context: Context, seats: int, seed: int) -> None:
        """Make it before the engine starts, since it may start the engine once itself."""
        self._dialect, self._trials = game.dialect, Trials(game, context, seats, seed)
        is_published = game.dialect.label == PUBLISHED_LABEL
        self._other = OTHER_LABEL if is_published else PUBLISHED_LABEL
        self._code_doubt = game.named_labels.doubt if is_published else None
        self._trial_turns = _TRIAL_TURNS + (_LAST_TRIAL_TURN_IN_DOUBT,) * bool(self._code_doubt)
        self._has_doubted = self._checks_labels = False
        self.takes_turns = not self._has_given_up
        if self._code_doubt and not self._trials.can_copy:
            self._require_label_check(self._code_doubt)

    def is_wrong_after(self, turn: int, seat: int, view: bytes, action: str | None) -> bool:
        """Take a seat's turn, and return whether the game must start again."""
        done = self._trials.turn
        if turn != done and done in self._trial_turns:
            is_last = done == self._trial_turns[-1]
            if self._is_wrong(is_stuck=is_last):
                return True
            if is_last and self._is_in_doubt:
                raise _refusal(f"{self._code_doubt}, and {done:,} turns have not shown it")
            self.takes_turns = not is_last and self._dialect.proof < Proof.HEARD
        self._trials.add(turn, seat, view, action)
        return False

    def is_wrong_at_end(self, turn: int, outcome: "Outcome | None") -> bool:
        """`outcome` is None unless the engine ended the game."""
        if not self.takes_turns:
            if not outcome or self._dialect.proof == Proof.HEARD:
                return False
            self._trials.turn = turn  # Copies play on to the end, with no further actions.
        if not outcome:
            return self._is_wrong(is_stuck=True, is_end=True)
        seats = len(outcome.ranks)
        self._trials.course.end(outcome.ranks, outcome.scores or (None,) * seats)
        return self._is_wrong(is_stuck=len(set(outcome.ranks)) == 1 < seats, is_end=True)

    def may_be_refused(self, has_culprit: bool) -> bool:
        """Whether the label, and not a seat's action, may be why the engine has just failed."""
        if not self._trials.turn:
            return True
        try:
            # An engine that fails on NOACTION would do so in a second try too.
            if has_culprit and self._trials.fails_under(self._other):
                return False
            # One that skips unknown labels would go on under the other, and no move would count.
            return self._trials.fails_under(UNKNOWN_LABEL)
        except NoCopyError:
            return not has_culprit

    @property
    def _has_given_up(self) -> bool:
        return not self._code_doubt and self._dialect.doubts >= _MOST_DOUBTS

    @property
    def _is_in_doubt(self) -> bool:
        is_heard = self._dialect.proof == Proof.HEARD
        return bool(self._code_doubt) and not is_heard and self._trials.has_actions

    def _is_wrong(self, is_stuck: bool, is_end: bool = False) -> bool:
        """`is_stuck` is for a game that has gone on for long, or has ended with nobody ahead."""
        dialect, trials = self._dialect, self._trials
        if self._has_given_up or not trials.has_actions:
            return False
        try:
            is_still = not self._checks_labels and trials.is_as_still_under(self._other)
            if not is_still and (label := self._heard_label(is_last=is_stuck or is_end)):
                dialect.label, dialect.proof = label, Proof.HEARD
                return label == self._other
            is_due = is_end and self._code_doubt and not is_still
            if is_due and not trials.ends_alike_under(self._other):
                raise _refusal(f"{self._code_doubt}, and its chance hides what actions do")
        except NoCopyError:
            return self._judge_without_copies(is_stuck)
        dialect.doubts += not self._has_doubted
        self._has_doubted = True
        return False

    def _heard_label(self, is_last: bool) -> str | None:
        trials, other = self._trials, self._other
        label, pairs = trials.label, _PAIRS_IN_DOUBT if self._code_doubt else FEW_PAIRS
        if (
            self._checks_labels
            or self._misses_last_actions()
            # An engine that punishes unknown labels knows this one, even if no action has counted.
            or any(trials.counts(each, pairs) for each in (label, UNKNOWN_LABEL))
        ):
            return label
        heard = other if trials.counts(other, MANY_PAIRS) else None
        if not heard and is_last:  # It takes up to a hundred copies.
            heard = trials.label_that_shifts(other)
        if heard:
            return label if heard == other and trials.refuses(other) else heard
        trials.check_copies()
        return None

    def _misses_last_actions(self) -> bool:
        """In doubt, make sure that it was no rare event that set the copy apart."""
        trials = self._trials
        return trials.misses_last_actions() and (
            not self._code_doubt or (trials.repeats() and trials.misses_last_actions())
        )

    def _judge_without_copies(self, is_stuck: bool) -> bool:
        if not self._code_doubt and self._trials.course.has_changed:
            self._dialect.proof = Proof.HEARD
            return False
        if not (self._code_doubt or (is_stuck and self._trials.turns >= FEWEST_TURNS)):
            return False
        self._require_label_check(self._code_doubt or "no action has changed its frames")
        self._dialect.proof = Proof.HEARD
        return True  # The check may have overwritten this game's files.

    def _require_label_check(self, sign: str) -> None:
        self._checks_labels = self._trials.checks_labels()
        if not self._checks_labels:
            raise _refusal(f"{sign}, it takes any label, and no confined copy of it runs here")


def _refusal(why: str) -> InputError:
    return InputError(
        f"cannot tell whether the engine reads `action T P` or `actions T P`: {why}\n"
        "give --action-label actions if it was written for GameDispatcher, or else"
        " --action-label action; if it ignores labels, either will do"
    )
