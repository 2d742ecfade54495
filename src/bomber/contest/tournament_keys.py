"""The keys of a tournament's file. Those of options come from where the options are declared."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any, Literal, cast

from msgspec import Meta, Struct, defstruct, field
from msgspec.structs import asdict

from bomber.contest.options import RunOptions
from bomber.contest.plan import MOST_GAMES
from bomber.contest.planning import PLAN_OPTIONS
from bomber.games.choice import game_options
from bomber.match.options import Option, Settings, options_of
from bomber.match.spec import MOST_SEED, Clock, Limits
from bomber.toml_file import TomlFile


def _keys(options: Iterable[Option]) -> list[tuple[str, Any, None]]:
    return [(option.key, _type_of(option) | None, None) for option in options]


def _type_of(option: Option) -> Any:
    kind = option.kind
    if isinstance(kind, range):
        return Annotated[int, Meta(ge=kind[0], le=kind[-1])]
    if isinstance(kind, tuple):
        return Literal[kind]
    return kind if kind in (bool, dict) else str


def _table(kind: type[Struct]) -> type[Struct]:
    return defstruct(kind.__name__, _keys(options_of(kind).values()))


_TABLES = {"clock": _table(Clock), "limits": _table(Limits), "run": _table(RunOptions)}


class Entrant(Struct):
    bot: str
    name: Annotated[str, Meta(max_length=255)] | None = None
    folder: str | None = None
    clock: _TABLES["clock"] | None = None  # type: ignore[valid-type,name-defined]


class Folders(Struct):
    path: str
    bot: str | None = None
    build: str | None = None
    protocol: str | None = None


class Written(Struct, kw_only=True):
    """A tournament's file, without its options."""

    game: str
    format: str = "round-robin"
    seats: Annotated[int, Meta(ge=1, le=Limits().seats)] | None = None
    games: Annotated[int, Meta(ge=1, le=MOST_GAMES)] | None = None
    challengers: list[str] | None = None
    rounds: Annotated[int, Meta(ge=1)] | None = None
    tiebreaks: Annotated[int, Meta(ge=0, le=1000)] | None = None
    entrants: list[Entrant] = field(default_factory=list)
    folders: Folders | None = None


def read_keys(file: TomlFile, folder: Path) -> tuple[Written, Settings]:
    """The file, and the options that it sets. `folder` is where it lies."""
    seed = Option("seed", range(MOST_SEED + 1), "")
    options = [seed, *PLAN_OPTIONS, *(first for first, *_ in game_options().values())]
    keys = [*_keys(options), *((name, table | None, None) for name, table in _TABLES.items())]
    written = file.read(defstruct("Tournament", keys, bases=(Written,), kw_only=True))
    values = given(written)
    settings = {option.name: values[option.key] for option in options if option.key in values}
    for name in _TABLES.keys() & values.keys():
        settings |= given(values[name])
    if "out" in settings:
        if not settings["out"].strip() or "\0" in settings["out"]:
            raise file.error(("run", "out"), "not the name of a directory")
        settings["out"] = folder / settings["out"]
    return cast(Written, written), settings


def given(table: Struct) -> dict[str, Any]:
    """The keys of a table that are in the file."""
    return {key: value for key, value in asdict(table).items() if value is not None}


def locate_key(file: TomlFile, key: str) -> AbstractContextManager[None]:
    key = next((option.key for option in game_options().get(key, ())), key)
    tables = [name for name, table in _TABLES.items() if key in table.__struct_fields__]
    return file.locating(*tables, key)
