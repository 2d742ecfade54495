"""requirements.txt and pyproject.toml. Only wheels are fetched: a source package runs its code."""

import os
import posixpath
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import msgspec

from bomber.entries.building import Builder
from bomber.entries.fetching import Fetcher, RefusedError, TooLargeError
from bomber.entries.languages import PYTHON_LANGUAGE, Bot, python_line
from bomber.entries.projects.project import Project, refusal_at
from bomber.entries.recipe import Command, EntryError, Recipe
from bomber.entries.sources import folder_of, read_start
from bomber.system.installation import BOT_PYTHON
from bomber.toml_file import TomlFile

_VERSION = r"(?:[=~!<>]=|===|[<>])\s*[\w.*+!-]+\s*"
_REQUIREMENT = re.compile(
    rf"(?P<name>[a-z\d][\w.-]*)\s*(\[[\w\s,.-]*\]\s*)?(\(?\s*{_VERSION}(,\s*{_VERSION})*\)?\s*)?"
    r"""(;[\w\s.'"()<>=!~*-]+)?""",
    re.ASCII | re.IGNORECASE,
)
_ARCHIVE = re.compile(r"\.(whl|zip|tar|t?gz|t?bz2?|t?xz|t?lz|lzma)$", re.IGNORECASE)
_INCLUDE = re.compile(r"(?:-r\s*|--requirement[\s=]+)(.+)")
_ITSELF = re.compile(r"((-e|--editable)\s*)?\.(/|\[.*\])?$")
_SKIPPED = re.compile(r"-[ifc]|--(?!editable)")  # settings of pip, which are the host's to choose
_REFUSED = r"No matching distribution|ERROR: Cannot install|Invalid requirement|\.Invalid[A-Z]\w+: "
_OUTAGE = re.compile(r"Could not fetch URL \S+ (?!404).*")


class _Poetry(msgspec.Struct):
    dependencies: dict[str, object] = {}
    scripts: dict[str, object] = {}


class _Tools(msgspec.Struct):
    poetry: _Poetry = msgspec.field(default_factory=_Poetry)


class _Table(msgspec.Struct):
    dependencies: list[str] = []
    scripts: dict[str, str] = {}


class _Pyproject(msgspec.Struct):
    project: _Table = msgspec.field(default_factory=_Table)
    tool: _Tools = msgspec.field(default_factory=_Tools)


