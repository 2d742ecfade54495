"""The viewer's site, as each kind of reader gets it. access.py chooses among them."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.plan import GameRecord
from bomber.contest.roster import Roster
from bomber.contest.site.people import Person
from bomber.contest.store.database import LOGS, game_file
from bomber.replay.redaction import EVERY_SEAT
from bomber.system.disks import file_stamp
from bomber.web.analyst import Analyst
from bomber.web.league_site.shared import Seats, Shared
from bomber.web.overview import EntrantPage, ListedGame, Overview
from bomber.web.own_games import own_entrant_page, own_log, own_replay
from bomber.web.public import PublicContest, listed_game
from bomber.web.recording import Recording
from bomber.web.reports import Report, ReportPage
from bomber.web.site import ENTRANTS_VIEW, PUBLIC_VIEW


class View(PublicContest):
    """It adds to the public view what is about the seats that are its reader's."""

    def __init__(self, shared: Shared, reader: str, left_out: str | None) -> None:
        super().__init__(shared.whole)
        self.whole, self._shared = shared.whole, shared
        self.identity = f"{shared.whole.identity}-{reader}"
        self.home = replace(self.home, left_out=left_out, takes_hand_ins=True)

    @property
    def roster(self) -> Roster:
        return self._shared.roster()

    def seats(self, game: GameRecord) -> Seats:
        return ()

    def sent_overview(self) -> object:
        return self._shared.public_overview()

    def recording(self, number: int) -> Recording:
        return self.recording_of(self.whole.game_of(number))

    def recording_of(self, game: GameRecord) -> Recording:
        path = self.whole.replay_of(game)
        try:
            return self._shared.recording(path, file_stamp(path.stat()), self.seats(game))
        except FileNotFoundError:
            raise _kept_no_more(game) from None

    def listed(self, game: GameRecord) -> ListedGame:
        return listed_game(game, self.seats(game), self.names(), self.whole.directory)

    def replay_file(self, game: GameRecord) -> bytes:
        """Compressed. A replay holds its seed, so it is for those who played."""
        if not (seats := self.seats(game)):
            raise LookupError("only those who played a game get its replay")
        if not self.whole.replay_of(game).exists():
            raise _kept_no_more(game)
        return own_replay(self.whole, game, seats, 1)

    def log_file(self, game: GameRecord, folder: str = "") -> str:
        """`folder` is the one in the league's directory that holds the game's `logs`."""
        if not (seats := self.seats(game)):
            raise LookupError("only those who played a game get its log")
        return own_log(self.whole, self._log_path(game, folder), game, seats)

    def _log_path(self, game: GameRecord, folder: str) -> Path:
        return self.whole.directory / folder / game_file(LOGS, game.fixture.number, ".log")


class VisitorView(View):
    def __init__(self, shared: Shared) -> None:
        super().__init__(shared, "public", PUBLIC_VIEW)

    def analyst(self) -> Analyst:
        raise LookupError("the analysis board is for those who have signed in")


class EntrantView(View):
    def __init__(self, shared: Shared, person: Person) -> None:
        super().__init__(shared, str(person.number), ENTRANTS_VIEW)
        self.person = person

    @property
    def own_versions(self) -> list[int]:
        roster = self.roster
        named = roster.numbers_named(self.person.entrant)
        return [each for each in named if not roster.versions[each].is_baseline]  # the host's

    def seats(self, game: GameRecord) -> Seats:
        own = self.own_versions
        return tuple(seat for seat, each in enumerate(game.fixture.entrants, 1) if each in own)

    def owns(self, entrant: int) -> bool:
        return entrant in self.own_versions

    def entrant(self, number: int) -> EntrantPage:
        if number not in self.own_versions:
            return super().entrant(number)
        return own_entrant_page(self.whole, number)


class HostView(View):
    def __init__(self, shared: Shared) -> None:
        super().__init__(shared, "host", None)

    def explain(self, error: Exception) -> str:
        return str(error)

    def seats(self, game: GameRecord) -> Seats:
        return EVERY_SEAT

    def open_report(self, entrant: int) -> Report:
        return self.whole.whole_report.get().of(entrant)

    def report(self, entrant: int) -> ReportPage:
        return self.whole.report(entrant)

    def sent_overview(self) -> Overview:
        return self.whole.overview()

    def entrant(self, number: int) -> EntrantPage:
        return self.whole.entrant(number)

    def listed(self, game: GameRecord) -> ListedGame:
        return replace(super().listed(game), error=game.error)

    def log_file(self, game: GameRecord, folder: str = "") -> str:
        with suppress(FileNotFoundError):
            return self._log_path(game, folder).read_text("utf-8")
        return ""


def _kept_no_more(game: GameRecord) -> LookupError:
    return LookupError(f"the replay of game {game.fixture.number} is kept no more")
