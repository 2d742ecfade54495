"""Tries a bot in a few short games, and reports what it gets wrong."""

import shlex
from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from bomber.authoring.diagnosis import FLUSH, Finding, cannot_start, notes, problems
from bomber.authoring.trial import SeatTrace, watch_games
from bomber.errors import EngineError, InputError
from bomber.games.bomberman.game import BombermanGame
from bomber.games.u3t.referee import U3tGame
from bomber.match.spec import BotSpec, Clock, EngineGame, MatchSpec, Protocol, Setup
from bomber.runner.run import check_spec
from bomber.system.programs import check_command, runnable

STARTUP_MS = 4000

_MOVE_MS = {"u3tp": 50, "tcp": 200}  # these bots may use up every turn's time
_U3TP_MARGIN_MS = 1000
_GUESS_STARTUP_MS = 2000
_PLAY_SECONDS = 4.0  # over all games
_TURNS = 81
_U3T_OPENINGS = (0, 0, 3, 4)  # in plies, one for each game
_HALF_ANSWERS = ("no_newline", "no_stop")  # these show that the protocol is the right one
_PROTOCOLS: dict[type, tuple[Protocol, ...]] = {
    BombermanGame: ("frames", "frames-full"),
    U3tGame: ("u3tp", "frames", "codingame"),
    EngineGame: (),
}


class CheckReport(msgspec.Struct, frozen=True):
    passed: bool
    answers: int
    longest_ms: float  # leaving out a first answer, whose time includes starting
    problems: list[Finding]
    notes: list[Finding]


def check_bot(
    game: Setup, bot: BotSpec, seats: int, move_ms: int | None, startup_ms: int
) -> CheckReport:
    if bot.protocol == "builtin":
        check_spec(MatchSpec(game, (bot,) * seats))
        return CheckReport(True, 0, 0.0, [], [])  # it speaks no protocol that it could break
    move_ms = move_ms or _MOVE_MS.get(bot.protocol, Clock().move_ms)
    clock = Clock(move_ms, margin_ms=_U3TP_MARGIN_MS, startup_ms=startup_ms)
    specs = list(_games(game, bot, seats, clock))
    check_spec(specs[0])
    try:
        check_command(bot.command, bot.cwd)
    except InputError as error:
        return CheckReport(False, 0, 0.0, [cannot_start(f"bomber {error}.", [])], [])

    traces: list[SeatTrace] = []
    for spec in specs:
        traces += watch_games([spec], _PLAY_SECONDS / len(specs))
        if found := _distinct(problem for seen in traces for problem in problems(seen)):
            break
    if not found:
        found = list(_buffering(specs[0], bot))
    elif found[0].code not in _HALF_ANSWERS and not any(w.seat.has_answered for w in traces):
        found = _distinct(_other_protocols(specs[0], bot)) or found
    results = [seen.seat.result(1) for seen in traces]
    return CheckReport(
        not found,
        sum(result.moves for result in results),
        max(result.longest_ms for result in results),
        found,
        [] if found else _recurring([list(notes(seen)) for seen in traces]),
    )


def _games(game: Setup, bot: BotSpec, seats: int, clock: Clock) -> Iterator[MatchSpec]:
    """The bot takes the first seat and the last by turns. An engine's game has only its copies."""
    rival, setups = bot, [game]
    if isinstance(game, BombermanGame):
        rival, setups = BotSpec("idle", "builtin", ("idle",)), [game, game]
    elif isinstance(game, U3tGame):
        rival = BotSpec("random", "builtin", ("random",))
        # CodinGame's turns cannot tell a bot of an opening.
        openings = [0 if bot.protocol == "codingame" else plies for plies in _U3T_OPENINGS]
        setups = [replace(game, opening_plies=plies) for plies in openings]
    for seed, setup in enumerate(setups):
        bots = (bot, *[rival] * (seats - 1))
        yield MatchSpec(setup, bots[::-1] if seed % 2 else bots, seed, clock, max_turns=_TURNS)


def _one_turn(spec: MatchSpec, bot: BotSpec, stand_in: BotSpec) -> MatchSpec:
    bots = tuple(stand_in if seated == bot else seated for seated in spec.bots)
    return replace(spec, bots=bots, max_turns=1)


def _buffering(spec: MatchSpec, bot: BotSpec) -> Iterator[Finding]:
    """Matches run Python unbuffered, which hides a missing flush until another host runs it."""
    command = runnable(bot.command)
    if bot.protocol == "tcp" or "=" in command[0]:  # `env` would take that for a variable
        return
    buffered = replace(bot, command=("env", "-u", "PYTHONUNBUFFERED", *command))
    traces = watch_games([_one_turn(spec, bot, buffered)], _PLAY_SECONDS)
    found = {problem.code for seen in traces for problem in problems(seen)}
    if found & {"silent", "no_handshake", "no_stop"}:
        what = (
            "It does not flush its output. It plays here only because bomber runs Python"
            " unbuffered, and it would hang under another host."
        )
        yield Finding("no_flush", what, FLUSH)


def _other_protocols(spec: MatchSpec, bot: BotSpec) -> Iterator[Finding]:
    """A bot that never answered may be sound, and waiting to be spoken to in another way."""
    startup_ms = min(spec.clock.startup_ms, max(_GUESS_STARTUP_MS, spec.clock.startup_ms // 2))
    spec = replace(spec, clock=replace(spec.clock, startup_ms=startup_ms))
    protocols = [name for name in _PROTOCOLS[type(spec.game)] if name != bot.protocol]
    if isinstance(spec.game, BombermanGame) and any("{port}" in word for word in bot.command):
        protocols = ["tcp"] if bot.protocol != "tcp" else []
    guesses = [_one_turn(spec, bot, replace(bot, protocol=name)) for name in protocols]
    if bot.protocol == "frames":
        guesses.append(_with_other_turn_labels(spec, bot))
    try:
        traces = watch_games(guesses, _PLAY_SECONDS) if guesses else []
    except EngineError:
        return
    for seen in traces:
        if not seen.seat.moves or any(problems(seen)):
            continue
        game = seen.spec.game
        if not isinstance(game, EngineGame):
            written = f"{seen.protocol}:{shlex.join(bot.command)}"
            what = f"It gives no answer as a {bot.protocol} bot, but it does in another protocol."
            yield Finding("other_protocol", what, f"Name it as {shlex.quote(written)}.")
        elif game.numbered_turns:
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


def _with_other_turn_labels(spec: MatchSpec, bot: BotSpec) -> MatchSpec:
    game = spec.game
    if not isinstance(game, EngineGame):
        name = "u3t" if isinstance(game, U3tGame) else "bomberman"
        game = EngineGame(("bomber", "engine", name), action_label="action")
    game = replace(game, numbered_turns=not game.numbered_turns)
    return replace(spec, game=game, bots=(bot,) * len(spec.bots), max_turns=1)


def _distinct(findings: Iterable[Finding]) -> list[Finding]:
    first: dict[str, Finding] = {}
    for finding in findings:
        first.setdefault(finding.code, finding)
    return list(first.values())


def _recurring(by_seat: list[list[Finding]]) -> list[Finding]:
    """The notes that every game gave. One that came only once may be the machine's doing."""
    codes = set.intersection(*({note.code for note in seen} for seen in by_seat))
    return [note for note in by_seat[0] if note.code in codes]
