"""Why a run was given up. Its failed games leave the store, so that a resumed run plays them."""

from itertools import islice
from pathlib import Path

import msgspec

from bomber.contest.plan import GameRecord
from bomber.contest.store.database import Store, explaining_files
from bomber.errors import InputError
from bomber.system.disks import write_whole

_FILE_NAME = "failures.json"
_GAMES_KEPT = 50


class Failures(msgspec.Struct, frozen=True):
    why: str
    games: list[GameRecord]  # the first of those that failed


def set_failures_aside(store: Store, why: str) -> None:
    failed = islice((game for game in store.games() if game.error), _GAMES_KEPT)
    with explaining_files(store.directory / _FILE_NAME) as path:
        write_whole(path, msgspec.json.encode(Failures(why, list(failed))))
    store.forget_failures()


def awaits_mending(store: Store) -> bool:
    """Whether the game has failed in this run, so that a change to it is expected."""
    failures = read_failures(store.directory)
    return store.game_failures() > 0 or any(
        game.is_game_failure for game in (failures.games if failures else ())
    )


def clear_failures(directory: Path) -> None:
    with explaining_files(directory / _FILE_NAME) as path:
        path.unlink(missing_ok=True)


def read_failures(directory: Path) -> Failures | None:
    with explaining_files(directory / _FILE_NAME) as path:
        try:
            return msgspec.json.decode(path.read_bytes(), type=Failures)
        except FileNotFoundError:
            return None
        except msgspec.DecodeError as error:
            raise InputError(f"{path}: damaged: {error}") from None
