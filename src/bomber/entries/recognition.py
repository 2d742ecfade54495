"""Tells from a folder's files how to build and run the bot in it."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from bomber.entries import starters
from bomber.entries.files import walk
from bomber.match.spec import BotSpec
from bomber.system.compilers import C_COMPILER, LINK_FLAGS
from bomber.system.installation import PROGRAM_SUFFIX
from bomber.system.programs import is_program

PYTHON = "{python}"  # stands for the Python that runs bomber, wherever that is by then

_BUILT, _CLASSES = f"built-bot{PROGRAM_SUFFIX}", "built-classes"
_RUN_BUILT = (f"./{_BUILT}",)
_READ_BYTES, _ALL_READ_BYTES = 1 << 20, 16 << 20
_USUAL_NAMES = "main", "__main__", "bot", "index", "player"
_NOT_THE_BOT = re.compile(
    r"(^|/)(tests?[/_.]|conftest|setup\.py|build\.rs|target/|v?env/)|[_.]test\."
)
_IMPORT = re.compile(r"^[ \t]*(?:import|from)\b.*|\brequire\(.*", re.MULTILINE)
_READS_INPUT = re.compile(r"play_(?:u3tp|frames|tcp)|stdin|input\(|readline|socket|net\b|open\(0")
_COMMENTS = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)

Sources = dict[str, str]  # the text of each file, by its relative path


class UnrecognisedError(Exception):
    pass


class Recipe(NamedTuple):
    language: str
    run: tuple[str, ...]
    build: tuple[str, ...] = ()
    renames: tuple[tuple[str, str], ...] = ()  # of files, each from and to, before the build


class _Doubts(NamedTuple):
    """What speaks against a file being the main one, the weightiest first. The least wins."""

    reads_no_input: bool
    depth: int
    has_unusual_name: bool
    is_module: bool
    place_among_names: int


class _Language(NamedTuple):
    suffixes: tuple[str, ...]
    main_sign: re.Pattern[str] | None  # what the main file has; None for a script
    recipe: Callable[[Path, str, Sources], Recipe]  # from the folder, the main file and all files


def runnable_bot(bot: BotSpec) -> BotSpec:
    """The bot, with today's Python in the place of PYTHON."""
    command = tuple(starters.PYTHON if word == PYTHON else word for word in bot.command)
    return replace(bot, command=command)


