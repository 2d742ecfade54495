"""From what a bot did in a game to what is wrong with it, and how to fix that."""

import re
from collections.abc import Iterator

import msgspec

from bomber.authoring.trial import SeatTrace
from bomber.games.bomberman.moves import LETTERS, MOVE_OF_ACTION, WORDS
from bomber.games.bomberman.referee import BombermanReferee
from bomber.games.bomberman.tcp import wire as bombertcp
from bomber.games.u3t import u3tp
from bomber.games.u3t.referee import U3tReferee
from bomber.match.spec import Clock
from bomber.protocols.frames import NO_ACTION, excerpt

FLUSH = (
    "Flush after every answer: print(..., flush=True) in Python, std::endl in C++,"
    " fflush(stdout) in C, System.out.flush() in Java, stdout().flush() in Rust."
)

_FRAME = "Answer each turn with three lines: `START action`, the move, and `STOP action`."
_ANSWER = {
    "frames": _FRAME,
    "frames-full": _FRAME,
    "u3tp": "Answer `u3tp` with the line `u3tpok`, and each `go` with one like `bestmove 35`.",
    "codingame": "Answer each turn with one line, `row column`, each from 0 to 8.",
    "tcp": "Send one line for each update: up, down, left, right or bomb, or an empty one to stay.",
}
_NEWLINE = "End every line with a newline, the last one too."
_ONLY_ONCE = "Answer once for each turn, and only when asked."
_ENDS_IN_AN_ANSWER = re.compile(rb"^\s*(STOP.*|u3tp(-simple)?ok|bestmove .+|\d[ \d].*)\Z", re.M)
_MISSPELLED_ANSWER = re.compile(rb"^\s*(st(art|op).?action|best.?move)", re.M | re.I)
_NO_INFO = re.compile(rb"^(?!info )\S", re.M)


class Finding(msgspec.Struct, frozen=True):
    code: str  # for scripts; docs/first-bot.md lists them
    what: str
    fix: str
    lines: list[str] = []  # the last that the bot printed


def problems(trace: SeatTrace) -> Iterator[Finding]:
    """What would cost the bot moves or games."""
    if trace.seat.status != "ok":
        yield _fault(trace)
    if not isinstance(trace.referee, BombermanReferee):
        return
    if trace.protocol == "tcp":
        yield from _tcp_problems(trace)
    else:
        for action in trace.actions:
            if action and action.strip() not in (*MOVE_OF_ACTION, NO_ACTION):
                yield _invalid_move(action, tuple(LETTERS), "U, D, L, R, B, or - to stay")
                break


def notes(trace: SeatTrace) -> Iterator[Finding]:
    """What is allowed, but seldom meant. For a bot with no problems."""
    seat, clock = trace.seat, trace.spec.clock
    if trace.was_killed:
        yield Finding(
            "no_exit",
            "It was still running after the game, and had to be killed.",
            "Exit when the input ends or the connection closes, and on u3tp's `quit`.",
        )
    if trace.protocol == "tcp" and seat.missed > 1:
        yield Finding(
            "silent_turns",
            f"It let {seat.missed} of {seat.missed + seat.moves} updates pass with no line in"
            f" {clock.move_ms} ms. It is either slow, or silent when it stays.",
            "Send an empty line to stay, or a lockstep game waits out the whole turn.",
        )
    longest = seat.result(1).longest_ms
    if trace.protocol == "u3tp" and longest > clock.move_ms + Clock().margin_ms:
        yield Finding(
            "overruns",
            f"It took {longest:.0f} ms for a move when it was told that it had {clock.move_ms}.",
            "Keep to `setconstraint -time move`: in a match, a late move loses the game.",
        )


