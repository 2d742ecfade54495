"""What a game tells `bomber check`, and the findings that come of it."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

import msgspec

from bomber.entries.checking.trial import SeatTrace
from bomber.games.registry import game_part
from bomber.match.game import Game
from bomber.match.spec import BotSpec, Clock

FLUSH = (
    "Flush after every answer: print(..., flush=True) in Python, std::endl in C++,"
    " fflush(stdout) in C, System.out.flush() in Java, stdout().flush() in Rust."
)
NEWLINE = "End every line with a newline, the last one too."
ONLY_ONCE = "Answer once for each turn, and only when asked."


class Finding(msgspec.Struct, frozen=True):
    code: str  # for scripts; docs/file-formats.md lists them
    what: str
    fix: str
    lines: list[str] = []  # the last that the bot printed


class WireAdvice(NamedTuple):
    answer: str = "Answer each turn with three lines: `START action`, the move, and `STOP action`."
    move_ms: int = Clock().move_ms  # shorter for bots that may use up every turn's time
    handshake: str = ""  # what a bot must do at the start, as in "It did not ..."
    arguments: tuple[str, ...] = ()  # that follow the command of a starter on this wire


class Checks:
    """The defaults suit any game over frames. A game with other wires overrides them."""

    rival = "random"  # in a game that lacks this built-in bot, the bot meets its own copies
    hides_faults = False  # whether an illegal answer may show only as a lost game
    advice: ClassVar[dict[str, WireAdvice]] = {}  # by wire
    # What the source of a bot on each wire has in it, with the surest sign first.
    signs: ClassVar[dict[str, str]] = {}
    # Patterns of lines that end an answer, that were meant as one, and that are never one.
    last_line = rb"STOP.*"
    misspelled_line = rb"st(art|op).?action"
    chatter = rb"$"

    def wire(self, name: str) -> WireAdvice:
        return self.advice.get(name, WireAdvice())

    def games(self, game: Game, bot: BotSpec) -> list[Game]:
        """The game of each trial. Against a rival, the bot takes the first seat, then the last."""
        return [game, game] if game.bots else [game]

    def other_wires(self, game: Game, bot: BotSpec) -> list[str]:
        """The wires to try on a bot that never answered."""
        return [wire for wire in game.wires if wire != bot.protocol]

    def fault(self, trace: SeatTrace) -> Finding | None:
        """Why the bot is out, where the game can say more than the usual diagnosis."""
        return None

    def problems(self, trace: SeatTrace) -> Iterable[Finding]:
        """Mistakes that lost the bot some moves, though it stayed in the game."""
        return ()

    def notes(self, trace: SeatTrace) -> Iterable[Finding]:
        """What is allowed, but seldom meant."""
        return ()


def checks_of(game: Game) -> Checks:
    return game_part(game, "checks") or Checks()
