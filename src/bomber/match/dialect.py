"""What a run's games have found out about the labels that its programs take."""

from collections.abc import Collection
from enum import IntEnum

import msgspec

PUBLISHED_LABEL, OTHER_LABEL = "action", "actions"


def trial_patience_ms(usual_seconds: float) -> int:
    """The wait for a copy of a program that is expected to stay silent."""
    return 1000 + round(2000 * usual_seconds)


class Proof(IntEnum):
    """What speaks for an action label."""

    NONE = 0
    TAKEN = 1  # the engine went on after an action, which it may have skipped
    HEARD = 2  # actions have changed its game


class Dialect(msgspec.Struct):
    label: str = PUBLISHED_LABEL  # of the engine's action frames
    proof: Proof = Proof.NONE
    doubts: int = 0  # games whose trials of the label showed nothing, since a bot was last new
    numbered: dict[str, bool] = {}  # by a bot's name, whether it needs `turn T`
    unclear: dict[str, int] = {}  # by a bot's name, the trials that it failed under both labels

    def for_bots(self, names: Collection[str]) -> "Dialect":
        """A copy for one game, since a league may have thousands of bots."""
        numbered = {name: self.numbered[name] for name in names if name in self.numbered}
        unclear = {name: self.unclear[name] for name in names if name in self.unclear}
        return Dialect(self.label, self.proof, self.doubts, numbered, unclear)

    def learn(self, other: "Dialect") -> None:
        if other.proof >= self.proof:
            self.label, self.proof, self.doubts = other.label, other.proof, other.doubts
        # Games end in any order, so what is known of a bot only ever grows.
        for name, is_numbered in other.numbered.items():
            self.numbered[name] = is_numbered or self.numbered.get(name, False)
        for name, trials in other.unclear.items():
            self.unclear[name] = max(trials, self.unclear.get(name, 0))

    def notes(self) -> list[str]:
        """How it differs from the published protocol."""
        notes = [
            f"note: {name} answers only `turn T`, so its turns are numbered (--numbered-turns)"
            for name, is_numbered in self.numbered.items()
            if is_numbered
        ]
        if self.label == OTHER_LABEL and self.proof:
            notes.append(
                "note: the engine takes `actions T P`, not `action T P` (--action-label actions)"
            )
        return notes
