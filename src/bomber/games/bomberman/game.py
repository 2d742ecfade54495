"""Bomberman, as the rest of bomber knows it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import msgspec

from bomber.games.bomberman.bots import BOTS
from bomber.games.bomberman.rules import CLASSIC, PRESETS, SAMPLE_RULES, Rules
from bomber.match.game import FRAMES, BuiltinBot, Game, Locate, Wire
from bomber.match.options import Option, Settings

if TYPE_CHECKING:
    from bomber.match.referee import Referee
    from bomber.match.spec import BotSpec


class BombermanGame(Game, msgspec.Struct, frozen=True, tag="bomberman", tag_field="name"):
    rules: Rules = CLASSIC
    width: int = 51  # of a generated map
    height: int = 23
    rows: tuple[str, ...] | None = None  # a map file's rows, in place of a generated map

    title: ClassVar[str] = "Bomberman"
    seats: ClassVar[range] = range(2, 5)
    simultaneous: ClassVar[bool] = True
    max_turns: ClassVar[int] = 3000
    bots: ClassVar[Mapping[str, type[BuiltinBot]]] = BOTS
    bot_versions: ClassVar[Mapping[str, int]] = {"search": 6}
    wires: ClassVar[Mapping[str, Wire]] = {
        "tcp": Wire("bomber.games.bomberman.tcp.process_seat:TcpProcessSeat", connects=True),
        "frames": Wire("bomber.games.bomberman.seats:SampleFramesSeat"),
        "frames-full": FRAMES,
    }
    parts: ClassVar[Mapping[str, str]] = {
        "states": "bomber.games.bomberman.recorded:recorded_states",
        "scenes": "bomber.games.bomberman.scenes:BombermanScenes",
        "playing": "bomber.games.bomberman.person:BombermanPlaying",
        "checks": "bomber.games.bomberman.checks:BombermanChecks",
        "client": "bomber.games.bomberman.client.frames:BombermanClient",
        "workloads": "bomber.games.bomberman.bench:workloads",
        "starters": "bomber.games.bomberman.starters:BombermanStarters",
        "introduction": "bomber.games.bomberman.introduction:introduce",
    }
    gives_scores = False
    pace_ms = 125
    options = (
        Option("rules", str, "For bomberman: classic, modern or FILE.", "R", (*PRESETS, "FILE")),
        Option("map", Path, "Play on this map file."),
        Option("size", str, "The size of a generated map, such as 51x23.", "WxH"),
    )

    @property
    def has_teams(self) -> bool:
        return self.rules.teams

    def configured(
        self, settings: Settings, bots: Sequence["BotSpec"], seats: int, locate: Locate
    ) -> "BombermanGame":
        from bomber.games.bomberman.choices import chosen_game

        rules, path, size = map(settings.get, ("rules", "map", "size"))
        seats = min(max(seats, 2), 4)  # another count is no fault of these settings
        with locate("rules"):
            game = chosen_game(rules, None, None, seats, self)
            if game.rules.teams:
                game.check(seats, 0)
        with locate("map" if path else "size" if size else "rules"):
            game = chosen_game(None, Path(path) if path else None, size, seats, game)
            game.check(seats, 0)
        return game

    def check(self, seats: int, seed: int) -> None:
        self.referee(seats, seed)

    def referee(self, seats: int, seed: int) -> "Referee":
        from bomber.games.bomberman.referee import BombermanReferee

        return BombermanReferee(self, seats, seed)


# The game that bots written for GameDispatcher's sample engine expect.
SAMPLE = BombermanGame(SAMPLE_RULES, width=20, height=20)
