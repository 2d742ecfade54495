"""The commands of a person who plays, and the state of their controls."""

from typing import Annotated

import msgspec

from bomber.match.pictures import Shape


class Press(msgspec.Struct, tag="press"):
    action: str | None  # None passes
    turn: str | None = None  # that of the `Controls` which the person saw
    insists: bool = False  # whether to play it even if it puts the person out


class Hold(msgspec.Struct, tag="hold"):
    """Take this action in every turn that has no key of its own."""

    action: str | None


class Pause(msgspec.Struct, tag="pause"):
    """Pause, or go on."""

    paused: bool | None = None  # None toggles it


class Undo(msgspec.Struct, tag="undo"):
    """Go back to before the person's latest move."""


class Redo(msgspec.Struct, tag="redo"):
    """Bring back what the latest `Undo` took back."""


class Skip(msgspec.Struct, tag="skip"):
    """Play the rest of a game in real time at once, since the person is out of it."""


class NewGame(msgspec.Struct, tag="new"):
    seat: Annotated[int, msgspec.Meta(ge=1)] | None = None
    level: Annotated[int, msgspec.Meta(ge=1)] | None = None


Command = Press | Hold | Pause | Undo | Redo | Skip | NewGame


class TakenBack(msgspec.Struct):
    """A move that is not played, since it would have put the person out."""

    action: str | None
    why: str


class OwnView(msgspec.Struct):
    """All that a person sees of a game that has no board of its own in the page."""

    text: str
    picture: list[Shape]
    is_asked: bool
    legal: list[str] | None  # None if the game does not list them
    may_pass: bool
    taken_back: TakenBack | None = None  # the latest try in this turn


class Controls(msgspec.Struct):
    seat: int  # from 1
    level: int | None  # None unless the opponent has levels
    paused: bool
    can_undo: bool
    top_level: int
    own_view: OwnView | None
    turn: str | None  # names the game and the turn that a move would be for; None in real time
    can_redo: bool
    can_skip: bool
    is_at_stake: bool  # whether a new game would end one that the person is playing
    has_earlier: bool  # whether the replay is that of the game before, as this one has no move yet
    problems: list[str]  # why the game cannot go on, or why a bot is out of it
