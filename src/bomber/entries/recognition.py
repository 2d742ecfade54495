"""Tells from an entry's files which of them is the bot, and which project builds it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeVar

from bomber.entries.bot_file import is_bot_file
from bomber.entries.files import walk
from bomber.entries.languages import LANGUAGES, Bot, Language, is_source_name
from bomber.entries.projects.cargo import Cargo
from bomber.entries.projects.dotnet import Dotnet
from bomber.entries.projects.go import Go
from bomber.entries.projects.gradle import Gradle
from bomber.entries.projects.make import CMake, Make
from bomber.entries.projects.maven import Maven
from bomber.entries.projects.npm import Npm
from bomber.entries.projects.project import USUAL_NAMES, Project, UnclearError, only, unclear
from bomber.entries.projects.python import Python
from bomber.entries.recipe import EntryError, Recipe
from bomber.entries.sources import (
    Sources,
    code_of,
    folder_of,
    is_auxiliary,
    read_sources,
)
from bomber.system.programs import find_program, is_program

_T = TypeVar("_T")

MOST_PROJECTS = 200  # manifests

_MOST_TIED = 20
# Of two in one folder, the first counts.
_PROJECTS = Python, Npm, Cargo, Maven, Gradle, CMake, Make, Go, Dotnet
_IMPORT = re.compile(r"^[ \t]*(?:import|from)\b.*|\brequire\(.*", re.MULTILINE)
_BUILD_TOOL = re.compile(r"(gradlew|mvnw|-wrapper\.jar)$")
# Node does not run such an import. Only a bundle that was made of the file can be the bot.
_NEEDS_BUNDLING = re.compile(r"""^import\b[^\n"']{0,200}["']\.\.?/[\w/-]+["']""", re.MULTILINE)
_GENERATED = re.compile(r"(^|/)(out|output|dist|build|bin|generated)/", re.IGNORECASE)


class _Candidate(NamedTuple):
    bot: Bot
    language: Language
    project: Project | None
    reads_input: bool
    is_module: bool

    @property
    def first_doubts(self) -> tuple[int, ...]:
        """What speaks against it, the weightiest first. A project lies where its manifest does."""
        project = self.project if self.project and self.project.is_compiled else None
        depth = (project.place.removesuffix("src/") if project else self.bot.main).count("/")
        is_expected = bool(project) or PurePosixPath(self.bot.main).stem.lower() in USUAL_NAMES
        return not self.reads_input, depth, not is_expected

    def later_doubts(self, signs: Sequence[str]) -> tuple[int, ...]:
        name, text = self.bot.main, self.bot.sources[self.bot.main]
        stem = PurePosixPath(name).stem.lower()
        place = USUAL_NAMES.index(stem) if stem in USUAL_NAMES else len(USUAL_NAMES)
        return (
            *(name.count("/"), stem not in USUAL_NAMES, self.is_module, place),
            not re.search(self.language.input_sign, text),
            bool(_GENERATED.search(name)),
            not any(re.search(sign, name) for sign in signs),
            not any(re.search(sign, text) for sign in signs),
        )


class Recognised(NamedTuple):
    what: str
    bots: list[Bot]  # equally likely main files, of which the project's build decides
    project: Project | None
    plain: Callable[[], Recipe]  # how it is built without its project
    others: list[str]  # less likely main files that read input too


class Contents:
    """The files of an entry."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        paths = filter(Path.is_file, walk(folder))
        self.files = [path.relative_to(folder).as_posix() for path in paths]
        own = [name for name in self.files if "node_modules/" not in name]
        self.sources = read_sources(folder, list(filter(is_source_name, own)))
        names = [(name, PurePosixPath(name).name) for name in own]
        self.projects: list[Project] = [
            kind(folder, name, self.files)
            for kind in _PROJECTS
            for name, last in names
            if re.fullmatch(kind.manifests, last)
        ]

        if len(self.projects) > MOST_PROJECTS:
            raise EntryError(f"it holds more than the limit of {MOST_PROJECTS} projects")

    def outer_projects(self) -> list[Project]:
        """One of each kind that has a manifest at the top."""
        return [*{type(each): each for each in self.projects[::-1] if not each.place}.values()]

    def recognise(self, signs: Sequence[str] = ()) -> Recognised:
        """`signs` are patterns of what the source of this game's bots has in it."""
        candidates = [each for language in LANGUAGES for each in self._candidates(language)]
        if not candidates:
            return self._program()
        likely = _least(candidates, lambda each: each.first_doubts)
        named: list[str] = []
        for owner in dict.fromkeys(each.project for each in likely if each.project):
            bots = [each.bot for each in candidates if each.project is owner]
            named += [bot.main for bot in owner.named(bots)]
        likely = [each for each in candidates if each.bot.main in named] or likely
        likely = _least(likely, lambda each: each.later_doubts(signs))
        if len(likely) < _MOST_TIED:
            likely = _least(likely, lambda each: (_is_bundle(each.bot),))
        for name in self.files:
            if is_bot_file(name) and likely[0].bot.main.startswith(folder_of(name)):
                raise EntryError(f"{name}: it must be at the top of the hand-in")
        first, bots = likely[0], [each.bot for each in likely]
        project = first.project if all(each.project is first.project for each in likely) else None
        what = first.language.name + (f", from {first.bot.main}" if len(bots) == 1 else "")
        what += f", with {project.manifest}" if project else ""
        chosen = {bot.main for bot in bots}
        others = [c.bot.main for c in candidates if c.reads_input and c.bot.main not in chosen]
        return Recognised(what, bots, project, lambda: only(bots, first.language.recipe), others)

    def _candidates(self, language: Language) -> Iterator[_Candidate]:
        own = {n: text for n, text in self.sources.items() if n.lower().endswith(language.suffixes)}
        names = [name for name in own if not is_auxiliary(name)] or [*own]
        if sign := language.main_sign:
            names = [name for name in names if sign.search(code_of(own[name]))]
            # Any file that is no main file may read for it.
            parts = self.sources.keys() - names
            parts = {n for n in parts if n in own or n.lower().endswith(language.headers)}
            is_read = any(re.search(language.input_sign, self.sources[name]) for name in parts)
            readers = {n for n in names if is_read or re.search(language.input_sign, own[n])}
            readers, modules = readers or {*names}, set[str]()
        else:
            readers, modules = _script_roles({name: own[name] for name in names}, language)
        projects = [each for each in self.projects if language in each.languages]
        tools = {each.tool for each in projects if each.tool}
        missing = {tool for tool in tools if not find_program(tool, None)}
        by_place = {each.place: each for each in projects[::-1] if each.tool not in missing}
        for name in names:
            bot = Bot(self.folder, name, own, self.files)
            project = _project_of(name, by_place)
            can_run = bool(project) or not _NEEDS_BUNDLING.search(own[name])
            yield _Candidate(bot, language, project, can_run and name in readers, name in modules)

    def _program(self) -> Recognised:
        files = [name for name in self.files if not _BUILD_TOOL.search(name)]
        jars = [("java", "-jar", f"./{name}") for name in files if name.endswith(".jar")]
        runs = [*jars, *((f"./{name}",) for name in files if is_program(self.folder / name))]
        if len(runs) > 1:
            raise unclear([run[-1][2:] for run in runs], lambda: Recipe(runs[0]))
        if runs:
            return Recognised("a program", [], None, lambda: Recipe(runs[0]), [])
        if any(name.lower().endswith(".zip") for name in self.files):
            raise EntryError("it is a zip inside a zip or a folder; hand in the inner one")
        *others, last = (language.name for language in LANGUAGES)
        why = f"it has no main file in {', '.join(others)} or {last}"
        raise UnclearError(why, lambda: Recipe(("./bot",), ((("make",),),)))