class Python(Project):
    name, manifests = "pip", r"(?i:requirements\.txt)|pyproject\.toml"
    sample = "requirements.txt", "NAME"
    languages, is_compiled = (PYTHON_LANGUAGE,), False
    _wheels: list[str] | None = None

    def named(self, bots: list[Bot]) -> list[Bot]:
        return [bot for bot in bots if self._script_in(bot)]

    def recipe(self, bots: list[Bot]) -> Recipe | None:
        return self._script_in(bots[0]) if len(bots) == 1 else None

    def fetch(self, start: Callable[[], Fetcher], builder: Builder, run: Command) -> None:
        wanted = {text: name for name, text in self._requirements()}
        self.check_count(wanted)
        if not wanted:
            return
        try:
            _download(fetcher := start(), wanted)
        except TooLargeError:
            # A list often has what trained the bot too, such as PyTorch.
            imported = self._imported_by(run)
            needed = [text for text, name in wanted.items() if _module_of(name) in imported]
            if not imported or len(needed) == len(wanted):
                raise
            builder.say(f"{self.manifest} names too much, so only what the bot imports is fetched.")
            if not needed:
                return
            _download(fetcher := start(), needed)
        wheels = builder.work / "wheels"
        (fetcher.work / "wheels").mkdir(exist_ok=True)
        fetcher.hand_over("wheels", wheels)
        self._wheels = sorted(path.name for path in wheels.iterdir())
        fetcher.record(" ".join(name.split("-")[:2]) for name in self._wheels)
        # Beside the script, they are found with no setting, on any machine.
        scripts = (builder.folder / word for word in run if word.lower().endswith(".py"))
        own = (path.parent for path in scripts if os.path.isfile(path) and builder.holds(path))
        target = next(own, builder.folder)
        builder.variables |= {
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": wheels.as_uri(),
            "PIP_TARGET": str(target),
            "PIP_ROOT_USER_ACTION": "ignore",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        }

    def install(self, builder: Builder) -> None:
        if self._wheels:
            wheels = (str(builder.work / "wheels" / name) for name in self._wheels)
            builder.run((BOT_PYTHON, "-P", "-m", "pip", "install", "-q", "--no-deps", *wheels))

    @cached_property
    def _pyproject(self) -> _Pyproject:
        paths = self.own(r"pyproject\.toml")
        return TomlFile(self.folder / paths[0]).read_known(_Pyproject) if paths else _Pyproject()

    def _script_in(self, bot: Bot) -> Recipe | None:
        """How to call the project's one script, if that is in the bot's main file."""
        table = self._pyproject
        scripts = [*(table.project.scripts or table.tool.poetry.scripts).values()]
        entry = re.fullmatch(r"([\w.]+):(\w+)", str(scripts[0])) if len(scripts) == 1 else None
        for root in (self.place, f"{self.place}src/") if entry else ():
            if entry and bot.main == f"{root}{entry[1].replace('.', '/')}.py":
                return Recipe(python_line(root, f"from {entry[1]} import {entry[2]} as m; m()"))
        return None

    def _imported_by(self, run: Command) -> set[str]:
        """The names in the imports of the script, and of the modules of its own that those name."""
        names = [word.removeprefix("./") for word in run if word.removeprefix("./") in self.files]
        imported: set[str] = set()
        modules = {name for name in self.files if name.endswith(".py")}
        for name in names:  # it grows
            lines = re.findall(r"(?m)^[ \t]*(?:import|from)\b.*", read_start(self.folder / name))
            imported.update(re.findall(r"\w+", " ".join(lines).lower()))
            own = {each for each in modules if imported.intersection(each.lower()[:-3].split("/"))}
            names += sorted(own)
            modules -= own
        return imported

    def _requirements(self) -> Iterator[tuple[str, str]]:
        """Each one's name and text. requirements.txt goes before pyproject.toml."""
        listed = self.own(r"requirements\.txt")
        for place, text in self._lines(listed[:1]) if listed else self._declared():
            # A registry's `bomber` would be another version than the host's, or a stranger's.
            if _module_of(re.split(r"[^\w.-]", text)[0]) in {"bomber", *sys.stdlib_module_names}:
                continue
            found = _REQUIREMENT.fullmatch(text) if len(text) < 500 else None
            if not found or _ARCHIVE.search(found["name"]):
                raise refusal_at(place, text)
            yield found["name"], text

    def _lines(self, names: list[str]) -> Iterator[tuple[str, str]]:
        for name in names:  # it grows
            for number, line in enumerate(self.text(name).split("\n"), 1):
                text = re.sub(r"(^|\s)(#|--hash).*|\\\s*$", "", line).strip()
                if included := _INCLUDE.fullmatch(text):
                    other = posixpath.normpath(folder_of(name) + included[1])
                    if other not in self.files:
                        raise EntryError(f"{name}:{number}: {other:.200} is not in the hand-in")
                    names += [] if other in names else [other]
                elif _ITSELF.match(text):
                    yield from self._declared()
                elif text and not _SKIPPED.match(text):
                    yield f"{name}:{number}", text

    def _declared(self) -> Iterator[tuple[str, str]]:
        table = self._pyproject
        yield from ((self.manifest, text.strip()) for text in table.project.dependencies)
        for name, spec in table.tool.poetry.dependencies.items():
            version = spec.get("version", spec) if isinstance(spec, dict) else spec
            if name != "python":
                yield self.manifest, name + _poetry_range(str(version).strip())


def _download(fetcher: Fetcher, requirements: Iterable[str]) -> None:
    log = fetcher.work / "log"

    def outage(lines: list[str]) -> str | None:
        found = _OUTAGE.search(log.read_text("utf-8", "replace") if log.exists() else "")
        return found[0] if found else None

    settings = "--only-binary=:all:", "--retries=2", "--no-input", "--disable-pip-version-check"
    paths = "--dest=wheels", f"--cache-dir={fetcher.cache}", f"--log={log}"
    pip = BOT_PYTHON, "-P", "-m", "pip", "download", *settings, *paths
    try:
        fetcher.run((*pip, *sorted(requirements)), _REFUSED, {}, outage)
    except RefusedError as error:
        raise RefusedError(f"{error} (only wheels for the host's Python are taken)") from None


def _module_of(package: str) -> str:
    return package.lower().replace("-", "_")


def _poetry_range(text: str) -> str:
    """Poetry's ^1.2 and ~1.2, as pip writes them."""
    if not (found := re.fullmatch(r"([~^])\s*(\d{1,9}(?:\.\d{1,9}){0,3})", text)):
        return "" if text == "*" else f"=={text}" if text[:1].isdigit() else text
    parts = found[2].split(".")
    first = next((n for n, part in enumerate(parts) if int(part)), len(parts) - 1)
    kept = parts[:2] if found[1] == "~" else parts[: first + 1]
    return f">={found[2]},=={'.'.join(kept)}.*"
