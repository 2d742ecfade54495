"""Tries a bot in a few short games, and reports what it gets wrong."""

from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec
from msgspec.structs import replace

from bomber.entries.checking.carry_over import NOT_REUSED, carry_over
from bomber.entries.checking.checks import FLUSH, Checks, Finding, checks_of
from bomber.entries.checking.diagnosis import cannot_start, notes, problems
from bomber.entries.checking.first_answer import first_answer_notes, first_answer_problems
from bomber.entries.checking.trial import OTHER_LABELS, SeatTrace, watch_games
from bomber.errors import GameError, InputError
from bomber.match.admission import check_spec
from bomber.match.game import Game
from bomber.match.run import run_match
from bomber.match.spec import BotSpec, Clock, Limits, MatchSpec, builtin
from bomber.system.programs import check_command, join_command, runnable, shell_word

STARTUP_MS = 4000
TURNS = 81

_MARGIN_MS = 1000
_GUESS_STARTUP_MS = 2000
_PLAY_SECONDS = 4.0  # over all games
_HALF_ANSWERS = ("no_newline", "no_stop")  # these show that the protocol is the right one


class CheckReport(msgspec.Struct, frozen=True):
    passed: bool
    answers: int
    longest_ms: float  # leaving out a first answer, whose time includes starting
    problems: list[Finding]
    notes: list[Finding]


def check_bot(
    game: Game,
    bot: BotSpec,
    seats: int,
    move_ms: int | None,
    startup_ms: int,
    limits: Limits,
    carried_state: Literal["untried", "note", "problem"] = "untried",
) -> CheckReport:
    if bot.is_builtin:
        # It speaks no protocol that it could break, but a user's game may fail.
        spec = MatchSpec(game, (bot,) * seats, clock=Clock(move_ms=1), max_turns=TURNS)
        check_spec(spec)
        run_match(spec)
        return CheckReport(True, 0, 0.0, [], [])
    checks = checks_of(game)
    move_ms = move_ms or checks.wire(bot.protocol).move_ms
    clock = Clock(move_ms, margin_ms=_MARGIN_MS, startup_ms=startup_ms)
    specs = [replace(spec, limits=limits) for spec in trial_games(game, checks, bot, seats, clock)]
    check_spec(specs[0])
    try:
        check_command(bot.command, bot.cwd)
    except InputError as error:
        return CheckReport(False, 0, 0.0, [cannot_start(f"bomber {error}.", [])], [])

    traces: list[SeatTrace] = []
    for spec in specs:
        traces += watch_games([spec], _PLAY_SECONDS / len(specs))
        if found := _distinct(problem for seen in traces for problem in problems(seen, checks)):
            break
    if not found:
        found = list(first_answer_problems(traces)) if checks.hides_faults else []
        found = found or list(_buffering(specs[0], checks, bot))
    elif found[0].code not in _HALF_ANSWERS and not any(t.seat.has_answered for t in traces):
        found = _distinct(_other_protocols(specs[0], checks, bot)) or found
    remarks = [] if found else _recurring([list(notes(seen, checks)) for seen in traces])
    if not found and checks.hides_faults:
        remarks += first_answer_notes(traces)
    if not found and carried_state != "untried":
        for finding in carry_over(specs):
            if finding.code != NOT_REUSED:
                (found if carried_state == "problem" else remarks).append(finding)
            elif carried_state == "problem":
                remarks.append(finding)
    results = [seen.seat.result(1) for seen in traces]
    return CheckReport(
        not found,
        sum(result.moves for result in results),
        max(result.longest_ms for result in results),
        found,
        remarks,
    )


def trial_games(
    game: Game, checks: Checks, bot: BotSpec, seats: int, clock: Clock
) -> Iterator[MatchSpec]:
    rival = builtin(checks.rival) if checks.rival in game.bots else bot
    for seed, setup in enumerate(checks.games(game, bot)):
        bots = (bot, *[rival] * (seats - 1))
        yield MatchSpec(setup, bots[::-1] if seed % 2 else bots, seed, clock, max_turns=TURNS)


def _one_turn(spec: MatchSpec, bot: BotSpec, stand_in: BotSpec) -> MatchSpec:
    bots = tuple(stand_in if seated == bot else seated for seated in spec.bots)
    return replace(spec, bots=bots, max_turns=1)


def _buffering(spec: MatchSpec, checks: Checks, bot: BotSpec) -> Iterator[Finding]:
    """Find a missing flush, which matches hide, since they run Python unbuffered."""
    command = runnable(bot.command)
    # `env` would take a program with = in its name for a variable.
    if spec.game.wires[bot.protocol].connects or "=" in command[0]:
        return
    buffered = replace(bot, command=("env", "-u", "PYTHONUNBUFFERED", *command))
    traces = watch_games([_one_turn(spec, bot, buffered)], _PLAY_SECONDS)
    found = {problem.code for seen in traces for problem in problems(seen, checks)}
    if found & {"silent", "no_handshake", "no_stop"}:
        what = (
            "It does not flush its output. It plays here only because bomber runs Python"
            " unbuffered, and it would hang under another host."
        )
        yield Finding("no_flush", what, FLUSH)


def _other_protocols(spec: MatchSpec, checks: Checks, bot: BotSpec) -> Iterator[Finding]:
    """Try a bot that never answered on the other wires, since it may speak one of those."""
    startup_ms = min(spec.clock.startup_ms, max(_GUESS_STARTUP_MS, spec.clock.startup_ms // 2))
    spec = replace(spec, clock=replace(spec.clock, startup_ms=startup_ms))
    wires = checks.other_wires(spec.game, bot)
    if bot.protocol == "frames":
        wires = [*wires, OTHER_LABELS]
    guesses = [_one_turn(spec, bot, replace(bot, protocol=wire)) for wire in wires]
    try:
        traces = watch_games(guesses, _PLAY_SECONDS) if guesses else []
    except GameError:
        return
    for seen in traces:
        if not seen.seat.moves or any(problems(seen, checks)):
            continue
        if seen.protocol != OTHER_LABELS:
            written = f"{seen.protocol}:{join_command(bot.command)}"
            what = f"It gives no answer as a {bot.protocol} bot, but it does in another protocol."
            yield Finding("other_protocol", what, f"Name it as {shell_word(written)}.")
        elif not spec.game.numbered_turns:
            yield Finding(
                "numbered_turns",
                "It answers only turns that are numbered, as in `START turn 1`.",
                "Make it take `START turn` and `STOP turn` too. Or leave it as it is, and play it"
                " against an engine with --numbered-turns, as in `bomber dispatch CFG"
                " --numbered-turns`.",
            )
        else:
            what = "It answers only turns that are not numbered."
            yield Finding("numbered_turns", what, "Leave out --numbered-turns.")


def _distinct(findings: Iterable[Finding]) -> list[Finding]:
    first: dict[str, Finding] = {}
    for finding in findings:
        first.setdefault(finding.code, finding)
    return list(first.values())


def _recurring(by_seat: list[list[Finding]]) -> list[Finding]:
    """The notes that every game gave. One that came only once may be the machine's doing."""
    codes = set.intersection(*({note.code for note in seen} for seen in by_seat))
    return [note for note in by_seat[0] if note.code in codes]
