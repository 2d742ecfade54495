"""A replay's game in the Python API's terms."""

from collections.abc import Sequence
from contextlib import suppress

from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.referee import U3tReferee
from bomber.games.u3t.state import U3tState, public_state
from bomber.games.u3t.u3tp import MOVE_NUMBERS
from bomber.match.referee import IllegalActionError
from bomber.replay.records import Header


def recorded_states(
    header: Header, actions: Sequence[Sequence[str | None]]
) -> tuple[U3tState, list[int]]:
    assert isinstance(header.game, U3tGame)
    referee = U3tReferee(header.game, header.seed)
    first, opened = public_state(referee.position), len(referee.history)
    with suppress(IllegalActionError):
        for turn in actions:
            referee.play([turn[referee.acting[0]]])
    return first, [MOVE_NUMBERS[name] for name in referee.history[opened:]]
