"""package.json. The packages' install scripts run in the build, and not in the download."""

import json
import posixpath
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import PurePosixPath
from typing import TypeVar

import msgspec

from bomber.entries.building import Builder
from bomber.entries.fetching import Fetcher
from bomber.entries.languages import JAVASCRIPT, TYPESCRIPT, Bot, node_recipe
from bomber.entries.projects.project import Project, unclear
from bomber.entries.recipe import Command, EntryError, Recipe

_Shape = TypeVar("_Shape")

_NAME = re.compile(r"(@[a-z\d][\w.-]*/)?[a-z\d][\w.-]*", re.ASCII | re.IGNORECASE)
_RANGE = re.compile(r"(?!\.|.*\.(tgz|tar))[\w.*^~<>=|+ -]{0,200}", re.ASCII | re.IGNORECASE)
_START = re.compile(r"(?:^|&&)\s*node((?:\s+--[\w=-]+)*)\s+([\w./@-]+)((?:\s+[\w.=-]+)*)\s*$")
_REFUSED = r"^npm (error|ERR!) (404 .*(is not in|could not be found)|notarget No|.* type .git. )"
_FLAGS = (
    *("--ignore-scripts", "--legacy-peer-deps", "--include=dev", "--package-lock", "--no-audit"),
    *("--no-fund", "--no-update-notifier", "--fetch-retries=1", "--fetch-retry-mintimeout=500"),
)
# For a package with no script `build`, by the file that holds each one's settings.
_BUNDLERS = {
    r"rollup\.config\.\w+": ("rollup", "--config"),
    r"webpack\.config\.\w+": ("webpack",),
    r"tsconfig\.json": ("tsc",),
}
# A package may name others by address. An npm that lacks the first four cannot run git either.
_ONLY_THE_REGISTRY = {
    **{f"npm_config_allow_{kind}": "none" for kind in ("git", "remote", "file", "directory")},
    "npm_config_git": "no-git",
}


class _Package(msgspec.Struct, rename="camel"):
    main: str | None = None
    scripts: dict[str, str] = {}
    dependencies: dict[str, str] = {}
    dev_dependencies: dict[str, str] = {}


class _Locked(msgspec.Struct, rename="camel"):
    dependencies: dict[str, str] = {}
    dev_dependencies: dict[str, str] = {}
    version: str = ""
    dev: bool = False


class _Lock(msgspec.Struct):
    packages: dict[str, _Locked] = {}


class Npm(Project):
    name, manifests, languages = "npm", r"package\.json", (JAVASCRIPT, TYPESCRIPT)
    is_compiled = False
    _fetched: _Lock | None = None

    def named(self, bots: list[Bot]) -> list[Bot]:
        start = self._start(self.files)
        return [bot for bot in bots if start and f"./{bot.main}" in start]

    def recipe(self, bots: list[Bot]) -> Recipe | None:
        if self._build:
            return Recipe((), ((self._build,),), self.place)
        start = self._start(self.files)
        return node_recipe(bots[0].sources, *start) if start else None

    def made(self, bots: list[Bot], new: list[str]) -> Recipe | None:
        if start := self._start([*self.files, *new]):
            return node_recipe(bots[0].sources, *start)
        scripts = [name for name in new if name.endswith(JAVASCRIPT.suffixes)]
        scripts = [name for name in scripts if "node_modules/" not in name]
        stems = {PurePosixPath(bot.main).stem for bot in bots}
        likely = [name for name in scripts if PurePosixPath(name).stem in stems] or scripts
        if len(likely) > 1:
            raise unclear(likely, lambda: Recipe(("node", f"./{likely[0]}")))
        return node_recipe(bots[0].sources, f"./{likely[0]}") if likely else None

    def fetch(self, start: Callable[[], Fetcher], builder: Builder, run: Command) -> None:
        needs_tools = self._build or builder.has_own_command or _uses_tools(run)
        tools = self._package.dev_dependencies if needs_tools else {}
        wanted = tools | self._package.dependencies
        # The programs in a node_modules that was handed in are links, which are left out.
        if not wanted or (self.own("node_modules/.*") and not needs_tools):
            return
        self.check_count(wanted)
        locks = self.own(r"package-lock\.json")
        locked = self._read(locks[0], _Lock).packages if locks else {}
        root = locked.get("", _Locked())
        locked_for = root.dev_dependencies | root.dependencies  # the lock may be out of date
        for name, versions in wanted.items():
            pin = locked.get(f"node_modules/{name}", _Locked()).version
            if not (_NAME.fullmatch(name) and _RANGE.fullmatch(versions) and _RANGE.fullmatch(pin)):
                raise self.refusal(self.manifest, f'"{name}": "{versions}"')
            wanted[name] = pin if pin and locked_for.get(name) == versions else versions
        fetcher = start()
        tools = {name: wanted.pop(name) for name in tools.keys() - self._package.dependencies}
        package = {"private": True, "dependencies": wanted, "devDependencies": tools}
        fetcher.write("package.json", json.dumps(package))
        paths = f"--prefix={fetcher.work}", f"--cache={fetcher.cache}"
        fetcher.run(("npm", "install", *_FLAGS, *paths), _REFUSED, _ONLY_THE_REGISTRY)
        lock = msgspec.json.decode((fetcher.work / "package-lock.json").read_bytes(), type=_Lock)
        fetcher.record(
            f"{path.rpartition('node_modules/')[2]} {each.version}"
            for path, each in lock.packages.items()
            if path and (fetcher.work / path).exists()
        )
        fetcher.hand_over("node_modules", self.folder / self.place / "node_modules")
        builder.variables["npm_config_offline"] = "true"
        self._fetched = lock

    def install(self, builder: Builder) -> None:
        if self._fetched:
            builder.run(("npm", "rebuild"), self.place)

    def tidy(self, builder: Builder, run: Command) -> None:
        """A bundler has thousands of files, which would each be watched, and shipped to workers."""
        for path, each in self._fetched.packages.items() if self._fetched else ():
            if each.dev and not (builder.has_own_command or _uses_tools(run)):
                builder.discard(self.folder / self.place / path)

    @cached_property
    def _package(self) -> _Package:
        return self._read(self.manifest, _Package)

    @property
    def _build(self) -> Command:
        if "build" in self._package.scripts:
            return "npm", "run", "build"
        for settings, command in () if self._start(self.files) else _BUNDLERS.items():
            if self.own(settings):
                return "npm", "exec", "--no", "--", *command
        return ()

    def _start(self, files: list[str]) -> Command:
        """The arguments of `node` in the script `start`, or else `main`, if that file exists."""
        found = _START.search(self._package.scripts.get("start", "")[:1000])
        flags, named, rest = found.groups() if found else ("", ".", "")
        path = posixpath.normpath(
            self.place + ((self._package.main or "") if named == "." else named)
        )
        path = next((name for name in (path, f"{path}.js") if name in files), "")
        return (
            (*flags.split(), f"./{path}", *rest.split())
            if path.endswith(JAVASCRIPT.suffixes)
            else ()
        )

    def _read(self, name: str, shape: type[_Shape]) -> _Shape:
        try:
            return msgspec.convert(json.loads(self.text(name)), shape)
        except json.JSONDecodeError as error:
            raise EntryError(f"{name}:{error.lineno}: not valid JSON: {error.msg}") from None
        except (ValueError, msgspec.ValidationError, RecursionError) as error:
            raise EntryError(f"{name}: {error}") from None


def _uses_tools(run: Command) -> bool:
    return any(word in ("npm", "npx") or "node_modules" in word for word in run)
