"""The commands of a person who plays, and the state of their controls."""

from typing import Annotated, Literal

import msgspec

from bomber.games.u3t.opponent import TOP_LEVEL


class Press(msgspec.Struct, tag="press"):
    action: str


class Hold(msgspec.Struct, tag="hold"):
    """Walk this way in every turn that has no key of its own."""

    action: Literal["up", "down", "left", "right"] | None


class Pause(msgspec.Struct, tag="pause"):
    """Pause, or go on."""


class Undo(msgspec.Struct, tag="undo"):
    """Go back to before the person's latest move."""


class NewGame(msgspec.Struct, tag="new"):
    seat: Annotated[int, msgspec.Meta(ge=1)] | None = None
    level: Annotated[int, msgspec.Meta(ge=1, le=TOP_LEVEL)] | None = None


Command = Press | Hold | Pause | Undo | NewGame


class Controls(msgspec.Struct):
    seat: int  # from 1
    level: int | None  # None unless the opponent is our u3t engine
    paused: bool
    can_undo: bool
    top_level: int = TOP_LEVEL
