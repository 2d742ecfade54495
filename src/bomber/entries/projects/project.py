"""What every kind of project has."""

import json
import re
from collections.abc import Callable, Sequence, Sized
from itertools import islice
from mmap import ACCESS_READ, mmap
from pathlib import Path, PurePosixPath
from typing import ClassVar

from bomber.entries.building import Builder
from bomber.entries.fetching import MOST_DEPENDENCIES, Fetcher
from bomber.entries.languages import Bot, Language
from bomber.entries.recipe import Command, EntryError, Recipe
from bomber.entries.sources import folder_of, is_auxiliary, is_sample
from bomber.system.programs import is_program
from bomber.text import is_utf8

MANIFEST_BYTES = 8 << 20  # a lock file is long
USUAL_NAMES = "main", "__main__", "bot", "index", "player"

_LIBRARY = re.compile(r"\.(o|a|so(\.\d+)*|dylib|dll)$")


class UnclearError(EntryError):
    """The hand-in needs a bot.toml, for which `example` gives a start."""

    def __init__(self, why: str, example: Callable[[], Recipe]) -> None:
        super().__init__(why)
        self.example = example


def unclear(names: Sequence[str], first: Callable[[], Recipe]) -> UnclearError:
    return UnclearError(f"it is not clear which file is the bot: {', '.join(names[:8])}", first)


class Project:
    """A manifest in an entry, with all that lies beside and below it."""

    name: ClassVar[str]
    manifests: ClassVar[str]  # the pattern of their names
    languages: ClassVar[tuple[Language, ...]]
    tool: ClassVar[str | None] = None  # without this on PATH, its files are built as plain ones
    # Whether its manifest says that the bot is in it. A script's may only serve some helper.
    is_compiled: ClassVar[bool] = True
    nests: ClassVar[bool] = False  # whether a manifest further in is a part of one further out
    sample: ClassVar[tuple[str, str]]  # a manifest's name, and a text that needs the package NAME

    def __init__(self, folder: Path, manifest: str, files: list[str]) -> None:
        self.folder, self.manifest, self.files = folder, manifest, files
        self.place = folder_of(manifest)
        self._read_files: dict[str, bytes] = {}

    def named(self, bots: list[Bot]) -> list[Bot]:
        """Those that the manifest names as its program, if any."""
        return []

    def recipe(self, bots: list[Bot]) -> Recipe | None:
        """`bots` are equally likely. With None, the bot is built as if it had no project."""
        return None

    def fetch(self, start: Callable[[], Fetcher], builder: Builder, run: Command) -> None:
        """Download the dependencies, and set up `builder` to find them with no network."""

    def install(self, builder: Builder) -> None:
        """Unpack what was fetched, confined."""

    def made(self, bots: list[Bot], new: list[str]) -> Recipe | None:
        """How to run the bot, given the files that the build has made."""
        return made_program(bots, new)

    def tidy(self, builder: Builder, run: Command) -> None:
        """Remove what only the build needed."""

    def own(self, pattern: str) -> list[str]:
        """Its files whose paths, from its own folder on, match."""
        inside = (name for name in self.files if name.startswith(self.place))
        return [name for name in inside if re.fullmatch(pattern, name[len(self.place) :], re.I)]

    def data(self, name: str) -> bytes:
        """It is read once, since the build may put anything in its place."""
        if name not in self._read_files:
            with (self.folder / name).open("rb") as file:
                self._read_files[name] = file.read(MANIFEST_BYTES + 1)
        if len(data := self._read_files[name]) > MANIFEST_BYTES:
            raise EntryError(f"{name}: larger than the limit of {MANIFEST_BYTES >> 20} MB")
        return data

    def text(self, name: str) -> str:
        data = self.data(name)  # PowerShell saves `pip freeze` as UTF-16
        return data.decode(json.detect_encoding(data), "replace").replace("\r\n", "\n")

    def check_count(self, dependencies: Sized) -> None:
        if len(dependencies) > MOST_DEPENDENCIES:
            raise EntryError(
                f"{self.manifest}: names more than the limit of {MOST_DEPENDENCIES} dependencies"
            )

    def refusal(self, name: str, dependency: str) -> EntryError:
        """For a dependency that is not a plain name and version."""
        before, found, _ = self.text(name).partition(dependency.partition(" ")[0] or "\0")
        line = before.count("\n") + 1
        return refusal_at(f"{name}:{line}" if found else name, dependency)


def refusal_at(place: str, dependency: str) -> EntryError:
    return EntryError(
        f"{place}: {dependency!r:.120} is not a package's name and version. Only those are fetched,"
        " from the host's registry; put anything else into the hand-in"
    )


def only(bots: list[Bot], recipe: Callable[[Bot], Recipe]) -> Recipe:
    if len(bots) > 1:
        raise unclear([bot.main for bot in bots], lambda: recipe(bots[0]))
    return recipe(bots[0])


def made_program(bots: list[Bot], new: list[str]) -> Recipe | None:
    """The one that was made from the main file; of several, the one that is named as it is."""
    folder, mains = bots[0].folder, {PurePosixPath(bot.main) for bot in bots}
    names = (name for name in new if is_utf8(name) and "CMakeFiles/" not in name)
    programs = [name for name in names if not _LIBRARY.search(name) and is_program(folder / name)]
    stems = {name: PurePosixPath(name).stem.lower() for name in programs}
    programs = [name for name in programs if not is_auxiliary(f"{stems[name]}.")]
    if own := [name for name in programs if _is_made_from(folder / name, mains)]:
        programs = own
    elif any(main.stem.lower() in USUAL_NAMES for main in mains):
        # The project may build only a sample bot, which must not play in the place of this one.
        others = {PurePosixPath(name) for name in bots[0].sources if is_sample(name)}
        programs = [name for name in programs if not _is_made_from(folder / name, others)]
    likely = (
        [name for name in programs if stems[name] in {main.stem.lower() for main in mains}]
        or [name for name in programs if stems[name] in USUAL_NAMES]
        or programs
    )
    if len(likely) > 1:
        raise unclear(likely, lambda: Recipe((f"./{likely[0]}",)))
    return Recipe((f"./{likely[0]}",)) if likely else None


def _is_made_from(program: Path, sources: set[PurePosixPath]) -> bool:
    """Unless it is stripped, a program holds the name of each of its source files."""
    with program.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        return any(data.find(b"\0%b\0" % each.name.encode()) >= 0 for each in islice(sources, 20))