def _is_bundle(bot: Bot) -> bool:
    """Whether it declares most of the classes that have files of their own too."""
    declared = {*re.findall(r"\bclass[ \t]+(\w+)", bot.sources[bot.main])}
    others = {PurePosixPath(name).stem for name in bot.sources} - {PurePosixPath(bot.main).stem}
    return 2 * len(declared & others) > len(others)


def _least(candidates: Iterable[_T], doubts: Callable[[_T], tuple[int, ...]]) -> list[_T]:
    rated = [(doubts(each), each) for each in candidates]
    least = min(rating for rating, _ in rated)
    return [each for rating, each in rated if rating == least]


def _project_of(name: str, by_place: dict[str, Project]) -> Project | None:
    """The nearest above it, or the outermost if that one may be a part of another."""
    parts = name.split("/")[:-1]
    places = (folder_of("/".join([*parts[:length], ""])) for length in range(len(parts) + 1))
    above = [by_place[place] for place in places if place in by_place]
    if above and above[-1].nests:
        return next(each for each in above if each.nests)
    return above[-1] if above else None


def _script_roles(scripts: Sources, language: Language) -> tuple[set[str], set[str]]:
    """Those that read input, or import one that does; and those that are only imported."""
    imports = {
        name: {*re.findall(r"\w+", " ".join(_IMPORT.findall(text)))} - {PurePosixPath(name).stem}
        for name, text in scripts.items()
    }
    imported = set[str]().union(*imports.values())
    readers = {name for name, text in scripts.items() if re.search(language.input_sign, text)}
    stems = {PurePosixPath(name).stem for name in readers}
    modules = {name for name in scripts if PurePosixPath(name).stem in imported}
    return (
        readers | {name for name in scripts if imports[name] & stems},
        {name for name in modules if "__main__" not in scripts[name]},
    )
