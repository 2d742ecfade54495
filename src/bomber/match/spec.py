"""Everything that describes one game, in a form that can be stored or sent to a worker."""

import msgspec

from bomber.match.game import Game
from bomber.system.installation import IS_UNIX
from bomber.system.programs import Program

BUILTIN = "builtin"  # stands in the place of a wire
SANDBOX_TASKS = 256
SANDBOX_MEMORY_MB = 2048
MOST_SEED = 2**63 - 1  # that a store holds, and that an environment gives


class Clock(msgspec.Struct, frozen=True):
    """How long a bot may take. 0 lifts a limit."""

    move_ms: int = 1000
    total_ms: int = 0  # for the whole game
    increment_ms: int = 0  # added to the total after each move
    margin_ms: int = 100  # how far a u3tp or codingame bot may overrun its time
    startup_ms: int = 10_000
    strikes: int = 10  # deadlines missed in a row that put a bot out
    nodes: int = 0  # a search limit for built-in and u3tp bots, which makes them repeatable


class Limits(msgspec.Struct, frozen=True):
    """What a game and its child processes may use."""

    seats: int = 64
    frame_bytes: int = 16 << 20
    log_bytes: int = 64 << 10  # of each program's stderr and debug prints, per game
    memory_mb: int = 0  # per bot; 0 is no limit, or the usual one for a confined bot
    sandbox: bool = False  # whether every bot is confined
    tasks: int | None = None  # processes and threads per bot; 0 is no limit, None is the usual
    action_bytes: int = 256 << 10  # of each bot's long actions that a replay keeps whole
    # Whether each bot's processes are stopped outside its turns. None is wherever that can be done.
    freeze: bool | None = False
    scratch_mb: int = 256  # that a confined bot may keep in files

    @property
    def task_limit(self) -> int:
        return SANDBOX_TASKS * self.sandbox if self.tasks is None else self.tasks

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

    @property
    def is_builtin(self) -> bool:
        return self.protocol == BUILTIN

    @property
    def program(self) -> Program | None:
        return None if self.is_builtin else Program(self.command, self.cwd)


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
    forfeits: bool = False  # rank a bot last if it is out before its first action

    @property
    def clocks(self) -> tuple[Clock, ...]:
        """By seat."""
        return tuple(bot.clock or self.clock for bot in self.bots)

    def searches(self, bot: BotSpec) -> bool:
        """Whether the bot is built in and takes real time over a move."""
        kind = self.game.bots.get(bot.command[0]) if bot.is_builtin else None
        return kind is not None and kind.thinks
