"""The languages that a hand-in may be in, and how each is built when it has no project."""

import os
import re
from collections.abc import Callable
from html import escape
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bomber.entries.recipe import BUILT, LIBRARIES, PYTHON, WORK, Command, EntryError, Recipe
from bomber.entries.sources import Sources, code_of, folder_of, is_auxiliary
from bomber.entries.tools import answer_of
from bomber.system.compilers import C_COMPILER, LINK_FLAGS, vector_flags

_RUN_BUILT = (f"./{BUILT}",)
_CLASSES = "built-classes"
_C_MAIN, _JAVA_MAIN = re.compile(r"\bmain\s*\("), re.compile(r"\bvoid\s+main\s*\(")
_GO_MAIN = re.compile(r"^func\s+main\s*\(", re.MULTILINE)
_CSHARP_MAIN = re.compile(r"\bstatic\s[\w\s<>.]{1,60}\sMain\s*\(")
# A file with no class around its statements is a main file too.
_CSHARP_START = re.compile(
    rf"{_CSHARP_MAIN.pattern}|^(?:while|for|var|int|string|Console\.)\b", re.MULTILINE
)
_READLINE = "built-readline.cjs"
_READLINE_SOURCE = """\
// CodinGame gives a JavaScript bot these three.
const fs = require("node:fs");
let unread = Buffer.alloc(0);
globalThis.readline = () => {
  while (!unread.includes(10)) {
    const chunk = Buffer.alloc(65536);
    const size = fs.readSync(0, chunk);
    if (size === 0) process.exit(0);
    unread = Buffer.concat([unread, chunk.subarray(0, size)]);
  }
  const line = unread.subarray(0, unread.indexOf(10));
  unread = unread.subarray(line.length + 1);
  return line.toString().replace(/\\r$/, "");
};
globalThis.print = console.log;
globalThis.printErr = console.error;
"""


class Bot(NamedTuple):
    """A main file, among the files of its entry."""

    folder: Path
    main: str
    sources: Sources  # those in its language
    files: list[str]  # all


