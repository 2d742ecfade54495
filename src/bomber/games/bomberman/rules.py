"""The rules of Bomberman as data: the two presets, and TOML files that start from one."""

import re
from typing import Annotated

import msgspec
from msgspec.structs import asdict

from bomber.errors import InputError

Positive = Annotated[int, msgspec.Meta(ge=1, le=255)]
Count = Annotated[int, msgspec.Meta(ge=0, le=255)]
Percent = Annotated[int, msgspec.Meta(ge=0, le=100)]
Turn = Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The rules of Bomberman. Times are in turns. The defaults are the classic rules."""

    __module__ = "bomber"  # which a pickle names

    delayed_moves: bool = True  # a move takes effect one turn late
    solid_players: bool = False
    chain_reactions: bool = False
    fuse: Positive = 10  # from a bomb's landing to its blast
    flame_time: Positive = 3
    refill_time: Count = 12  # from a blast until its owner has the bomb back
    bombs: Count = 3  # that a player may have in use, at the start
    radius: Positive = 3  # the reach of a blast at the start, counting the bomb's own cell
    kick: bool = False  # players can kick from the start
    bomb_limit: Count = 0  # where power-ups stop adding; 0 is no limit
    radius_limit: Count = 0
    close_start: Turn = 0  # when the outermost ring of cells turns to wall; 0 is never
    close_interval: Positive = 15  # between rings
    teams: bool = False  # p1 and p2 against p3 and p4
    view_radius: Count = 0  # how far a player sees; 0 is no fog
    # The rest shapes generated maps.
    symmetric: bool = False
    pillar_percent: Percent = 100
    rock_percent: Percent = 50
    bomb_powerup_percent: Percent = 5  # of the rocks
    radius_powerup_percent: Percent = 5
    kick_powerup_percent: Percent = 0
    # New fields go last, since pickles and callers may give them by place.
    radio: bool = False  # each turn, a player may send its mate two words

    def __post_init__(self) -> None:
        if self.radio and not self.teams:
            raise ValueError("radio needs teams = true")
        for start, limit in ("bombs", "bomb_limit"), ("radius", "radius_limit"):
            if 0 < getattr(self, limit) < getattr(self, start):
                raise ValueError(
                    f"{start} is {getattr(self, start)}, above the {limit} of "
                    f"{getattr(self, limit)}"
                )
        hidden = self.bomb_powerup_percent + self.radius_powerup_percent + self.kick_powerup_percent
        if hidden > 100:
            raise ValueError(
                "bomb_powerup_percent, radius_powerup_percent and kick_powerup_percent "
                f"add up to {hidden}, above 100"
            )


CLASSIC = Rules()
MODERN = Rules(
    delayed_moves=False,
    solid_players=True,
    chain_reactions=True,
    fuse=8,
    flame_time=2,
    refill_time=0,
    bombs=2,
    bomb_limit=8,
    radius_limit=8,
    close_start=400,
    symmetric=True,
    bomb_powerup_percent=10,
    radius_powerup_percent=10,
    kick_powerup_percent=4,
)
PRESETS = {"classic": CLASSIC, "modern": MODERN}
# Those that bots written for GameDispatcher's sample engine expect.
SAMPLE_RULES = Rules(
    delayed_moves=False,
    solid_players=True,
    fuse=5,
    flame_time=1,
    refill_time=0,
    bombs=10,
    radius=6,
    pillar_percent=30,
    rock_percent=0,
)


def told_rules(rules: Rules) -> dict[str, int]:
    """The fields that bots are sent. `radio` is left out unless it is on."""
    return {name: value for name, value in asdict(rules).items() if value or name != "radio"}


def load_rules(name_or_path: str) -> Rules:
    """A preset by its name, or the rules in a TOML file."""
    if preset := PRESETS.get(name_or_path.lower()):
        return preset
    from pathlib import Path

    from bomber.toml_file import TomlFile  # here, since every command imports this module

    try:
        file = TomlFile(Path(name_or_path))
    except InputError as error:
        raise InputError(f"{error} (the rules are classic, modern or a TOML file)") from None
    keys = [(field.name, field.type, None) for field in msgspec.structs.fields(Rules)]
    written = file.read(msgspec.defstruct("RuleFile", [*keys, ("preset", str, None)]))
    values = {key: value for key, value in asdict(written).items() if value is not None}
    if not values:
        raise file.error((), 'the file sets nothing; start it with preset = "modern", say')
    name = values.pop("preset", "classic")
    if not (preset := PRESETS.get(name.strip().lower())):
        raise file.error(("preset",), f"{name!r} is not classic or modern")
    try:
        return Rules(**asdict(preset) | values)
    except ValueError as error:
        blamed = next(word for word in re.findall(r"\w+", str(error)) if word in values)
        raise file.error((blamed,), str(error)) from None


def mate_of(seat: int) -> int:
    """The seat of this one's mate, in a game of teams."""
    return seat ^ 1
