import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Literal

import click
from click.core import ParameterSource
from msgspec.structs import replace

import bomber
from bomber._core import NO_ACTION
from bomber.cli.flags.common import FILE, SEED, json_option, number
from bomber.cli.flags.settings import field_flags, locate_flag, setting_flags
from bomber.cli.flags.web import ViewOptions, broadcasting, view_options
from bomber.cli.terminal.output import describe, log, print_json
from bomber.errors import InputError
from bomber.games.external.engine.config import read_config
from bomber.games.external.engine.game import EngineGame
from bomber.games.external.own_options import OPTION, engine_options
from bomber.match.admission import check_spec
from bomber.match.audience import Audience
from bomber.match.clocks import changed_clock
from bomber.match.loop import TurnListener
from bomber.match.options import Settings, given_fields, with_options
from bomber.match.referee import Referee
from bomber.match.run import run_match
from bomber.match.seat import Seat
from bomber.match.spec import Clock, Limits, MatchSpec
from bomber.text import printable_lines

_EXAMPLES = Path(bomber.__file__).parent / "examples"


@click.command()
@click.argument("config", metavar="CFG", type=FILE)
@click.argument(
    "words",
    metavar="[debug] [display]",
    nargs=-1,
    type=click.Choice(["debug", "display"], case_sensitive=False),
)
@click.option("--example", is_flag=True, help="CFG names a built-in config: bomberman or u3t.")
@number("--timeout-ms", Clock().move_ms, "Time for each move; 0 is no limit.")
@field_flags(Clock(), "total_ms", "increment_ms", "startup_ms", "strikes")
@click.option("--seed", type=SEED, metavar="N", help="For the engine.  [default: random]")
@number("--engine-ms", 60_000, "The wait for each of the engine's frames; 0 is no limit.")
@number("--max-turns", 0, "End the game as a draw after N turns; 0 is no limit.")
@click.option(
    "--action-label",
    type=click.Choice(["auto", "action", "actions"], case_sensitive=False),
    default="auto",
    show_default=True,
    help="The label of the engine's action frames.",
)
@click.option("--numbered-turns", is_flag=True, help="Speak `turn T` to bots.")
@setting_flags([OPTION])
@field_flags(Limits())
@click.option("--replay", type=FILE, help="Write a replay here; a .gz name is compressed.")
@view_options
@json_option
def dispatch(
    config: Path,
    words: Sequence[str],
    example: bool,
    timeout_ms: int,
    seed: int | None,
    engine_ms: int,
    max_turns: int,
    action_label: Literal["auto", "action", "actions"],
    numbered_turns: bool,
    settings: Settings,
    replay: Path | None,
    view: ViewOptions | None,
    as_json: bool,
) -> None:
    """Referee one game between the engine and the bots listed in CFG.

    The first line of CFG is the engine's command, and each other line is a bot's. `display` shows
    each turn, and `debug` all traffic. The last line printed is the winner's seat, or -1.

    \b
    Examples:
      bomber dispatch --example bomberman display
      bomber dispatch league.cfg --timeout-ms 100 --sandbox --json
    """
    changes, limits = given_fields(Clock, settings), with_options(Limits(), settings)
    if click.get_current_context().get_parameter_source("timeout_ms") != ParameterSource.DEFAULT:
        changes["move_ms"] = timeout_ms
    with locate_flag("increment_ms"):
        clock = changed_clock(Clock(), changes)
    engine, bots = read_config(_example(str(config)) if example else config, limits.seats)
    with locate_flag("option"):
        option = engine_options((), settings.get("option", {}))
    game = EngineGame(engine, None, engine_ms, action_label, numbered_turns, option=option)
    seed = int.from_bytes(os.urandom(4)) >> 1 if seed is None else seed
    spec = MatchSpec(game, bots, seed, clock, limits, max_turns)
    check_spec(spec)
    listeners: list[TurnListener] = [partial(_display, as_json)] if "display" in words else []
    with _spectators(view, game, spec) as spectators:
        result = run_match(
            spec,
            log=log,
            listeners=listeners,
            audiences=[*_recorders(replay), *spectators],
            debug="debug" in words,
        )
        if as_json:
            print_json(result)
        else:
            log(describe(result))
            click.echo(result.winner or -1)


def _recorders(replay: Path | None) -> list[Audience]:
    if not replay:
        return []
    from bomber.replay.writer import ReplayWriter

    return [ReplayWriter(replay)]


@contextmanager
def _spectators(
    view: ViewOptions | None, game: EngineGame, spec: MatchSpec
) -> Iterator[list[Audience]]:
    """The audience of `--view`. For `bomber engine`, the page draws the built-in game."""
    if not view:
        yield []
        return
    from bomber.cli.engine import game_of_own_engine
    from bomber.replay.mirror import Mirror

    if own := game_of_own_engine(game.seeded_command(spec.seed), len(spec.bots), spec.seed):
        spec = replace(spec, game=own.game, seed=own.seed, max_turns=own.max_turns)
    with broadcasting(view, spec.game, lone_game=True) as broadcast:
        assert broadcast
        audience = broadcast.open_table(1, spec, Mirror(own) if own else None)
        broadcast.await_spectator()
        yield [audience]


def _example(name: str) -> Path:
    configs = {path.stem: path for path in _EXAMPLES.glob("*.cfg")}
    if name.lower() not in configs:
        raise InputError(f"--example: {name!r} is not one of {', '.join(sorted(configs))}")
    return configs[name.lower()]


def _display(
    to_stderr: bool,
    turn: int,
    referee: Referee,
    seats: Sequence[Seat],
    actions: Sequence[str | None],
) -> None:
    action = actions[0] or NO_ACTION
    text = f"-- turn {turn}, seat {seats[0].index + 1}\n{referee.record()}> {action}"
    click.echo(printable_lines(text), err=to_stderr)
