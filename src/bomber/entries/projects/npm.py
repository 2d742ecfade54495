"""package.json. The packages' install scripts run in the build, and not in the download."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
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
_PLACE = re.compile(rf"(node_modules/{_NAME.pattern}/)+", re.ASCII | re.IGNORECASE)
_VERSION = re.compile(r"\d+\.\d+\.\d+([-+](?!.*\.(tgz|tar))[\w.+-]{1,200})?", re.ASCII)
_START = re.compile(
    r"(?:^|&&)\s*(node|tsx|ts-node)((?:\s+--[\w=-]+)*)\s+([\w./@-]+)((?:\s+[\w.=-]+)*)\s*$"
)
_REFUSED = (
    r"^npm (error|ERR!) (404 .*(is not in|could not be found)|notarget No"
    r"|Invalid (tag|package|Version)|.* type .git. )"
)
_FLAGS = (
    *("--ignore-scripts", "--force", "--include=dev", "--package-lock", "--no-audit"),
    *("--no-fund", "--no-update-notifier", "--fetch-retries=1", "--fetch-retry-mintimeout=500"),
)
_BUNDLERS = {"rollup": ("--config",), "webpack": ()}  # for a package with no script `build`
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


class _Locked(msgspec.Struct, rename="camel", omit_defaults=True):
    """What is kept of a locked package. Its address is not."""

    version: str = ""
    name: str = ""  # if it is installed under another
    dev: bool = False
    optional: bool = False
    os: list[str] = []
    cpu: list[str] = []
    dependencies: dict[str, str] = {}
    optional_dependencies: dict[str, str] = {}
    peer_dependencies: dict[str, str] = {}
    peer_dependencies_meta: dict[str, dict[str, bool]] = {}


class _Nested(msgspec.Struct):
    """A package in the first version of the lock file."""

    version: str = ""
    requires: dict[str, str] = {}
    dependencies: "dict[str, _Nested]" = {}


class _Lock(msgspec.Struct):
    packages: dict[str, _Locked] = {}
    dependencies: dict[str, _Nested] = {}


class Npm(Project):
    name, manifests, languages = "npm", r"package\.json", (JAVASCRIPT, TYPESCRIPT)
    sample = "package.json", '{"dependencies": {"NAME": "1"}}'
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
        for name, versions in wanted.items():
            if not _are_plain({name: versions}):
                raise self.refusal(self.manifest, f'"{name}": "{versions}"')
        locks = self.own(r"package-lock\.json")
        locked = dict(_plain_packages(self._read(locks[0], _Lock))) if locks else {}
        fetcher = start()
        tools = {name: wanted.pop(name) for name in tools.keys() - self._package.dependencies}
        package = {"private": True, "dependencies": wanted, "devDependencies": tools}
        fetcher.write("package.json", json.dumps(package))
        pins = {"lockfileVersion": 3, "packages": {"": package, **locked}}
        fetcher.write("package-lock.json", msgspec.json.encode(pins).decode())
        paths = f"--prefix={fetcher.work}", f"--cache={fetcher.cache}"
        fetcher.run(("npm", "install", *_FLAGS, *paths), _REFUSED, _ONLY_THE_REGISTRY)
        lock = msgspec.json.decode((fetcher.work / "package-lock.json").read_bytes(), type=_Lock)
        fetcher.record(
            f"{path.rpartition('node_modules/')[2]} {each.version}"
            for path, each in lock.packages.items()
            if path and (fetcher.work / path).exists()
        )
        # npm would trust this summary, which lacks the packages' programs and install scripts.
        (fetcher.work / "node_modules").mkdir(exist_ok=True)
        (fetcher.work / "node_modules" / ".package-lock.json").unlink(missing_ok=True)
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
        named = self._package.dev_dependencies | self._package.dependencies
        for tool, flags in _BUNDLERS.items():
            if self.own(rf"{tool}\.config\.\w+") and {tool, f"{tool}-cli"} & named.keys():
                return "npm", "exec", "--no", "--", tool, *flags
        # Also if what it would make is there, since that may be old.
        is_typescript = self.own(r"tsconfig\.json") and self.own(r"(?!node_modules/).*\.ts")
        is_run_as_it_is = _uses_tools(self._start(self.files))
        return ("npm", "exec", "--no", "--", "tsc") if is_typescript and not is_run_as_it_is else ()

    def _start(self, files: list[str]) -> Command:
        """The arguments of `node` in the script `start`, or else `main`, if that file exists."""
        found = _START.search(self._package.scripts.get("start", "")[:1000])
        runner, flags, named, rest = found.groups() if found else ("node", "", ".", "")
        named = (self._package.main or "") if named == "." else named
        path = posixpath.normpath(self.place + named)
        path = next((name for name in (path, f"{path}.js") if name in files), "")
        if not path.endswith((JAVASCRIPT if runner == "node" else TYPESCRIPT).suffixes):
            return ()
        tool = [] if runner == "node" else [f"./{self.place}node_modules/.bin/{runner}"]
        return *tool, *flags.split(), f"./{path}", *rest.split()

    def _read(self, name: str, shape: type[_Shape]) -> _Shape:
        try:
            return msgspec.convert(json.loads(self.text(name)), shape)
        except json.JSONDecodeError as error:
            raise EntryError(f"{name}:{error.lineno}: not valid JSON: {error.msg}") from None
        except (ValueError, msgspec.ValidationError, RecursionError) as error:
            raise EntryError(f"{name}: {error}") from None


def _uses_tools(run: Command) -> bool:
    return any(word in ("npm", "npx") or "node_modules" in word for word in run)


def _are_plain(dependencies: dict[str, str]) -> bool:
    """Whether each is a name and a range of versions, which may be those of `npm:OTHER@`."""
    return all(
        _NAME.fullmatch(name) and _RANGE.fullmatch(re.sub(rf"^npm:{_NAME.pattern}@", "", versions))
        for name, versions in dependencies.items()
    )


def _plain_packages(lock: _Lock) -> Iterator[tuple[str, _Locked]]:
    """The locked packages that name only the registry's. npm works out the others anew."""
    packages, nested = dict(lock.packages), [("", {} if lock.packages else lock.dependencies)]
    for parent, children in nested:  # it grows
        for name, child in children.items():
            path = f"{parent}node_modules/{name}"
            packages[path] = _Locked(child.version, dependencies=child.requires)
            nested.append((f"{path}/", child.dependencies))
    for path, each in packages.items():
        needs = each.dependencies, each.optional_dependencies, each.peer_dependencies
        is_named = (
            len(path) < 1000 and _PLACE.fullmatch(f"{path}/") and _NAME.fullmatch(each.name or "a")
        )
        if is_named and _VERSION.fullmatch(each.version) and all(map(_are_plain, needs)):
            yield path, each
