"""Makes a plain function an Ultimate Tic-Tac-Toe engine, on stdin and stdout."""

import sys
from collections.abc import Callable

from bomber._core import U3t
from bomber.games.u3t import u3tp
from bomber.games.u3t.client.observation import U3tFunction, U3tObservation, ask_u3t
from bomber.system.stdout import call_quietly, send
from bomber.text import printable

_MOVES_TO_GO = 25


def play_u3tp(bot: U3tFunction, *, before_game: Callable[[], object] | None = None) -> None:
    """Answer u3tp and u3tp-simple until `quit` or the end of the input. Commands run in order.

    `before_game` is called at the start, and at each `clear`, which `--reuse` sends between games.
    """
    orders, is_simple = _Orders(), False
    if before_game:
        call_quietly(before_game)
    for line in sys.stdin.buffer:
        try:
            command = u3tp.parse_command(line.decode(errors="replace"))
            orders.apply(command)
        except ValueError as error:
            print(printable(str(error)), file=sys.stderr)
            continue
        match command:
            case u3tp.Bare("quit"):
                return
            case u3tp.Bare("u3tp" | "u3tp-simple" as handshake):
                is_simple = handshake != "u3tp"
                send(f"{handshake}ok\n".encode())
            case u3tp.Bare("clear") if before_game:
                call_quietly(before_game)
            case u3tp.Bare("go"):
                seen = U3tObservation(orders.position, orders.move_ms)
                move = ask_u3t(bot, seen) if seen.legal else "none"
                send((f"{move} 0\n" if is_simple else f"bestmove {move}\n").encode())


class _Orders:
    """The position and the time that the host has set."""

    def __init__(self) -> None:
        self.position = U3t()
        self.move_ms = 1000

    def apply(self, command: u3tp.Command | None) -> None:
        """A command that raises ValueError changes nothing."""
        match command:
            case u3tp.PlayMove(move):
                self.position.play(move)
            case u3tp.Position(text, moves):
                codingame = self.position.codingame
                position = U3t.from_text(text, codingame) if text else U3t(codingame)
                for move in moves:
                    position.play(move)
                self.position = position
            case u3tp.SetOption(values) if rules := dict(values).get("rules"):
                self.position = U3t.from_text(self.position.text(), rules == "codingame")
            case u3tp.SetConstraint(u3tp.MoveTime(ms)):
                self.move_ms = int(ms)
            case u3tp.SetConstraint(u3tp.GameTime((stage, *_))):
                share = stage.main_ms / (stage.moves or _MOVES_TO_GO) + stage.increment_ms
                self.move_ms = int(min(share, stage.main_ms / 2))
            case u3tp.SetConstraint(u3tp.NoTimeLimit()):
                self.move_ms = 0
