"""Gives a match its own copy of each bot that is a path, so that the author can go on editing."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bomber.contest.plan import with_values
from bomber.contest.store.database import FILE_NAME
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
    out: Path | None,
    say: Callable[[str], None],
) -> Iterator[list[BotSpec]]:
    """The bots, with a program for each path. Its check has `values` for the parameters."""
    results = out and out.resolve()
    builds = Builds(spec, lambda folder: folder == results or (folder / FILE_NAME).exists())
    paths = {n: path for n, bot in enumerate(bots) if (path := path_bot(with_values(bot, values)))}
    made, origins = [*bots], {}
    with starting_many(), ExitStack() as cleanup:
        for index, path in paths.items():  # first, so that a mistyped one waits for no build
            with _about(bots[index]):
                origins[index] = origin_of(path)
        for index, path in paths.items():
            with _about(bot := bots[index]):
                build = builds.build(path, origins[index], _saying(bot, say))
                home = results / BOTS if results else Path(cleanup.enter_context(builds.scratch()))
                folder = home / f"{index + 1}-{digest_of_listing(build.listing)}"
                if not folder.is_dir():
                    if out:
                        _replace_earlier(out, index, build)
                    _copy(builds.folder_of(build), folder)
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


def _replace_earlier(out: Path, index: int, build: Build) -> None:
    """Make way for this build, unless the run has played games with another."""
    note, begun = out / BOTS / f"{index + 1}.json", begun_in(out)
    if begun and begun.games:
        change = None
        with suppress(OSError, msgspec.DecodeError):
            earlier = msgspec.json.decode(note.read_bytes(), type=Build)
            if not (change := first_difference(earlier.listing, build.listing)):
                return
        other = f"version of it: {change}" if change else "bot"
        raise InputError(
            printable(f"{out} holds the games of another {other}; choose another --out")
        )
    for folder in note.parent.glob(f"{index + 1}-{'[0-9a-f]' * 20}"):
        remove_folder(folder)
    note.parent.mkdir(parents=True, exist_ok=True)
    note.write_bytes(msgspec.json.encode(build))


def _copy(built: Path, folder: Path) -> None:
    remove_folder(draft := folder.with_suffix(".draft"))
    shutil.copytree(built, draft, symlinks=True)
    rename(draft, folder)
