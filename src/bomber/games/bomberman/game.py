"""Bomberman, as the rest of bomber knows it."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec

from bomber.games.bomberman.bots import BOTS
from bomber.games.bomberman.moves import MOVE_OF_ACTION, Move, radio_action
from bomber.games.bomberman.rules import CLASSIC, PRESETS, Rules
from bomber.match.game import Blame, BuiltinBot, Game, Option
from bomber.match.spec import MatchSpec

if TYPE_CHECKING:
    import click

    from bomber.api.frames import Client
    from bomber.authoring.checks import Checks
    from bomber.authoring.starters import Starters
    from bomber.bench import Workload
    from bomber.match.referee import Referee
    from bomber.match.seat import Seat
    from bomber.match.spec import BotSpec
    from bomber.replay.records import Header
    from bomber.replay.replayer import Replayer
    from bomber.seats.seating import Seating
    from bomber.viewer.play.person import Playing
    from bomber.viewer.scenes import Scenes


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
    bot_versions: ClassVar[Mapping[str, int]] = {"search": 5}
    wires = "tcp", "frames", "frames-full"
    network_wires = ("tcp",)
    page = Path(__file__).with_name("page")
    pace_ms = 125
    options = (
        Option("rules", str, "For bomberman: classic, modern or FILE.", "R", (*PRESETS, "FILE")),
        Option("map", Path, "Play on this map file."),
        Option("size", str, "The size of a generated map, such as 51x23.", "WxH"),
    )

    def configured(
        self, settings: Mapping[str, Any], bots: Sequence["BotSpec"], seats: int, blame: Blame
    ) -> "BombermanGame":
        from bomber.games.bomberman.choices import chosen_game

        rules, path, size = map(settings.get, ("rules", "map", "size"))
        seats = min(max(seats, 2), 4)  # another count is no fault of these settings
        with blame("rules"):
            game = chosen_game(rules, None, None, seats, self)
            if game.rules.teams:
                game.check(seats, 0)
        with blame("map" if path else "size" if size else "rules"):
            game = chosen_game(None, Path(path) if path else None, size, seats, game)
            game.check(seats, 0)
        return game

    def notices(self, spec: MatchSpec) -> Iterable[str]:
        if self.rules.teams:
            yield "the seats rotate, so under rules with teams a bot's mate changes between games"

    def check(self, seats: int, seed: int) -> None:
        self.referee(seats, seed)

    def referee(self, seats: int, seed: int) -> "Referee":
        from bomber.games.bomberman.referee import BombermanReferee

        return BombermanReferee(self, seats, seed)

    def program_seat(self, seating: "Seating", command: Sequence[str]) -> "Seat | None":
        from bomber.games.bomberman.seats import program_seat

        return program_seat(seating, command)

    def states(
        self, header: "Header", actions: Sequence[Sequence[str | None]]
    ) -> tuple[Any, list[Any]]:
        from bomber.games.bomberman.state import BombermanState

        players, size = len(header.players), (self.width, self.height)
        if self.rows is None:
            first = BombermanState(self.rules, players=players, size=size, seed=header.seed)
        else:
            first = BombermanState.from_map("\n".join(self.rows), self.rules, players=players)
        if self.rules.radio:
            spoken = [map(radio_action, turn) for turn in actions]
            return first, [[(Move(move), *words) for move, *words in turn] for turn in spoken]
        return first, [
            [Move(MOVE_OF_ACTION.get((action or "").strip(), 0)) for action in turn]
            for turn in actions
        ]

    def scenes(self, replayer: "Replayer") -> "Scenes":
        from bomber.games.bomberman.scenes import BombermanScenes

        return BombermanScenes(replayer)

    def playing(self) -> "Playing":
        from bomber.games.bomberman.person import BombermanPlaying

        return BombermanPlaying()

    def checks(self) -> "Checks":
        from bomber.games.bomberman.checks import BombermanChecks

        return BombermanChecks()

    def client(self) -> "Client":
        from bomber.games.bomberman.client.frames import BombermanClient

        return BombermanClient()

    def engine_command(self) -> "click.Command":
        from bomber.games.bomberman.commands.engine import bomberman

        return bomberman

    def workloads(self) -> Iterable[tuple[str, str, "Workload"]]:
        from bomber.games.bomberman.bench import workloads

        return workloads()

    @classmethod
    def starters(cls) -> "Starters":
        from bomber.games.bomberman.starters import BombermanStarters

        return BombermanStarters()


# The game that bots written for GameDispatcher's sample engine expect.
SAMPLE = BombermanGame(
    Rules(
        delayed_moves=False,
        solid_players=True,
        fuse=5,
        flame_time=1,
        refill_time=0,
        bombs=10,
        radius=6,
        pillar_percent=30,
        rock_percent=0,
    ),
    width=20,
    height=20,
)
