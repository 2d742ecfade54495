"""Cargo.toml. The crates are vendored for the build."""

import json
import os
import posixpath
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path, PurePosixPath

import msgspec

from bomber.entries.building import Builder
from bomber.entries.fetching import Fetcher
from bomber.entries.languages import RUST, Bot
from bomber.entries.projects.project import Project, only
from bomber.entries.recipe import Command, Recipe
from bomber.entries.sources import folder_of
from bomber.toml_file import TomlFile

_NAME = re.compile(r"\w[\w+.-]{0,99}", re.ASCII)
_VERSIONS = re.compile(r"[\w.*^~<>=,+ -]{1,99}", re.ASCII)
_CRATES_IO = "registry+https://github.com/rust-lang/crates.io-index"
_REFUSED = (
    r"no matching package|failed to select a version|failed to parse the version req|invalid char"
)


class _Dependency(msgspec.Struct):
    version: str | None = None
    package: str | None = None
    features: list[str] = []
    path: str | None = None
    workspace: bool = False
    git: str | None = None
    registry: str | None = None


_Dependencies = dict[str, str | _Dependency]


class _Tables(msgspec.Struct, rename="kebab"):
    dependencies: _Dependencies = {}
    dev_dependencies: _Dependencies = {}  # Cargo resolves them, though it does not build them
    build_dependencies: _Dependencies = {}
    members: list[str] = []


class _Target(msgspec.Struct, rename="kebab"):
    name: str = ""
    path: str = ""
    default_run: str = ""


class _Manifest(_Tables):
    package: _Target = msgspec.field(default_factory=_Target)
    workspace: _Tables = msgspec.field(default_factory=_Tables)
    bin: list[_Target] = []
    target: dict[str, _Tables] = {}
    features: dict[str, list[str]] = {}


class _Locked(msgspec.Struct):
    name: str
    version: str
    source: str = ""


class _Lock(msgspec.Struct):
    package: list[_Locked] = []


