"""What an entrant gets beyond the public view, whether in an export or on a league's site."""

import gzip
import io
from collections.abc import Collection
from contextlib import suppress
from itertools import chain
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bomber.contest.plan import GameRecord
from bomber.contest.stats.summary import Standing, public_row
from bomber.errors import InputError
from bomber.match.result import Result
from bomber.replay.host_paths import without_paths
from bomber.replay.playback import Playback
from bomber.replay.redaction import Redaction, own_log_lines
from bomber.web.overview import EntrantPage
from bomber.web.stored import ContestSite


def own_entrant_page(whole: ContestSite, number: int) -> EntrantPage:
    page, names = whole.entrant(number), whole.reading().board.roster.public_labels

    def own(row: Standing) -> Standing:
        return replace(
            public_row(row, names),
            failure=row.failure and without_paths(row.failure, whole.directory),
            first_fault=row.first_fault and without_paths(row.first_fault, whole.directory),
        )

    log = without_paths(page.log or "", whole.directory)
    return replace(page, versions=list(map(own, page.versions)), log=log)


def own_replay(
    whole: ContestSite, game: GameRecord, seats: Collection[int], level: int = 9
) -> bytes:
    """Compressed by gzip at this `level`. `seats` count from 1."""
    playback, names = Playback(whole.replay_of(game)), whole.reading().board.roster.public_labels
    redaction = Redaction(playback.header, playback.replayer, seats, names, whole.directory)
    with gzip.open(packed := io.BytesIO(), "wb", level) as file:
        for record in chain([redaction.header], redaction.events(playback)):
            file.write(msgspec.json.encode(record) + b"\n")
    check_whole(playback.result, game)
    return packed.getvalue()


def check_whole(found: Result | None, game: GameRecord) -> None:
    """Raise InputError unless a replay that ends with the result `found` is all of `game`."""
    if game.result and not found:
        raise InputError(f"{game.replay}: it is cut off before the result")
    if game.result and found and _outline(found) != _outline(game.result):
        raise InputError(f"{game.replay}: it is the replay of another game")


def _outline(result: Result) -> object:
    return result.seed, result.turns, [player.rank for player in result.players]


def own_log(whole: ContestSite, path: Path, game: GameRecord, seats: Collection[int]) -> str:
    roster, entrants = whole.reading().board.roster, game.fixture.entrants
    players = {seat: roster.versions[entrants[seat - 1]].label for seat in seats}
    with suppress(FileNotFoundError), path.open(encoding="utf-8", newline="\n") as lines:
        return "".join(own_log_lines(lines, players, roster.public_labels, whole.directory))
    return ""
