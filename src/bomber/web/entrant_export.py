"""What one entrant of a league may see: its games, its logs, and nobody else's output."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from bomber.contest.listing import Listing
from bomber.contest.plan import GameRecord
from bomber.contest.stats.counts import KINDS, Count
from bomber.contest.store.database import LOGS, REPLAYS, game_file
from bomber.contest.store.opening import reading_league
from bomber.errors import InputError
from bomber.replay.host_paths import without_paths
from bomber.replay.playback import MismatchError
from bomber.web.exported_lists import OF_CONTEST
from bomber.web.overview import ListedGame
from bomber.web.own_games import check_whole, own_entrant_page, own_log, own_replay
from bomber.web.public import PublicContest, listed_game
from bomber.web.recording import read_recording
from bomber.web.reports import Report, public_page
from bomber.web.site import ENTRANTS_VIEW, Answers, game_answers
from bomber.web.stored import ContestSite

SHOWN_GAMES = 30  # that the page can play back

_NAMED_GAMES = 20
_WORTH_A_LOOK = "faulted", "lost", "all"


class EntrantSite(PublicContest):
    def __init__(self, directory: Path, name: str) -> None:
        with reading_league(directory) as league:
            roster = league.roster()
        self._numbers = roster.numbers_of(name)
        self.unread: dict[int, str] = {}  # why a game's replay could not be read, by its number
        self.not_kept = 0  # of the games for which files were written, those with no replay
        super().__init__(ContestSite(directory))
        self.directory = directory
        built = [number for number in self._numbers if roster.versions[number].bot]
        start = f"entrant={(built or self._numbers)[-1]}"
        self.home = replace(self.home, start=start, left_out=ENTRANTS_VIEW)

    def owns(self, entrant: int) -> bool:
        return entrant in self._numbers

    def exported(self) -> Answers:
        yield "overview", self.overview()
        names, reports = self.names(), {each: self.open_report(each) for each in self._numbers}
        for number, report in reports.items():
            yield f"entrants/{number}", own_entrant_page(self._whole, number)
            yield f"report/{number}", public_page(report.page(), names, self.directory)
        shown = set()
        with self._whole.listing() as listing:
            for game in islice(self._games_to_show(listing), SHOWN_GAMES):
                with self._noting_damage(game):
                    path, seats = self._whole.replay_of(game), self._seats(game)
                    recording = read_recording(path, seats, names)
                    check_whole(recording.result, game)
                    yield from game_answers(game.fixture.number, recording)
                    shown.add(game.fixture.number)

        def listed(game: GameRecord) -> ListedGame:
            own = listed_game(game, self._seats(game), names, self.directory)
            return own if game.fixture.number in shown else replace(own, replay=None)

        chosen = OF_CONTEST + [Count(kind, number) for number in self._numbers for kind in KINDS]
        no_report = Report(False, [])
        yield "results", self._carried_lists(chosen, listed, lambda n: reports.get(n, no_report))
        if self.unread:
            self.home.lacks = f"This export lacks the replay of {_games(sorted(self.unread))}."

    def write_files(self, folder: Path) -> None:
        """Write each version's build log, and the replay and the log of every game."""
        for name in REPLAYS, LOGS:
            (folder / name).mkdir()
        with reading_league(self.directory) as league:
            for version, number in enumerate(self._numbers, 1):
                if log := league.log(number):
                    public = without_paths(log, self.directory)
                    (folder / f"build-{version}.log").write_text(public, "utf-8")
                for game in league.games_of(number):
                    self._write_log(game, folder)
                    if game.replay:
                        with self._noting_damage(game):
                            self._write_replay(game, folder)
                    else:
                        self.not_kept += 1

    @contextmanager
    def _noting_damage(self, game: GameRecord) -> Iterator[None]:
        try:
            yield
        except (LookupError, InputError, MismatchError) as error:
            self.unread[game.fixture.number] = str(error)

    def _games_to_show(self, listing: Listing) -> Iterator[GameRecord]:
        """Games worth a look, the latest version's first: a few with faults, losses, then any."""
        seen = set()
        for number in reversed(self._numbers):
            limits = SHOWN_GAMES // 3, SHOWN_GAMES * 2 // 3, SHOWN_GAMES
            for kind, limit in zip(_WORTH_A_LOOK, limits, strict=True):
                for game in listing.find(Count(kind, number), limit).games:
                    if game.replay and game.fixture.number not in seen:
                        seen.add(game.fixture.number)
                        yield game

    def _seats(self, game: GameRecord) -> set[int]:
        return {seat for seat, each in enumerate(game.fixture.entrants, 1) if each in self._numbers}

    def _write_replay(self, game: GameRecord, folder: Path) -> None:
        replay = own_replay(self._whole, game, self._seats(game))
        (folder / game_file(REPLAYS, game.fixture.number, ".jsonl.gz")).write_bytes(replay)

    def _write_log(self, game: GameRecord, folder: Path) -> None:
        name = game_file(LOGS, game.fixture.number, ".log")
        if own := own_log(self._whole, self.directory / name, game, self._seats(game)):
            (folder / name).write_text(own, "utf-8")


def _games(numbers: list[int]) -> str:
    named = ", ".join(map(str, numbers[:_NAMED_GAMES]))
    more = f" and {len(numbers) - _NAMED_GAMES:,} more" if len(numbers) > _NAMED_GAMES else ""
    return f"game{'s' * (len(numbers) > 1)} {named}{more}"
