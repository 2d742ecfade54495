"""What one server shows. Whatever a site does not have is a LookupError."""

import os
import secrets
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

import msgspec

from bomber.contest.stats.counts import Count
from bomber.games.registry import game_part
from bomber.match.game import Game
from bomber.web.analyst import Analyst
from bomber.web.assets import page_of
from bomber.web.messages import Snapshot
from bomber.web.recording import Recording
from bomber.web.scenes import CHUNK_TURNS

Answers = Iterator[tuple[str, object]]  # each under the path by which the page asks for it

PUBLIC_VIEW = "Public view: no bot output, fault details or seeds"
ENTRANTS_VIEW = "Entrant's view: no output of rivals"


class Home(msgspec.Struct):
    # A lone game is number 1.
    page: Literal["game", "play", "tables", "contest", "analysis", "waiting"]
    title: str
    start: str | None = None  # the place to open at, as it would follow `#`
    opened_with: object = None  # the game that an analysis board starts with
    left_out: str | None = None  # what a partial view omits, in the form of PUBLIC_VIEW
    takes_hand_ins: bool = False  # whether it is a league's site, on which people sign in
    is_live: bool = False  # whether its games last only as long as its server
    lacks: str | None = None  # what an export should hold and does not


class Site:
    has_hand_ins = False  # whether its bots may be other people's

    def __init__(self, home: Home, game: Game | None) -> None:
        self.game = game
        self.page = page_of(game) if game else None
        self.identity = secrets.token_hex(8)  # a page reloads when this changes
        self.home = home
        self.changed: Callable[[], None] = lambda: None  # may be called from any thread

    def current(self) -> "Site":
        """The site that answers requests just now: this one, or that of the run in its folder."""
        return self

    def explain(self, error: Exception) -> str:
        """What a reader of this site is told of an error."""
        return str(error)

    def on_visit(self) -> None:
        """A page has been opened."""

    def lag(self) -> float:
        """By how many seconds the site is behind the games that it shows."""
        return 0.0

    def analyst(self) -> Analyst:
        analyst: Analyst | None = game_part(self.game, "analyst") if self.game else None
        if analyst:
            return analyst
        raise LookupError("this game has no analysis board")

    def recording(self, number: int) -> Recording:
        raise LookupError(f"there is no game {number}")

    def snapshot(self, number: int) -> Snapshot:
        return self.recording(number).snapshot()

    def overview(self) -> object:
        """The tables, or the standings."""
        raise LookupError("there is only one game here")

    def results(self, count: Count, start: int) -> object:
        """Part of the list of the games behind a count. `start` is 0 for the first part."""
        raise LookupError("there is no list of games here")

    def group_results(self, count: Count, start: int, part: int, row: int) -> object:
        """Likewise, within one row of the entrant's report."""
        raise LookupError("there is no list of games here")

    def entrant(self, number: int) -> object:
        """The page of one version of a league's entrant."""
        raise LookupError("there is no league here")

    def report(self, entrant: int) -> object:
        """An entrant's results, split by seat and by each fact."""
        raise LookupError("there is only one game here")

    def exported(self) -> Answers:
        """What an export carries, besides `home`."""
        recording = self.recording(1)
        yield from game_answers(1, recording)
        if recording.has_evaluations:
            for turn in range(recording.turns + 1):
                yield f"games/1/analysis/{turn}", recording.evaluation(turn)

    def command(self, body: bytes) -> None:
        """Carry out a person's command. ValueError says why it is refused."""
        raise LookupError("nobody plays here")

    def replay(self) -> bytes:
        raise LookupError("nobody plays here")


class ReplaySite(Site):
    def __init__(self, recording: Recording, path: Path) -> None:
        super().__init__(Home("game", title_of(path)), recording.header.game)
        self._recording, self.path = recording, path

    def recording(self, number: int) -> Recording:
        return self._recording if number == 1 else super().recording(number)


def game_answers(number: int, recording: Recording) -> Answers:
    """What the page needs to play one game back."""
    yield f"games/{number}", recording.snapshot()
    for chunk in range(recording.turns // CHUNK_TURNS + 1):
        yield f"games/{number}/chunks/{chunk}", recording.chunk(chunk)


def title_of(path: Path) -> str:
    return os.fsencode(path.resolve().name).decode(errors="replace")