class Cargo(Project):
    name, manifests, languages, tool = "Cargo", r"Cargo\.toml", (RUST,), "cargo"
    sample = "Cargo.toml", '[package]\nname = "sample"\n[dependencies]\nNAME = "1"'

    def named(self, bots: list[Bot]) -> list[Bot]:
        package = self._own.package
        programs = {bot.main: self._program_of(bot) for bot in bots}
        default = package.default_run or package.name
        return [bot for bot in bots if programs[bot.main] == default] or [
            bot for bot in bots if programs[bot.main]
        ]

    def recipe(self, bots: list[Bot]) -> Recipe | None:
        def of(bot: Bot) -> Recipe:
            build = "cargo", "build", "--release", "--bin", self._program_of(bot)
            return Recipe((), ((build,),), self.place)

        return only(bots, of) if self._program_of(bots[0]) else None

    def made(self, bots: list[Bot], new: list[str]) -> Recipe | None:
        ending = f"/release/{self._program_of(bots[0])}"
        made = [name for name in new if name.removesuffix(".exe").endswith(ending)]
        return Recipe((f"./{made[0]}",)) if made else None

    def fetch(self, start: Callable[[], Fetcher], builder: Builder, run: Command) -> None:
        settings = [name for name in self.files if re.search(r"\.cargo/config(\.toml)?$", name)]
        if any("[source." in self.text(name) for name in settings):  # it brings its crates along
            return
        wanted: dict[tuple[str, str], set[str]] = {}
        for crate, versions, more in self._crates():
            wanted.setdefault((crate, versions), set()).update(more)
        self.check_count(wanted)
        home = builder.work / "cargo"
        builder.variables |= {"CARGO_HOME": str(home), "CARGO_NET_OFFLINE": "true"}
        if not wanted:
            return
        fetcher = start()
        lines = ['[workspace]\n[package]\nname = "hand-in"\nedition = "2021"\nversion = "0.0.0"']
        lines += ['[lib]\npath = "lib.rs"', "[dependencies]"]
        for number, ((crate, versions), features) in enumerate(wanted.items()):
            lines.append(
                f'd{number} = {{ package = "{crate}", version = "{versions}",'
                f" features = {json.dumps(sorted(features))} }}"
            )
        fetcher.write("Cargo.toml", "\n".join(lines))
        fetcher.write("lib.rs", "")
        if pins := "".join(self._pins()):
            fetcher.write("Cargo.lock", f"version = 3\n{pins}")
        # The host's settings name its registry, while the downloads are kept with the contest.
        hosts = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
        given = [path for path in (hosts / "config", hosts / "config.toml") if path.is_file()]
        cargo = "cargo", *(word for path in given[:1] for word in ("--config", str(path)))
        variables = {"CARGO_HOME": str(fetcher.cache), "CARGO_NET_RETRY": "1"}
        fetcher.run((*cargo, "vendor", "--respect-source-config"), _REFUSED, variables, _offline)
        lock = TomlFile(fetcher.work / "Cargo.lock").read_known(_Lock)
        fetcher.record(f"{each.name} {each.version}" for each in lock.package if each.source)
        fetcher.hand_over("vendor", home / "vendor")
        (home / "config.toml").write_text(
            '[source.crates-io]\nreplace-with = "fetched"\n'
            '[source.fetched]\ndirectory = "cargo/vendor"\n'
        )

    def tidy(self, builder: Builder, run: Command) -> None:
        parts = re.compile(r"((.*/)?target/([^/]+/)?(release|debug)/(deps|build|\.fingerprint))/")
        for folder in {found[1] for found in map(parts.match, builder.files()) if found}:
            builder.discard(builder.folder / folder)

    @cached_property
    def _own(self) -> _Manifest:
        return TomlFile(self.folder / self.manifest).read_known(_Manifest)

    def _program_of(self, bot: Bot) -> str:
        """The name of the main file's program; empty if it is none of Cargo's."""
        manifest, path = self._own, bot.main.removeprefix(self.place)
        for each in manifest.bin:
            if posixpath.normpath(each.path) == path:
                return each.name
        found = re.fullmatch(r"src/bin/([^/]+?)(/main)?\.rs", path)
        return manifest.package.name if path == "src/main.rs" else found[1] if found else ""

    def _manifests(self) -> dict[str, _Manifest]:
        """Its own, its workspace's, and those of the crates in the hand-in that they name."""
        every = [name for name in self.files if PurePosixPath(name).name == "Cargo.toml"]
        names = [name for name in every if self.place.startswith(folder_of(name))]
        found = {}
        for name in names:  # it grows
            found[name] = manifest = TomlFile(self.folder / name).read_known(_Manifest)
            paths = [each.path for _, each in _dependencies(manifest) if each.path]
            self.check_count(paths := paths + manifest.workspace.members)
            for path in paths:
                pattern = posixpath.normpath(f"{folder_of(name)}{path:.200}/Cargo.toml")
                names += [each for each in every if each not in names and fnmatch(each, pattern)]
        return found

    def _crates(self) -> Iterator[tuple[str, str, list[str]]]:
        """Each crate from the registry, with its versions and its features."""
        manifests = self._manifests()
        extras: dict[str, list[str]] = {}  # features that are turned on from elsewhere
        for manifest in manifests.values():
            for key, each in _dependencies(manifest):
                extras.setdefault(key, []).extend(each.features if each.workspace else ())
            for text in (text for texts in manifest.features.values() for text in texts):
                key, _, feature = text.partition("/")
                extras.setdefault(key.rstrip("?"), []).extend([feature] if feature else ())
        for name, manifest in manifests.items():
            for key, each in _dependencies(manifest):
                if each.path or each.workspace:
                    continue
                crate, features = each.package or key, each.features + extras[key]
                is_plain = all(map(_NAME.fullmatch, [crate, *features])) and not each.registry
                if each.git or not (is_plain and _VERSIONS.fullmatch(each.version or "")):
                    raise self.refusal(name, f"{key} {each.git or each.registry or each.version}")
                yield crate, each.version or "", features

    def _pins(self) -> Iterator[str]:
        locks = [name for name in self.files if PurePosixPath(name).name == "Cargo.lock"]
        for name in [name for name in locks if self.place.startswith(folder_of(name))][:1]:
            for each in TomlFile(self.folder / name).read_known(_Lock).package:
                is_plain = _NAME.fullmatch(each.name) and re.fullmatch(
                    r"\d+\.\d+\.\d[\w.+-]*", each.version, re.ASCII
                )
                if each.source == _CRATES_IO and is_plain:
                    keys = msgspec.structs.asdict(each).items()
                    yield "[[package]]\n" + "".join(f'{key} = "{text}"\n' for key, text in keys)


def _dependencies(manifest: _Manifest) -> Iterator[tuple[str, _Dependency]]:
    for tables in manifest, manifest.workspace, *manifest.target.values():
        for table in tables.dependencies, tables.dev_dependencies, tables.build_dependencies:
            for key, each in table.items():
                yield key, _Dependency(each) if isinstance(each, str) else each


def _offline(lines: list[str]) -> str | None:
    """A Cargo that the host has set to be offline says that there is no such crate."""
    return next((line for line in lines if "offline mode" in line), None)
