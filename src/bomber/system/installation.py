"""This copy of bomber, a package or the single executable: how to run it, and how to add to it."""

import os
import shutil
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

IS_EXECUTABLE = hasattr(sys.modules["__main__"], "__compiled__")  # Nuitka's mark
IS_UNIX = sys.platform != "win32"
PROGRAM_SUFFIX = "" if IS_UNIX else ".exe"
BOT_PYTHON = "python3" if IS_EXECUTABLE else sys.executable


def user_cache() -> Path:
    """A folder of the user's for what can be made again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "bomber").absolute()


def own_command(module: str = "") -> tuple[str, ...]:
    """Runs bomber, or the `main` of one of its modules. wheels/executable.py reads the words."""
    # -P keeps a user's random.py, in the working directory, from replacing Python's.
    return sys.executable, "-P", "-m", *(("bomber.system.start", module) if module else ("bomber",))


def own_engine_words(command: Sequence[str]) -> Sequence[str]:
    """The game and its flags, if `command` runs `bomber engine`; else nothing."""
    if "-m" in command[:3]:  # as in `python -m bomber`
        command = command[command.index("-m") + 1 :]
    is_ours = len(command) > 1 and Path(command[0]).stem == "bomber" and command[1] == "engine"
    return command[2:] if is_ours else ()


def quick_command(module: str) -> tuple[str, ...]:
    """Like `own_command`, for a module whose `main` needs no other package. It starts sooner."""
    if IS_EXECUTABLE:
        return own_command(module)
    root = str(Path(__file__).parents[2])
    code = f"import sys; sys.path.append({root!a}); from {module} import main; main()"
    return sys.executable, "-P", "-S", "-c", code


def user_packages() -> list[str]:
    """The folder of `pip install --user`, if this Python uses it. bomber may be there too."""
    site = sys.modules.get("site")
    return [site.USER_SITE] if site and getattr(site, "USER_SITE", None) in sys.path else []


def typed_command() -> tuple[str, ...]:
    """The shortest command that a user can type to run this copy from any directory."""
    import sysconfig

    script = Path(sysconfig.get_path("scripts"), f"bomber{PROGRAM_SUFFIX}")
    program = Path(sys.argv[0]) if IS_EXECUTABLE else script
    found = shutil.which("bomber")
    if found and Path(found).resolve() == program.resolve():
        return ("bomber",)
    return (str(program.resolve()),) if IS_EXECUTABLE else own_command()


@cache
def source_digest() -> str:
    """Tells apart copies of bomber that may play differently, even under one version number."""
    from hashlib import sha256

    package, digest = Path(__file__).parents[1], sha256()
    for path in sorted(package.rglob("*")):
        # An editable install keeps cli/ in another place.
        if path.suffix in (".py", ".pyi", ".net") and not path.is_relative_to(package / "cli"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def how_to_add(extra: str) -> str:
    """The end of a message about a missing extra."""
    if IS_EXECUTABLE:
        return f"the executable has no extras: install a wheel or a clone with `[{extra}]`"
    from importlib.metadata import distribution

    from bomber.system.programs import shell_line

    # An environment that uv made has no pip. Both keep the bomber that is installed.
    if (distribution("bomber").read_text("INSTALLER") or "").strip() == "uv":
        install = ["uv", "pip", "install", "--python", sys.executable]
    else:
        install = [sys.executable, "-m", "pip", "install"]
    return f"run: {shell_line([*install, f'bomber[{extra}]'])}"