def is_source_name(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def read_sources(folder: Path) -> Sources:
    sources, room = {}, _ALL_READ_BYTES
    for path in walk(folder):
        name = path.relative_to(folder).as_posix()
        if is_source_name(name) and "node_modules/" not in name and path.is_file():
            with path.open("rb") as file:
                data = file.read(min(_READ_BYTES, room))
            sources[name], room = data.decode("utf-8-sig", "replace"), room - len(data)
    return sources


def recognise(folder: Path, sources: Sources) -> Recipe:
    """Work out how to build and run the bot in `folder`."""
    rated = [(*each, kind) for kind in _LANGUAGES for each in _mains(kind, _own(kind, sources))]
    best = min((doubts for doubts, _, _ in rated), default=None)
    found = [(main, kind) for doubts, main, kind in rated if doubts == best]
    if len(found) == 1:
        [(main, kind)] = found
        return kind.recipe(folder, main, _own(kind, sources))
    if found:
        names = ", ".join(main for main, _ in found[:8])
        raise UnrecognisedError(f"it is not clear which file is the bot: {names}")
    files = [
        PurePosixPath(*path.relative_to(folder).parts) for path in walk(folder) if path.is_file()
    ]
    programs = [Recipe("Java", ("java", "-jar", f"./{f}")) for f in files if f.suffix == ".jar"]
    programs += [Recipe("a program", (f"./{f}",)) for f in files if is_program(folder / f)]
    if not programs and any(file.suffix.lower() == ".zip" for file in files):
        raise UnrecognisedError("it is a zip inside a zip or a folder; hand in the inner one")
    if len(programs) != 1:
        raise UnrecognisedError("it has no main file in Python, JavaScript, C++, C, Java or Rust")
    return programs[0]


def _own(kind: _Language, sources: Sources) -> Sources:
    return {name: text for name, text in sources.items() if name.lower().endswith(kind.suffixes)}


def _mains(kind: _Language, sources: Sources) -> Iterator[tuple[_Doubts, str]]:
    """The name of each file that could be the main one, after the doubts about it."""
    names = [name for name in sources if not _NOT_THE_BOT.search(name.lower())] or [*sources]
    imports = {name: set[str]() for name in names}
    if kind.main_sign:
        names = [name for name in names if kind.main_sign.search(_code(sources[name]))]
    else:
        for name, words in imports.items():
            words.update(re.findall(r"\w+", " ".join(_IMPORT.findall(sources[name]))))
            words.discard(PurePath(name).stem)
    imported = set[str]().union(*imports.values())
    readers = {name for name in names if kind.main_sign or _READS_INPUT.search(sources[name])}
    reading_modules = {PurePath(name).stem for name in readers}
    for name in names:
        stem = PurePath(name).stem
        reads = name in readers or not imports[name].isdisjoint(reading_modules)
        is_usual = stem.lower() in _USUAL_NAMES
        place = _USUAL_NAMES.index(stem.lower()) if is_usual else len(_USUAL_NAMES)
        is_module = stem in imported and "__main__" not in sources[name]
        yield _Doubts(not reads, name.count("/"), not is_usual, is_module, place), name


def _code(text: str) -> str:
    return _COMMENTS.sub("", text)


def _python(folder: Path, main: str, sources: Sources) -> Recipe:
    return Recipe("Python", (PYTHON, f"./{main}"))


def _javascript(folder: Path, main: str, sources: Sources) -> Recipe:
    return Recipe("JavaScript", ("node", f"./{main}"))


def _c_or_cpp(folder: Path, main: str, sources: Sources) -> Recipe:
    includes = (re.findall(r'#\s*include\s*"([^"\n]+)"', text) for text in sources.values())
    included = {PurePath(name).name for names in includes for name in names}
    parts = [
        name
        for name, text in sources.items()
        if PurePath(name).name not in included
        and not (_NOT_THE_BOT.search(name.lower()) or _C_MAIN.search(_code(text)))
    ]
    files = [f"./{name}" for name in dict.fromkeys([main, *parts])]
    flags = "-O2", "-pthread", "-I.", "-Iinclude", "-o", _BUILT
    if all(name.lower().endswith(".c") for name in files):
        return Recipe("C", _RUN_BUILT, (C_COMPILER, *flags, "-x", "c", *files, "-lm", *LINK_FLAGS))
    build = "c++", "-std=gnu++20", *flags, "-x", "c++", *files, *LINK_FLAGS
    return Recipe("C++", _RUN_BUILT, build)


def _java(folder: Path, main: str, sources: Sources) -> Recipe:
    files, renames = [], []
    for name, text in sources.items():
        if name != main and _NOT_THE_BOT.search(name.lower()):
            continue
        # javac wants the file named after its public class, and uploads are often renamed.
        public = re.search(r"^public\s+(?:final\s+)?class\s+(\w{1,200})", _code(text), re.MULTILINE)
        proper = PurePath(name).with_name(f"{public[1]}.java") if public else PurePath(name)
        if (folder / proper).exists() or f"./{proper.as_posix()}" in files:
            proper = PurePath(name)
        else:
            renames.append((name, str(proper)))
        files.append(f"./{proper.as_posix()}")
    code = _code(sources[main])
    before_main = _JAVA_MAIN.split(code)[0]
    classes = re.findall(r"^(?:public\s+|final\s+){0,2}class\s+(\w+)", before_main, re.MULTILINE)
    package = re.findall(r"^[ \t]*package\s+([\w.]+)", code, re.MULTILINE)[:1]
    name = ".".join([*package, classes[-1] if classes else PurePath(main).stem])
    build = "javac", "-J-Xmx1g", "-encoding", "UTF-8", "-d", _CLASSES, *files
    return Recipe("Java", ("java", "-cp", _CLASSES, name), build, tuple(renames))


def _rust(folder: Path, main: str, sources: Sources) -> Recipe:
    flags = "--edition=2021", "-O", "--crate-name=bot", "-o", _BUILT
    return Recipe("Rust", _RUN_BUILT, ("rustc", *flags, f"./{main}"))


_C_MAIN = re.compile(r"\bmain\s*\(")
_JAVA_MAIN = re.compile(r"\bvoid\s+main\s*\(")
_LANGUAGES = (
    _Language((".py",), None, _python),
    _Language((".js", ".mjs", ".cjs"), None, _javascript),
    _Language((".cpp", ".cc", ".cxx", ".c"), _C_MAIN, _c_or_cpp),
    _Language((".java",), _JAVA_MAIN, _java),
    _Language((".rs",), re.compile(r"\bfn\s+main\b"), _rust),
)
_SUFFIXES = (".h", ".hpp", ".sh", *(suffix for kind in _LANGUAGES for suffix in kind.suffixes))
