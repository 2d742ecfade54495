"""What one entrant of a league may see: its games, its logs, and nobody else's output."""

import gzip
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bomber.arena.plan import GameRecord
from bomber.arena.store.database import LOGS, REPLAYS, game_file
from bomber.errors import InputError
from bomber.league.store import LeagueStore, reading
from bomber.replay.reader import read_records
from bomber.replay.redaction import redacted, redacted_result
from bomber.viewer.leaderboard import LeagueSite
from bomber.viewer.recording import read_recording
from bomber.viewer.site import Answers, game_answers
from bomber.viewer.stored import Results

SHOWN_GAMES = 30  # that the page can play back
LISTED_GAMES = 500  # in each of its lists

_KINDS = "faulted", "lost", "all"
_SEAT_OF_LINE = re.compile(r"\[?seat (\d+) ")


class EntrantSite(LeagueSite):
    def __init__(self, directory: Path, name: str) -> None:
        with reading(directory) as league:
            self._numbers = league.roster().numbers_of(name)
        super().__init__(directory)
        self.home = replace(self.home, start=f"entrant={self._numbers[-1]}")

    def exported(self) -> Answers:
        yield "overview", self.public_overview()
        with reading(self.directory) as league:
            for number in self._numbers:
                yield f"entrants/{number}", replace(self.entrant(number), log=league.log(number))
            shown = set()
            for game in islice(self._games_to_show(league), SHOWN_GAMES):
                with suppress(LookupError, InputError):  # its replay was not kept, or is damaged
                    recording = read_recording(self.replay_of(game), self._seats(game))
                    yield from game_answers(game.fixture.number, recording)
                    shown.add(game.fixture.number)
            for number in self._numbers:
                for kind in _KINDS:
                    games = league.games_of([number], kind, limit=LISTED_GAMES)
                    listed = [self._listed(game, game.fixture.number in shown) for game in games]
                    yield f"latest/{kind}/0/{number}", Results(listed, None)

    def write_files(self, folder: Path) -> None:
        """Each version's build log, and the replay and the log of every game."""
        for name in REPLAYS, LOGS:
            (folder / name).mkdir()
        with reading(self.directory) as league:
            for version, number in enumerate(self._numbers, 1):
                if log := league.log(number):
                    (folder / f"build-{version}.log").write_text(log, "utf-8")
                for game in league.games_of([number]):
                    self._write_log(game, folder)
                    with suppress(LookupError, InputError):
                        self._write_replay(game, folder)

    def _games_to_show(self, league: LeagueStore) -> Iterator[GameRecord]:
        """The latest version's first: a few with faults, then losses, then any."""
        seen = set()
        for number in reversed(self._numbers):
            limits = SHOWN_GAMES // 3, SHOWN_GAMES * 2 // 3, SHOWN_GAMES
            for kind, limit in zip(_KINDS, limits, strict=True):
                for game in league.games_of([number], kind, limit=limit):
                    if game.fixture.number not in seen:
                        seen.add(game.fixture.number)
                        yield game

    def _seats(self, game: GameRecord) -> set[int]:
        return {seat for seat, each in enumerate(game.fixture.entrants, 1) if each in self._numbers}

    def _listed(self, game: GameRecord, is_shown: bool) -> GameRecord:
        return replace(
            game,
            result=game.result and redacted_result(game.result, self._seats(game)),
            error=game.error and "scored for nobody",
            replay=game.replay if is_shown else None,
        )

    def _write_replay(self, game: GameRecord, folder: Path) -> None:
        header, numbered = read_records(self.replay_of(game))
        events = redacted((event for _, event in numbered), self._seats(game))
        with gzip.open(folder / game_file(REPLAYS, game.fixture.number, ".jsonl.gz"), "wb") as file:
            for record in chain([header], events):
                file.write(msgspec.json.encode(record) + b"\n")

    def _write_log(self, game: GameRecord, folder: Path) -> None:
        name, seats = game_file(LOGS, game.fixture.number, ".log"), self._seats(game)
        if (self.directory / name).exists():
            with (self.directory / name).open(encoding="utf-8", newline="\n") as lines:
                own = [
                    line
                    for line in lines
                    if (label := _SEAT_OF_LINE.match(line)) and int(label[1]) in seats
                ]
            if own:
                (folder / name).write_text("".join(own), "utf-8")
