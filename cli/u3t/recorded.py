"""The u3t game in a replay."""

from pathlib import Path
from typing import NamedTuple

from bomber.cli.engine import game_of_own_engine, own_engine_words
from bomber.errors import InputError
from bomber.games.u3t.referee import U3tReferee
from bomber.games.u3t.state import U3tRules
from bomber.replay.mirror import Mirror
from bomber.replay.playback import MismatchError, Playback
from bomber.replay.records import Turn
from bomber.replay.replayer import RefereeReplayer


class Recorded(NamedTuple):
    rules: U3tRules
    moves: list[str]
    opening: int  # how many of them were set before the players took over
    players: tuple[str, ...]


def read_recorded(path: Path) -> Recorded:
    playback = Playback(path)
    header, replayer = playback.header, playback.replayer
    command = header.game.program.command if header.game.program else ()
    referee = replayer.referee if isinstance(replayer, RefereeReplayer) else None
    mirror = None
    # Only u3t's flags are read, since another engine's may name files.
    if list(own_engine_words(command)[:1]) == ["u3t"]:
        hosted = game_of_own_engine(command, len(header.players), header.seed)
        referee, mirror = (hosted.referee, Mirror(hosted)) if hosted else (None, None)
    if not isinstance(referee, U3tReferee):
        raise InputError(f"{path}: a replay of {header.game.label}; only u3t can be analysed")
    opening = len(referee.history)
    try:
        for event in playback:
            if mirror and isinstance(event, Turn):
                mirror.follow(event)
    except MismatchError as error:
        raise InputError(str(error)) from None
    rules: U3tRules = "codingame" if referee.position.codingame else "standard"
    return Recorded(rules, referee.history, opening, header.players)