class Language(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    main_sign: re.Pattern[str] | None  # what a main file has; None for a script
    input_sign: str  # what a file that reads the bot's input has
    recipe: Callable[[Bot], Recipe]
    headers: tuple[str, ...] = ()


def _python(bot: Bot) -> Recipe:
    """A file that imports its own package must be run as a module of it."""
    parts = PurePosixPath(bot.main).with_suffix("").parts
    imports = re.findall(r"^(?:from|import)[ \t]+(\.|\w+)", bot.sources[bot.main], re.MULTILINE)
    folder = folder_of(bot.main)
    # A module or a package beside it may have its folder's name.
    packages = {
        name
        for name in imports
        if not {f"{folder}{name}.py", f"{folder}{name}/__init__.py"} & bot.sources.keys()
    }
    starts = [n for n, part in enumerate(parts[:-1]) if part in packages]
    if "." in imports and parts[:-1] and not starts:
        starts = [len(parts) - 2]
    if not starts or not all(part.isidentifier() for part in parts[starts[-1] :]):
        return Recipe((PYTHON, f"./{bot.main}"))
    root, module = "/".join(parts[: starts[-1]]), ".".join(parts[starts[-1] :])
    if not root:
        return Recipe((PYTHON, "-m", module))
    return Recipe(
        python_line(root, f"import runpy; runpy.run_module({module!r}, None, '__main__')")
    )


def python_line(root: str, code: str) -> Command:
    """Runs `code` with the modules in the folder `root`."""
    return PYTHON, "-c", f"import sys; sys.path.insert(0, {root or '.'!r}); {code}"


def _javascript(bot: Bot) -> Recipe:
    return node_recipe(bot.sources, f"./{bot.main}")


def node_recipe(sources: Sources, *arguments: str) -> Recipe:
    if any(re.search(r"(?<![.\w])readline\(\)", text) for text in sources.values()):
        return Recipe(
            ("node", "-r", f"./{_READLINE}", *arguments), files={_READLINE: _READLINE_SOURCE}
        )
    return Recipe(("node", *arguments))


def _typescript(bot: Bot) -> Recipe:
    raise EntryError(f"{bot.main} is TypeScript, which needs a package.json that builds or runs it")


def _c_or_cpp(bot: Bot) -> Recipe:
    includes = (re.findall(r'#\s*include\s*"([^"\n]+)"', text) for text in bot.sources.values())
    included = {PurePosixPath(name).name for names in includes for name in names}
    parts = [
        f"./{name}"
        for name, text in bot.sources.items()
        if PurePosixPath(name).name not in included
        and not (is_auxiliary(name) or _C_MAIN.search(code_of(text)))
    ]
    main, flags = f"./{bot.main}", ("-O2", *vector_flags(), "-pthread", "-I.", "-Iinclude")
    c, cpp = (C_COMPILER, *flags, "-x", "c"), ("c++", "-std=gnu++20", *flags, "-x", "c++")
    output = "-o", BUILT, *LINK_FLAGS

    def is_c(name: str) -> bool:
        return name.lower().endswith(".c")

    def way(*files: str) -> tuple[Command, ...]:
        if all(map(is_c, files)):
            return ((*c, *files, "-lm", *output),)
        objects = {name: f"{WORK}/{n}.o" for n, name in enumerate(filter(is_c, files))}
        rest = [name for name in files if name not in objects]
        rest += ["-x", "none", *objects.values()] if objects else []
        return *((*c, "-c", *(name, "-o", made)) for name, made in objects.items()), (
            *cpp,
            *rest,
            *output,
        )

    # The main file may be a bundle of the others. C++ may call C with no `extern "C"`.
    ways = [way(main, *parts), way(main)]
    if not all(map(is_c, [main, *parts])):
        ways.append(((*cpp, main, *parts, *output),))
    return Recipe(_RUN_BUILT, tuple(dict.fromkeys(ways)))


def _java(bot: Bot) -> Recipe:
    files, renames = dict[str, str](), list[tuple[str, str]]()
    for name, text in bot.sources.items():
        if name != bot.main and is_auxiliary(name):
            continue
        # javac wants the file named after its public class, and uploads are often renamed.
        public = re.search(r"^public\s+(?:final\s+)?class\s+(\w{1,200})", code_of(text), re.M)
        proper = f"{folder_of(name)}{public[1]}.java" if public else name
        is_taken = os.path.lexists(bot.folder / proper) or any(proper == to for _, to in renames)
        if not is_taken:
            renames.append((name, proper))
        files[name] = f"./{name if is_taken else proper}"
    name = java_class(bot.main, bot.sources[bot.main])
    depth = name.count(".")
    root = "/".join(bot.main.split("/")[: -1 - depth]) or "."
    libraries = os.pathsep.join(java_libraries(bot.files))
    javac = "javac", "-J-Xmx1g", "-encoding", "UTF-8", "-cp", libraries, "-d", _CLASSES
    # The second way leaves out what the main class does not use, such as a copy of itself.
    ways = ((*javac, *files.values()),), ((*javac, "-sourcepath", f"./{root}", files[bot.main]),)
    resources = f"{folder_of(root)}resources"
    class_path = os.pathsep.join([_CLASSES, resources, root, libraries])
    return Recipe(("java", "-cp", class_path, name), ways[: len(files)], "", tuple(renames))


def java_class(name: str, text: str) -> str:
    """The full name of the class that has `main`."""
    code = code_of(text)
    before_main = _JAVA_MAIN.split(code)[0]
    classes = re.findall(r"^(?:public\s+|final\s+){0,2}class\s+(\w+)", before_main, re.MULTILINE)
    package = re.findall(r"^[ \t]*package\s+([\w.]+)", code, re.MULTILINE)[:1]
    return ".".join([*package, classes[-1] if classes else PurePosixPath(name).stem])


def java_libraries(files: list[str]) -> list[str]:
    """The jars that were fetched, and those in any folder `lib` or `libs`."""
    folders = {folder_of(name) for name in files if re.search(r"(^|/)libs?/[^/]+\.jar$", name)}
    return [f"{folder}*" for folder in (f"{LIBRARIES}/", *sorted(folders))]


def _rust(bot: Bot) -> Recipe:
    flags = "--edition=2021", "-O", "--crate-name=bot", "-o", BUILT
    return Recipe(_RUN_BUILT, ((("rustc", *flags, f"./{bot.main}"),),))


def _go(bot: Bot) -> Recipe:
    build = "go", "build", "-o", BUILT
    ways = ((*build, *(f"./{name}" for name in go_files(bot))),), ((*build, f"./{bot.main}"),)
    return Recipe(_RUN_BUILT, tuple(dict.fromkeys(ways)))


def go_files(bot: Bot) -> list[str]:
    """The main file, and the rest of its package but for other main files."""
    beside = [name for name in bot.sources if folder_of(name) == folder_of(bot.main)]
    rest = [name for name in beside if not _GO_MAIN.search(bot.sources[name])]
    return [bot.main, *(name for name in rest if not name.endswith("_test.go"))]


def _csharp(bot: Bot) -> Recipe:
    parts = [
        name
        for name, text in bot.sources.items()
        if not (is_auxiliary(name) or _CSHARP_START.search(code_of(text)))
    ]
    projects: dict[str, str] = {}
    for files in dict.fromkeys([(bot.main, *parts), (bot.main,)]):
        items = "".join(f'<Compile Include="../../{escape(name)}"/>' for name in files)
        projects[f"{WORK}/{len(projects)}/bot.csproj"] = (
            '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType>'
            "<ImplicitUsings>true</ImplicitUsings><AllowUnsafeBlocks>true</AllowUnsafeBlocks>"
            f"</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>"
        )
    return dotnet_recipe(bot, *projects)._replace(run=("dotnet", "./built/bot.dll"), files=projects)


def dotnet_recipe(bot: Bot, *projects: str) -> Recipe:
    """Builds into `built/`, for the host's .NET: any other would have to be downloaded."""
    framework = dotnet_framework()
    settings = (
        "UseAppHost=false",
        "InvariantGlobalization=true",
        f"TargetFramework={framework}",
        f"TargetFrameworks={framework}",
    )
    flags = "-c", "Release", "-o", "built", "--disable-build-servers", "-m:1"
    build = "dotnet", "build", *flags, *(f"-p:{each}" for each in settings)
    pins = (name for name in bot.files if PurePosixPath(name).name == "global.json")
    renames = tuple((name, f"{name}.unused") for name in pins)
    return Recipe((), tuple(((*build, f"./{name}"),) for name in projects), "", renames)


def dotnet_framework() -> str:
    return f"net{answer_of('dotnet', '--version').partition('.')[0]}.0"


_SCRIPT_INPUT = r"play_(?:u3tp|frames|tcp)|stdin|input\(|readline|socket|net\b|open\(0"

PYTHON_LANGUAGE = Language("Python", (".py",), None, _SCRIPT_INPUT, _python)
JAVASCRIPT = Language("JavaScript", (".js", ".mjs", ".cjs"), None, _SCRIPT_INPUT, _javascript)
TYPESCRIPT = Language("TypeScript", (".ts",), None, _SCRIPT_INPUT, _typescript)
C_FAMILY = Language(
    "C or C++",
    (".cpp", ".cc", ".cxx", ".c"),
    _C_MAIN,
    r"cin\b|scanf|stdin|STDIN|getchar|gets\b|\bread\s*\(|socket",
    _c_or_cpp,
    (".h", ".hpp"),
)
JAVA = Language("Java", (".java",), _JAVA_MAIN, r"System\s*\.\s*(in|console)\b|Socket", _java)
RUST = Language("Rust", (".rs",), re.compile(r"\bfn\s+main\b"), r"stdin|TcpStream", _rust)
GO = Language("Go", (".go",), _GO_MAIN, r"Stdin|\.Scan|net\.Dial", _go)
CSHARP = Language("C#", (".cs",), _CSHARP_START, r"Read(Line)?\(|Console\.(In|Open)|Tcp", _csharp)

LANGUAGES = PYTHON_LANGUAGE, JAVASCRIPT, TYPESCRIPT, C_FAMILY, JAVA, RUST, GO, CSHARP
_SUFFIXES = (".sh", *(suffix for each in LANGUAGES for suffix in each.suffixes + each.headers))


def is_source_name(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)
