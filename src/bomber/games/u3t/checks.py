"""What `bomber check` knows of u3t and its wires."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from bomber._core import excerpt
from bomber.entries.checking.checks import Checks, Finding, WireAdvice
from bomber.entries.checking.trial import SeatTrace
from bomber.games.u3t import u3tp
from bomber.games.u3t.codingame import FIRST_MS, LATER_MS, cell_of
from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.referee import U3tReferee
from bomber.games.u3t.seats import CodinGameSeat
from bomber.match.game import Game
from bomber.match.spec import BotSpec, Clock

_OPENINGS = 0, 0, 3, 4  # in plies, one for each game


class U3tChecks(Checks):
    advice: ClassVar = {
        "u3tp": WireAdvice(
            "Answer `u3tp` with the line `u3tpok`, and each `go` with one like `bestmove 35`.",
            move_ms=50,
            handshake="answer `u3tp` with `u3tpok`",
        ),
        "codingame": WireAdvice("Answer each turn with one line, `row column`, each from 0 to 8."),
    }
    signs: ClassVar = {
        "u3tp": r"u3tp",
        "frames": r"play_frames|\bSTOP\b",
        "codingame": r"(?i)valid_?action|opponent_?row|codingame",
    }
    last_line = Checks.last_line + rb"|u3tp(-simple)?ok|bestmove .+|\d[ \d].*"
    misspelled_line = Checks.misspelled_line + rb"|best.?move"
    chatter = rb"info "

    def games(self, game: Game, bot: BotSpec) -> list[Game]:
        assert isinstance(game, U3tGame)
        # CodinGame's turns cannot tell a bot of an opening.
        openings = [0 if bot.protocol == "codingame" else plies for plies in _OPENINGS]
        return [replace(game, opening_plies=plies, openings=()) for plies in openings]

    def fault(self, trace: SeatTrace) -> Finding | None:
        return _illegal_move(trace) if trace.seat.status == "illegal" else None

    def notes(self, trace: SeatTrace) -> Iterator[Finding]:
        seat, clock = trace.seat, trace.spec.clock
        longest = seat.result(1).longest_ms
        if trace.protocol == "u3tp" and longest > clock.move_ms + Clock().margin_ms:
            yield Finding(
                "overruns",
                f"It took {longest:.0f} ms for a move when it was told"
                f" that it had {clock.move_ms}.",
                "Keep to `setconstraint -time move`: in a match, a late move loses the game.",
            )
        if isinstance(seat, CodinGameSeat):
            yield from _site_notes(seat, longest)


def _site_notes(seat: CodinGameSeat, longest_ms: float) -> Iterator[Finding]:
    if seat.first_took * 1000 > FIRST_MS or longest_ms > LATER_MS:
        yield Finding(
            "slow_for_codingame",
            f"It took {seat.first_took * 1000:.0f} ms for its first move, and up to"
            f" {longest_ms:.0f} for the others. CodinGame allows {FIRST_MS:,} ms, then {LATER_MS}.",
            "Make it think less, if it is to play there or under --codingame.",
        )
    if seat.loose_line is not None:
        what = f"the line {excerpt(seat.loose_line)}" if seat.loose_line.strip() else "a blank line"
        yield Finding(
            "loose_for_codingame",
            f"It printed {what}. bomber lets that pass, but CodinGame's referee does not.",
            "Print only `row column` on stdout, with nothing before it.",
        )


def _illegal_move(trace: SeatTrace) -> Finding:
    referee = trace.referee
    assert isinstance(referee, U3tReferee)
    move, history = trace.actions[-1].strip(), referee.history
    legal = " ".join(u3tp.MOVE_NAMES[move] for move in referee.position.legal_moves())
    when = f"after {' '.join(history)}" if history else "on the empty grid"
    if trace.protocol == "codingame":
        legal = ", ".join(map(cell_of, legal.split()))
        when = f"after `{cell_of(history[-1])}`" if history else when
        what = f"It played `{cell_of(move)}` {when}, where the legal moves were {legal}."
        return Finding("illegal_move", what, "Choose among the moves that the turn lists.")
    if move not in u3tp.MOVE_NUMBERS:
        fix = "A move is two digits from 1 to 9 with nothing between: the board, then the cell."
    else:
        fix = (
            "Play an empty cell in the board that the last move's cell names, or in any open board"
            " if that one is won or full. A game may start from an opening."
        )
    if trace.protocol == "u3tp":
        fix += " Both sides' moves come as `move` commands: `go` must not play its own."
    what = f"It played {move[:40]!r} {when}, where the legal moves were {legal}."
    return Finding("illegal_move", what, fix)
