"""Takes programs' files to another machine, and points their commands at the copies."""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bomber.contest.executors.job import UnfitEntrantError
from bomber.contest.game_files import game_files
from bomber.contest.plan import League, Plan
from bomber.errors import BomberError, InputError
from bomber.system.program_files import named_paths
from bomber.system.programs import Program, is_installed

MOST_BYTES = 512 << 20
MOST_FILES = 100_000


class Shipment(msgspec.Struct, frozen=True):
    plan: Plan
    origin: str  # the directory that the plan's relative paths start from
    files: dict[str, tuple[int, bytes]]  # by absolute path: the mode, and the content or target
    manifests: list[list[str]]  # the paths of each entrant's files, then of the game's


def pack(plan: Plan) -> Shipment:
    files: list[Iterable[tuple[str, os.stat_result]]] = [
        _files(bot.program) if bot.program else () for bot in plan.entrants
    ]
    files.append((path, os.stat(path)) for path in _files_of_game(plan))
    shipment = Shipment(plan, os.getcwd(), {}, [[] for _ in files])
    # Many entries have the same libraries, and a pickle holds one object once.
    size, sizes, contents = 0, [0] * len(files), dict[bytes, bytes]()
    try:
        for index, (paths, manifest) in enumerate(zip(files, shipment.manifests, strict=True)):
            for path, status in paths:
                manifest.append(path)
                if path in shipment.files:
                    continue
                content = _content(path, status.st_mode) if status.st_size <= MOST_BYTES else b""
                if not (content and content in contents) and not stat.S_ISDIR(status.st_mode):
                    size, sizes[index] = size + status.st_size, sizes[index] + status.st_size
                if size > MOST_BYTES or max(len(contents), len(manifest)) > MOST_FILES:
                    raise _too_much(plan, path, sizes)
                shipment.files[path] = status.st_mode, contents.setdefault(content, content)
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be shipped: {error.strerror}") from None
    return shipment


def _too_much(plan: Plan, path: str, sizes: list[int]) -> BomberError:
    """A league can go on without its largest entry."""
    why = f"takes the files to ship past the limit of {MOST_BYTES >> 20} MB or {MOST_FILES:,} files"
    largest = sizes.index(max(sizes))
    if isinstance(plan.format, League) and largest < len(plan.entrants):
        return UnfitEntrantError(largest, f"it {why}")
    return InputError(f"{path}: {why}")


def unpack(shipment: Shipment, directory: Path) -> Plan:
    """Write the files under `directory`, and return the plan that runs them there."""
    plan = shipment.plan
    entrants = []
    for index, bot in enumerate(plan.entrants):
        there = bot.program and _relocate(bot.program, index, shipment, directory)
        entrants.append(replace(bot, command=there.command, cwd=there.cwd) if there else bot)
    if program := plan.game.program:
        there = _relocate(program, len(entrants), shipment, directory)
        plan = replace(plan, game=plan.game.with_program(there))
    return replace(plan, entrants=tuple(entrants))


def _files(program: Program) -> Iterator[tuple[str, os.stat_result]]:
    """The program's folder, and the files and relative directories that its command names."""
    roots = [os.path.abspath(program.cwd)] if program.cwd else []
    for path in named_paths(program):
        if not any(Path(path).is_relative_to(root) for root in roots):
            roots.append(path)
    for root in roots:
        yield root, os.stat(root)
        for folder, folders, files in os.walk(root):
            folders[:] = [name for name in folders if name != ".git"]
            for name in folders + files:
                path = os.path.join(folder, name)
                yield path, os.lstat(path)


def _files_of_game(plan: Plan) -> Iterable[str]:
    if isinstance(plan.format, League) and plan.format.has_copy:
        # The working directory is the origin in a working copy, and all of that copy goes.
        copy = Path(os.path.abspath("../" * plan.format.origin.count("/")))
        return [str(path) for path in copy.rglob("*") if "__pycache__" not in path.parts]
    return game_files(plan.game.program) if plan.game.program else ()


def _content(path: str, mode: int) -> bytes:
    if stat.S_ISLNK(mode):
        return os.readlink(os.fsencode(path))
    return Path(path).read_bytes() if stat.S_ISREG(mode) else b""


def _relocate(program: Program, index: int, shipment: Shipment, directory: Path) -> Program:
    # Each program gets a mirror of its own, so that a sandbox shows it no other's files.
    mirror = str(directory / str(index))
    cwd = os.path.normpath(os.path.join(shipment.origin, program.cwd or ""))
    os.makedirs(mirror + cwd)
    manifest = dict.fromkeys(shipment.manifests[index])
    for path in manifest:
        _write(Path(mirror + path), *shipment.files[path])

    def located(word: str) -> str:
        path = os.path.normpath(os.path.join(cwd, word))
        if path not in manifest:
            # An interpreter does not work away from its libraries, so each machine has its own.
            return path if os.sep in word and is_installed(path) else word
        # A file that this machine has too is run in place, where its neighbours are.
        if os.path.isabs(word) and not _is_here(path, shipment.files[path][1]):
            return mirror + path
        return word

    return Program(tuple(map(located, program.command)), mirror + cwd)


def _is_here(path: str, content: bytes) -> bool:
    readable = os.path.isfile(path) and os.access(path, os.R_OK)
    return readable and Path(path).read_bytes() == content


def _write(path: Path, mode: int, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if stat.S_ISDIR(mode):
        path.mkdir(exist_ok=True)
    elif stat.S_ISLNK(mode):
        path.symlink_to(os.fsdecode(content))
    elif stat.S_ISREG(mode):
        path.write_bytes(content)
        path.chmod(stat.S_IMODE(mode))
