"""The files of a first bot or engine, and the commands that play it."""

import json
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from bomber.errors import BomberError, InputError
from bomber.system.installation import IS_EXECUTABLE, typed_command

_TEMPLATES = Path(__file__).parent / "templates"
_PYTHON = "python3" if IS_EXECUTABLE else sys.executable


@dataclass(frozen=True)
class _Language:
    main: str  # the file that speaks the protocol
    strategy: str  # the file that holds a Bomberman strategy
    run: tuple[str, ...]
    build: tuple[str, ...] = ()

    @property
    def tool(self) -> str:
        return (self.build or self.run)[0]


LANGUAGES = {
    "python": _Language("bot.py", "bot.py", (_PYTHON, "bot.py")),
    "javascript": _Language("main.mjs", "bot.mjs", ("node", "main.mjs")),
    "cpp": _Language(
        "main.cpp", "bot.hpp", ("./bot",), ("c++", "-std=c++17", "-O2", "-o", "bot", "main.cpp")
    ),
    "java": _Language(
        "Main.java",
        "Bot.java",
        ("java", "-cp", "classes", "Main"),
        ("javac", "-d", "classes", "Main.java"),
    ),
    "rust": _Language(
        "main.rs", "bot.rs", ("./bot",), ("rustc", "--edition=2021", "-O", "-o", "bot", "main.rs")
    ),
}
PROTOCOLS = {"bomberman": ("frames", "tcp"), "u3t": ("u3tp",), "engine": ("frames",)}


@dataclass(frozen=True)
class Starter:
    files: dict[str, str]  # by name; the first is the one to edit
    commands: list[tuple[str, ...]]  # to run in its directory, in order
    tool: str  # the compiler or interpreter that they need
    built: str | None = None  # what they write


def make_starter(game: str, language: str, protocol: str | None) -> Starter:
    protocol = protocol or PROTOCOLS[game][0]
    if protocol not in PROTOCOLS[game]:
        choices = " or ".join(PROTOCOLS[game])
        raise InputError(f"--protocol: the {game} starter speaks {choices}, not {protocol}")
    if game != "engine":
        return _bot(game, language, protocol)
    if language != "python":
        raise InputError(f"--language: the engine starter is in python, not {language}")
    return _engine()


def write_starter(starter: Starter, directory: Path) -> None:
    """Write every file, with a README that keeps the commands, or none if a name is taken."""
    commands = "".join(f"    {shlex.join(command)}\n" for command in starter.commands)
    readme = f"Edit {next(iter(starter.files))}, then run these in this directory:\n\n{commands}"
    files = starter.files | {"README.md": readme}
    names = filter(None, [*files, starter.built])
    if taken := [name for name in names if os.path.lexists(directory / name)]:
        raise InputError(
            f"{directory}: it already has {', '.join(taken)}, so nothing was written;"
            " name a new directory"
        )
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{directory}: cannot make this directory: {error.strerror}") from None
    for name, text in files.items():
        try:
            with (directory / name).open("x", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise BomberError(f"{directory / name}: {error.strerror}") from None


def _bot(game: str, name: str, protocol: str) -> Starter:
    language, bomber = LANGUAGES[name], typed_command()
    files = {}
    if game == "bomberman":
        files[language.strategy] = _template(name, game, language.strategy)
    if language.main not in files:
        files[language.main] = _template(name, protocol, language.main)
    run = shlex.join(language.run)
    if protocol == "frames":
        bot, config = f"frames-full:{run}", "game.cfg"
        engine = "bomber engine bomberman --format full --rules modern --size 15x13"
        files[config] = _dispatch_config(engine, run, "bomber bot simple")
        play = (*bomber, "dispatch", config, "display")
    else:
        bot, config = f"{protocol}:{run}", "tournament.toml"
        bot += " {host} {port}" if protocol == "tcp" else ""
        files[config] = _tournament(game, bot)
        play = (*bomber, "tournament", config)
    rules = ("--rules", "modern") if game == "bomberman" else ()  # as in its config
    commands = [*filter(None, [language.build]), (*bomber, "check", *rules, game, bot), play]
    built = language.build[-2] if language.build else None
    return Starter(files, commands, language.tool, built)


def _engine() -> Starter:
    bomber = typed_command()
    files = {name: _template("engine", Path(name).stem, name) for name in ("engine.py", "bot.py")}
    engine, bot = (shlex.join((_PYTHON, name)) for name in files)
    files["game.cfg"] = _dispatch_config(engine, bot, bot)
    check = (*bomber, "check", f"engine:{engine}", f"frames:{bot}")
    return Starter(files, [check, (*bomber, "dispatch", "game.cfg", "display")], _PYTHON)


def _template(folder: str, subject: str, file_name: str) -> str:
    return (_TEMPLATES / folder / subject).with_suffix(Path(file_name).suffix).read_text("utf-8")


def _dispatch_config(*commands: str) -> str:
    heading = "# The first line is the game engine. Each other line is a bot, in seat order."
    return "\n".join([heading, *commands, ""])


def _tournament(game: str, bot: str) -> str:
    settings = 'rules = "modern"\nsize = "15x13"\n' if game == "bomberman" else ""
    rival = "simple" if game == "bomberman" else "random"
    # A JSON string is also a TOML string.
    return (
        f'game = "{game}"\n{settings}games = 4\n\n'
        f'[[entrants]]\nname = "mine"\nbot = {json.dumps(bot, ensure_ascii=False)}\n\n'
        f'[[entrants]]\nbot = "{rival}"\n'
    )
