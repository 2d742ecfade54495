"""What the page is told of a game."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from bomber.match.pictures import Shape
from bomber.match.result import PlayerResult, Result, Status
from bomber.web.scenes import CHUNK_TURNS


class Act(msgspec.Struct, array_like=True, gc=False):
    seat: int  # from 1
    think_us: int
    action: str | None
    shown: str | None  # the frame that an engine showed the seat


class Said(msgspec.Struct, gc=False):
    seat: int  # from 1; 0 is the engine
    text: str
    is_remark: bool  # in the host's voice, and not the program's


class Frame(msgspec.Struct, gc=False):
    """A turn: what the seats did and said in it, and the scene after it."""

    turn: int
    acts: list[Act]
    notes: list[Said]
    scene: object  # what the game's own page draws
    views: list[str]  # each seat's, in a game with no scenes
    picture: list[Shape]  # what such a game has sent to be drawn
    scores: dict[int, float]  # by seat: what its bot thought of the position
    withheld: bool  # whether its actions are still secret


class Mark(msgspec.Struct):
    turn: int
    seat: int
    text: str
    status: Status | None = None  # the seat's, from here on
    killers: list[int] | None = None  # of a death, unless they are secret; the walls are none


class Ending(msgspec.Struct):
    """A result without its seed, from which the seeds of games still in play would follow."""

    winner: int | None
    reason: str
    players: tuple[PlayerResult, ...]
    turns: int  # an engine's game has one more, which only names the winner


def ending_of(result: Result) -> Ending:
    # A live page goes to rivals, and only a report shows facts.
    players = tuple(replace(player, facts={}) for player in result.players)
    return Ending(result.winner, result.reason, players, result.turns)


class About(msgspec.Struct):
    game: str
    title: str
    players: Sequence[str]
    turns: int
    pace_ms: int
    seat_move_ms: list[int]
    rules: object
    moves: list[str | None]  # by turn, for a game whose page lists them
    marks: list[Mark]
    ending: Ending | None
    live: bool
    was_live: bool  # whether it is followed as it is played, and not read from a replay
    secret: bool  # whether anything is held back until the game is over
    public_turns: int  # up to this one, the turns' actions may be shown
    has_notes: bool
    seed: str | None  # as text, since the page would round it; None if it is held back
    revision: str  # frames fetched under another revision no longer hold
    chunk_turns: int = CHUNK_TURNS


class Snapshot(msgspec.Struct):
    """A game as it now stands."""

    about: About
    frame: Frame
    controls: object = None  # for a person who plays in it