def _fault(trace: SeatTrace) -> Finding:
    seat, answer = trace.seat, _ANSWER[trace.protocol]
    fault, lines = seat.fault, seat.log.last_lines()
    match seat.status:
        case "illegal":
            return _illegal_move(trace)
        case "protocol" if seat.cause == "unasked_answer":
            return Finding("two_answers", "It sent an answer that no turn asked for.", _ONLY_ONCE)
        case "protocol":
            return Finding("protocol", f"It {fault}.", answer)
        case "disconnected":
            return Finding(
                "hangs_up",
                f"It {fault} after {seat.moves} answers, while the game went on.",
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
        case "not_started" if seat.cause != "no_handshake":
            return cannot_start(f"It {trace.ending or fault}.", lines)
        case "timeout" if trace.protocol == "tcp":
            return Finding(
                "silent",
                f"It connected, but sent no whole line in {seat.missed} turns.",
                f"{answer} {_NEWLINE} Write it to the socket, not to stdout, and flush.",
                lines,
            )
        case "crashed":
            return _crash(trace, lines)
    return _silence(trace, answer, lines)


def cannot_start(what: str, lines: list[str]) -> Finding:
    fix = "Check its path, build it if need be, and try its command by hand from this directory."
    return Finding("cannot_start", what, fix, lines)


def _crash(trace: SeatTrace, lines: list[str]) -> Finding:
    moves = trace.seat.moves
    when = f"after answer {moves}" if moves else "before its first answer"
    what = f"It {trace.ending} {when}."
    if trace.protocol == "tcp" and not trace.was_asked:
        fix = "It never connected. Give it {host} and {port} in its command, and connect to them."
        return Finding("never_connects", what, fix, lines)
    if trace.exit_code == 0:
        fix = "One process plays a whole game: read and answer in a loop until the input ends."
        return Finding("exits_early", what, fix, lines)
    fix = "Mend the error in its last lines." if lines else "Print to stderr to see where it stops."
    if any("No module named 'bomber'" in line for line in lines):
        fix = "Run it with a Python that has bomber installed, from a wheel or a clone."
    return Finding("crash", what, fix, lines)


def _silence(trace: SeatTrace, answer: str, lines: list[str]) -> Finding:
    """A deadline passed. What it wrote meanwhile says why."""
    seat, clock, output = trace.seat, trace.spec.clock, trace.output
    written = output.decode(errors="backslashreplace").splitlines()[-10:]
    if unfinished := _ENDS_IN_AN_ANSWER.search(output):
        return Finding(
            "no_newline", f"It wrote {excerpt(unfinished[1])} with no newline after it.", _NEWLINE
        )
    if re.search(rb"^\s*START", output, re.M):
        fix = f"{answer} Flush after the last of them."
        return Finding("no_stop", "It began an action, but no STOP line ended it.", fix, written)
    if seat.cause == "no_handshake":
        what = f"It did not answer `u3tp` with `u3tpok` within {clock.startup_ms} ms."
        return Finding("no_handshake", what, f"{answer} {FLUSH}", written or lines)
    # Once it has shown that it can answer, other lines may be the notes of a slow search.
    if _MISSPELLED_ANSWER.search(output) or (not seat.has_answered and _NO_INFO.search(output)):
        what = "It wrote to stdout, but nothing that counts as an answer."
        return Finding("wrong_format", what, f"{answer} Letter case matters. {FLUSH}", written)
    if seat.has_answered:
        return Finding(
            "slow",
            f"Its answer {seat.moves + 1} did not come within {clock.move_ms} ms.",
            "Make it think less, or look for a loop that never ends. If its games will allow"
            " more time, check with that --move-ms.",
            lines,
        )
    return Finding(
        "silent",
        f"It gave no answer in {seat.took * 1000:.0f} ms. The likely cause is a missing flush,"
        " or a loop that never ends.",
        f"{FLUSH} Read line by line: the input does not end until the game does. If it is only"
        f" slow, check with a longer {'--move-ms' if seat.margin else '--startup-ms'}.",
        lines,
    )


def _illegal_move(trace: SeatTrace) -> Finding:
    referee = trace.referee
    assert isinstance(referee, U3tReferee)
    move, history = trace.actions[-1].strip(), referee.history
    legal = " ".join(u3tp.MOVE_NAMES[move] for move in referee.position.legal_moves())
    when = f"after {' '.join(history)}" if history else "on the empty grid"
    if move not in u3tp.MOVE_NUMBERS:
        fix = "A move is two digits from 1 to 9 with nothing between: the board, then the cell."
    else:
        fix = (
            "Play an empty cell in the board that the last move's cell names, or in any open board"
            " if that one is won or full. A game may start from an opening."
        )
    if trace.protocol == "u3tp":
        fix += " Both sides' moves come as `move` commands: `go` must not play its own."
    elif trace.protocol == "codingame":
        fix += " These moves are written as board and cell; choose among those that a turn lists."
    what = f"It played {move[:40]!r} {when}, where the legal moves were {legal}."
    return Finding("illegal_move", what, fix)


def _invalid_move(action: str, moves: tuple[str, ...], listed: str) -> Finding:
    what = f"It sent {action[:80]!r}, which is not a move, so it stood still."
    for move in moves:
        if move.lower() == action.strip().lower():
            return Finding("letter_case", what, f"Letter case matters: send {move!r}.")
    return Finding("invalid_move", what, f"Send one move alone: {listed}. Print notes to stderr.")


def _tcp_problems(trace: SeatTrace) -> Iterator[Finding]:
    lines = trace.tcp_lines
    for line in lines:
        if line.strip() and not bombertcp.parse_move(line):
            text = line.decode(errors="replace")
            yield _invalid_move(text, WORDS, "up, down, left, right, bomb, or nothing to stay")
            break
    # The last update, and those that show it dead, may be answered too.
    if len(lines) > (updates := trace.referee.turn + 2):
        yield Finding(
            "two_answers",
            f"It sent {len(lines)} lines for at most {updates} updates. The extra ones are dropped"
            " or played late.",
            f"{_ONLY_ONCE} The empty line after each update is not an update.",
        )
