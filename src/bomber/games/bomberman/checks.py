"""What `bomber check` knows of Bomberman and its TCP wire."""

from collections.abc import Iterator
from typing import ClassVar

from bomber._core import NO_ACTION
from bomber.entries.checking.checks import NEWLINE, ONLY_ONCE, Checks, Finding, WireAdvice
from bomber.entries.checking.diagnosis import crash
from bomber.entries.checking.trial import SeatTrace
from bomber.games.bomberman.moves import LETTERS, MOVE_OF_ACTION, WORDS, radio_actions
from bomber.games.bomberman.tcp import wire as bombertcp
from bomber.match.game import Game
from bomber.match.spec import BotSpec

_TCP_ANSWER = (
    "Send one line for each update: up, down, left, right or bomb, or an empty one to stay."
)


class BombermanChecks(Checks):
    rival = "idle"
    advice: ClassVar = {"tcp": WireAdvice(_TCP_ANSWER, move_ms=200, arguments=("{host}", "{port}"))}
    signs: ClassVar = {
        "frames-full": r"""play_frames|["'](PLAYER|BOMB|FLAME)[ "']""",
        "frames": r"NB_BOMBS|BOMB_DURATION|START action",
        "tcp": r"""play_tcp|(?i:socket)|TcpStream|["'](node:)?net["']""",
    }

    def other_wires(self, game: Game, bot: BotSpec) -> list[str]:
        connects = any("{port}" in word for word in bot.command)
        return [wire for wire in super().other_wires(game, bot) if (wire == "tcp") == connects]

    def fault(self, trace: SeatTrace) -> Finding | None:
        return _tcp_fault(trace) if trace.protocol == "tcp" else None

    def problems(self, trace: SeatTrace) -> Iterator[Finding]:
        if trace.protocol == "tcp":
            yield from _tcp_problems(trace)
            return
        known = radio_actions() if trace.referee.state().rules.radio else MOVE_OF_ACTION
        for action in filter(None, trace.actions):
            if action.strip() not in known and action.strip() != NO_ACTION:
                yield _invalid_move(action, tuple(LETTERS), "U, D, L, R, B, or - to stay")
                break

    def notes(self, trace: SeatTrace) -> Iterator[Finding]:
        seat, clock = trace.seat, trace.spec.clock
        if trace.protocol == "tcp" and seat.missed > 1:
            yield Finding(
                "silent_turns",
                f"It let {seat.missed} of {seat.missed + seat.moves} updates pass with no line in"
                f" {clock.move_ms} ms. It is either slow, or silent when it stays.",
                "Send an empty line to stay, or a lockstep game waits out the whole turn.",
            )


def _tcp_fault(trace: SeatTrace) -> Finding | None:
    seat, lines = trace.seat, trace.seat.log.last_lines()
    match seat.status:
        case "disconnected":
            return Finding(
                "hangs_up",
                f"It {seat.fault} after {seat.moves} answers, while the game went on.",
                "Keep one connection open, and read updates until the server closes it.",
                lines,
            )
        case "not_started" if seat.cause == "no_connection":
            return Finding(
                "never_connects",
                f"It did not connect within {trace.spec.clock.startup_ms} ms.",
                "Put {host} and {port} in its command, as in 'tcp:./bot {host} {port}', and"
                " connect to what they become: the port differs from game to game.",
                lines,
            )
        case "timeout":
            return Finding(
                "silent",
                f"It connected, but sent no whole line in {seat.missed} turns.",
                f"{_TCP_ANSWER} {NEWLINE} Write it to the socket, not to stdout, and flush.",
                lines,
            )
        case "crashed" if not trace.was_asked:
            fix = (
                "It never connected. Give it {host} and {port} in its command, and connect to them."
            )
            return Finding("never_connects", crash(trace, lines).what, fix, lines)
    return None


def _invalid_move(action: str, moves: tuple[str, ...], listed: str) -> Finding:
    what = f"It sent {action[:80]!r}, which is not a move, so it stood still."
    for move in moves:
        if move.lower() == action.strip().lower():
            return Finding("letter_case", what, f"Letter case matters: send {move!r}.")
    return Finding("invalid_move", what, f"Send one move alone: {listed}. Print notes to stderr.")


def _tcp_problems(trace: SeatTrace) -> Iterator[Finding]:
    lines, parse_move = trace.socket_lines, bombertcp.move_parser(trace.referee.state().rules)
    for line in lines:
        if line.strip() and not parse_move(line):
            text = line.decode(errors="replace")
            yield _invalid_move(text, WORDS, "up, down, left, right, bomb, or nothing to stay")
            break
    # The last update, and those that show it dead, may be answered too.
    if len(lines) > (updates := trace.referee.turn + 2):
        yield Finding(
            "two_answers",
            f"It sent {len(lines)} lines for at most {updates} updates. The extra ones are dropped"
            " or played late.",
            f"{ONLY_ONCE} The empty line after each update is not an update.",
        )
