"""From what a bot did in a game to what is wrong with it, and how to fix that."""

import re
from collections.abc import Iterator

from bomber._core import excerpt
from bomber.entries.checking.checks import FLUSH, NEWLINE, ONLY_ONCE, Checks, Finding
from bomber.entries.checking.trial import SeatTrace
from bomber.match.seats.hints import was_refused

_UNREAD = (
    "It has not read its input. If it is only slow to start, check with a longer --startup-ms;"
    " else look for what it waits for."
)


def problems(trace: SeatTrace, checks: Checks) -> Iterator[Finding]:
    """What would cost the bot moves or games."""
    if trace.seat.status != "ok":
        yield checks.fault(trace) or _fault(trace, checks)
    yield from checks.problems(trace)


def notes(trace: SeatTrace, checks: Checks) -> Iterator[Finding]:
    """What is allowed, but seldom meant. For a bot with no problems."""
    if trace.was_killed:
        yield Finding(
            "no_exit",
            "It was still running after the game, and had to be killed.",
            "Exit when the input ends or the connection closes, or when it is told to quit.",
        )
    if trace.game_lines:
        fix = "If that is a complaint about the bot's moves, mend them; bomber cannot tell."
        yield Finding(
            "game_said", "The game printed this while the bot played.", fix, trace.game_lines
        )
    yield from checks.notes(trace)


def _fault(trace: SeatTrace, checks: Checks) -> Finding:
    seat, answer = trace.seat, checks.wire(trace.protocol).answer
    fault, lines = seat.fault, seat.log.last_lines()
    match seat.status:
        case "illegal":
            fix = (
                "Send one action that the rules allow. If a turn has a LEGAL line, choose from it."
            )
            return Finding("illegal_move", f"Its answer {seat.moves} was refused: {fault}.", fix)
        case "protocol" if seat.cause == "unasked_answer":
            return Finding("two_answers", "It sent an answer that no turn asked for.", ONLY_ONCE)
        case "protocol" if seat.cause == "excess":
            return Finding("past_limit", f"It {fault}.", "Make it use less, or raise that limit.")
        case "protocol":
            return Finding("protocol", f"It {fault}.", answer)
        case "not_started" if seat.cause != "no_handshake":
            return cannot_start(f"It {trace.ending or fault}.", lines)
        case "crashed":
            return crash(trace, lines)
    return _silence(trace, checks, lines)


def cannot_start(what: str, lines: list[str]) -> Finding:
    fix = "Check its path, build it if need be, and try its command by hand from this directory."
    return Finding("cannot_start", what, fix, lines)


def crash(trace: SeatTrace, lines: list[str]) -> Finding:
    moves = trace.seat.moves
    when = f"after answer {moves}" if moves else "before its first answer"
    what = f"It {trace.ending} {when}."
    if trace.exit_code == 0:
        fix = "One process plays a whole game: read and answer in a loop until the input ends."
        return Finding("exits_early", what, fix, lines)
    fix = "Mend the error in its last lines." if lines else "Print to stderr to see where it stops."
    if any("No module named 'bomber'" in line for line in lines):
        fix = "Run it with a Python that has bomber installed, from a wheel or a clone."
    if trace.seat.context.sandbox and was_refused(lines):
        fix = "A confined bot has no network, and may write only in the folder that $TMPDIR names."
    return Finding("crash", what, fix, lines)


def _silence(trace: SeatTrace, checks: Checks, lines: list[str]) -> Finding:
    """Why the bot missed a deadline, judging by what it wrote meanwhile."""
    seat, clock, output = trace.seat, trace.spec.clock, trace.output
    answer, _, handshake, _ = checks.wire(trace.protocol)
    written = output.decode(errors="backslashreplace").splitlines()[-10:]
    if unfinished := re.search(rb"^\s*(%b)\Z" % checks.last_line, output, re.M):
        return Finding(
            "no_newline", f"It wrote {excerpt(unfinished[1])} with no newline after it.", NEWLINE
        )
    if re.search(rb"^\s*START", output, re.M):
        fix = f"{answer} Flush after the last of them."
        return Finding("no_stop", "It began an action, but no STOP line ended it.", fix, written)
    if seat.cause == "no_handshake":
        what = f"It did not {handshake} within {clock.startup_ms} ms."
        return Finding(
            "no_handshake",
            what,
            f"{answer} {FLUSH if seat.has_read else _UNREAD}",
            written or lines,
        )
    misspelled = re.search(rb"^\s*(%b)" % checks.misspelled_line, output, re.M | re.I)
    stray = re.search(rb"^(?!%b)\S" % checks.chatter, output, re.M)
    # Once it has shown that it can answer, other lines may be the notes of a slow search.
    if misspelled or (not seat.has_answered and stray):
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
    if not seat.has_read:
        return Finding("silent", f"It gave no answer in {seat.took * 1000:.0f} ms.", _UNREAD, lines)
    return Finding(
        "silent",
        f"It gave no answer in {seat.took * 1000:.0f} ms. The likely cause is a missing flush,"
        " or a loop that never ends.",
        f"{FLUSH} Read line by line: the input does not end until the game does. If it is only"
        f" slow, check with a longer {'--move-ms' if handshake else '--startup-ms'}.",
        lines,
    )
