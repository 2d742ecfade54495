"""Everything that describes one game, in a form that can be stored or sent to a worker."""

from typing import Annotated

import msgspec

from bomber.match.game import Game
from bomber.match.options import COUNTS, POSITIVES, Option
from bomber.match.sizes import FRAME_BYTES, MOST_SEATS
from bomber.system.installation import IS_UNIX
from bomber.system.programs import Program

BUILTIN = "builtin"  # stands in the place of a wire
SANDBOX_TASKS = 256
SANDBOX_MEMORY_MB = 2048
MOST_RETRIES = 1000
MOST_SEED = 2**63 - 1  # that a store holds, and that an environment gives

_RETRIES = range(MOST_RETRIES + 1)


def _count(name: str, text: str, unit: int = 1, kind: range = COUNTS) -> Option:
    return Option(name, kind, text, "N", unit=unit)


class Clock(msgspec.Struct, frozen=True):
    """How long a bot may take. 0 lifts a limit."""

    move_ms: Annotated[int, _count("move_ms", "Time for each move; 0 is no limit.")] = 1000
    total_ms: Annotated[
        int, _count("total_ms", "Time for a whole game; it lifts the default time for a move.")
    ] = 0
    increment_ms: Annotated[int, _count("increment_ms", "Added to the total after each move.")] = 0
    margin_ms: Annotated[
        int, _count("margin_ms", "How far a u3tp or codingame bot may overrun.")
    ] = 100
    startup_ms: Annotated[int, _count("startup_ms", "Time for a bot to start; 0 is no limit.")] = (
        10_000
    )
    strikes: Annotated[
        int, _count("strikes", "Misses in a row that put a bot out; 0 is no limit.")
    ] = 10
    nodes: Annotated[
        int, _count("nodes", "Limit each search of built-in and u3tp bots to N nodes.")
    ] = 0
    retries: Annotated[
        int, _count("retries", "Illegal moves in a game that a bot may replace.", 1, _RETRIES)
    ] = 0


class Limits(msgspec.Struct, frozen=True):
    """What a game and its child processes may use."""

    seats: Annotated[int, _count("max_seats", "The most bots in a game.", 1, POSITIVES)] = (
        MOST_SEATS
    )
    frame_bytes: Annotated[int, _count("frame_mb", "The largest frame.", 1 << 20, POSITIVES)] = (
        FRAME_BYTES
    )
    log_bytes: Annotated[
        int, _count("log_kb", "How much of each program's log is shown.", 1 << 10)
    ] = 64 << 10
    # 0 is no limit, or the usual one for a confined bot.
    memory_mb: Annotated[
        int,
        _count("memory_mb", f"Memory for each bot.  [default: {SANDBOX_MEMORY_MB} if confined]"),
    ] = 0
    sandbox: Annotated[
        bool, Option("sandbox", bool, "Confine each bot to its own files.", has_opposite=True)
    ] = False
    # 0 is no limit, and None is the usual one.
    tasks: Annotated[
        int | None,
        _count(
            "max_tasks", f"Processes and threads per bot.  [default: {SANDBOX_TASKS} if confined]"
        ),
    ] = None
    action_bytes: Annotated[
        int, _count("action_kb", "How much of each bot's long actions a replay keeps.", 1 << 10)
    ] = 256 << 10
    # None is wherever that can be done.
    freeze: Annotated[
        bool | None,
        Option("freeze", bool, "Stop each bot outside its own turns.", has_opposite=True),
    ] = False
    scratch_mb: Annotated[
        int, _count("scratch_mb", "Files that a confined bot may keep.", 1, POSITIVES)
    ] = 256

    @property
    def task_limit(self) -> int:
        usual = SANDBOX_TASKS if self.sandbox else 0
        return usual if self.tasks is None else self.tasks

    @property
    def freezes(self) -> bool:
        return IS_UNIX and self.freeze is not False

    @property
    def memory_limit_mb(self) -> int:
        return self.confined_memory_mb if self.sandbox else self.memory_mb

    @property
    def confined_memory_mb(self) -> int:
        return self.memory_mb or SANDBOX_MEMORY_MB


class BotSpec(msgspec.Struct, frozen=True):
    name: str  # as shown in results
    protocol: str  # BUILTIN, or one of the game's wires
    command: tuple[str, ...]  # for a built-in bot, its name alone
    cwd: str | None = None  # None is the host's working directory
    clock: Clock | None = None  # None is the game's
    confined: bool = False  # even if the limits do not confine every bot
    is_own: bool = False  # the user's, and no hand-in: it may say that its service is down

    @property
    def is_builtin(self) -> bool:
        return self.protocol == BUILTIN

    @property
    def program(self) -> Program | None:
        return Program(self.command, self.cwd) if self.command and not self.is_builtin else None


def builtin(name: str) -> BotSpec:
    """The built-in bot of this name."""
    return BotSpec(name, BUILTIN, (name,))


def stand_in(wire: str) -> BotSpec:
    """A bot on this wire whose program is never run."""
    return BotSpec("", wire, ("true",))


class MatchSpec(msgspec.Struct, frozen=True):
    game: Game
    bots: tuple[BotSpec, ...]  # in seat order
    seed: int = 0
    clock: Clock = Clock()
    limits: Limits = Limits()
    max_turns: int = 0  # 0 is no limit
    faults_last: bool = False  # a contest's rule: a seat that is put out ranks below the others

    @property
    def clocks(self) -> tuple[Clock, ...]:
        """Each seat's clock."""
        return tuple(bot.clock or self.clock for bot in self.bots)

    def searches(self, bot: BotSpec) -> bool:
        """Whether the bot is built in and takes real time over a move."""
        kind = self.game.bots.get(bot.command[0]) if bot.is_builtin else None
        return kind is not None and kind.thinks
