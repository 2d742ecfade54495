"""Gives a match its own copy of each bot that is a path, so that the author can go on editing."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bomber.contest.options import RunOptions
from bomber.contest.plan import with_values
from bomber.contest.store.database import FILE_NAME
from bomber.contest.store.opening import locked
from bomber.contest.store.report import begun_in
from bomber.entries.own.builds import Build, Builds, origin_of
from bomber.entries.own.notation import path_bot
from bomber.entries.own.source import digest_of_listing, first_difference
from bomber.entries.recipe import runnable_bot
from bomber.errors import BomberError, InputError
from bomber.match.spec import BotSpec, MatchSpec
from bomber.system.disks import remove_folder, rename
from bomber.system.process import starting_many
from bomber.text import printable

BOTS = "bots"  # in a run's directory


@contextmanager
def built_bots(
    bots: Sequence[BotSpec],
    spec: MatchSpec,
    values: Mapping[str, str],
    options: RunOptions,
    say: Callable[[str], None],
) -> Iterator[list[BotSpec]]:
    """The bots, with a program for each path. Its check has `values` for the parameters."""
    results = options.out and options.out.resolve()
    builds = Builds(spec, lambda folder: folder == results or (folder / FILE_NAME).exists())
    paths = {n: path for n, bot in enumerate(bots) if (path := path_bot(with_values(bot, values)))}
    made, origins = [*bots], {}
    with starting_many(), ExitStack() as cleanup:
        for index, path in paths.items():  # first, so that a mistyped one waits for no build
            with _about(bots[index]):
                origins[index] = origin_of(path)
                if origins[index] == results:
                    raise InputError("--out is the bot's own folder; give a new folder within it")
        has_games = bool(results and (begun := begun_in(results)) and begun.games)
        home = results / BOTS if results else Path(cleanup.enter_context(builds.scratch()))
        for index, path in paths.items():
            with _about(bot := bots[index]):
                build = _noted_build(home, index) if has_games else None
                if build and options.allow_changes and _folder_of(home, index, build).is_dir():
                    _saying(bot, say)("note: the run goes on with its own copy of")
                else:
                    earlier, build = build, builds.build(path, origins[index], _saying(bot, say))
                    if has_games:
                        _check_same(home.parent, earlier, build)
                    if not _folder_of(home, index, build).is_dir():
                        # Another run may be in its first game there.
                        with locked(results) if results else nullcontext():
                            _put(builds.folder_of(build), home, index, build)
                folder = _folder_of(home, index, build)
            _, _, *arguments = bot.command
            command = *build.command, *arguments
            made[index] = runnable_bot(
                replace(bot, protocol=build.protocol, command=command, cwd=str(folder))
            )
        yield made


def _saying(bot: BotSpec, say: Callable[[str], None]) -> Callable[[str], None]:
    return lambda what: say(printable(f"{what} {bot.name}"))


@contextmanager
def _about(bot: BotSpec) -> Iterator[None]:
    try:
        yield
    except BomberError as error:
        raise type(error)(f"{printable(bot.name)}: {error}") from None
    except OSError as error:
        why = f"{error.filename}: {error.strerror}" if error.strerror else str(error)
        raise BomberError(printable(f"{bot.name}: {why}")) from None


def _folder_of(home: Path, index: int, build: Build) -> Path:
    return home / f"{index + 1}-{digest_of_listing(build.listing)}"


def _noted_build(home: Path, index: int) -> Build | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((home / f"{index + 1}.json").read_bytes(), type=Build)
    return None


def _check_same(out: Path, earlier: Build | None, build: Build) -> None:
    if not earlier:
        raise InputError(printable(f"{out} holds the games of another bot; choose another --out"))
    if change := first_difference(earlier.listing, build.listing):
        raise InputError(
            printable(f"{out} holds the games of another version of it: {change};")
            + " choose another --out, or give --allow-changes to go on with that version"
        )


def _put(built: Path, home: Path, index: int, build: Build) -> None:
    """Copy a build, in the place of any that this bot had before."""
    for folder in home.glob(f"{index + 1}-{'[0-9a-f]' * 20}"):
        remove_folder(folder)
    home.mkdir(parents=True, exist_ok=True)
    (home / f"{index + 1}.json").write_bytes(msgspec.json.encode(build))
    remove_folder(draft := home / f"{index + 1}.draft")
    shutil.copytree(built, draft, symlinks=True)
    rename(draft, _folder_of(home, index, build))
