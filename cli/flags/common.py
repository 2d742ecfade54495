"""Flags that several commands share. Each group reaches its command as one value."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from bomber.errors import InputError
from bomber.match.clocks import changed_clock
from bomber.match.spec import MOST_SEED, SANDBOX_TASKS, Clock, Limits

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


class WideRange(click.ParamType):  # type: ignore[type-arg]  # generic only in recent releases
    """An IntRange whose ends are too large to be worth showing in --help."""

    name = "integer"

    def __init__(self, least: int, most: int) -> None:
        self._range = click.IntRange(least, most)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self._range.convert(value, param, ctx)


COUNT = WideRange(0, 2**31 - 1)
POSITIVE = WideRange(1, 2**31 - 1)
SEED = WideRange(0, MOST_SEED)
FILE = click.Path(path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print results as JSON lines.")


def number(flag: str, default: int, text: str, *names: str, kind: Any = COUNT) -> Decorator:
    return click.option(
        flag, *names, type=kind, default=default, show_default=True, metavar="N", help=text
    )


def grouped(options: Sequence[Decorator], gather: Callable[[dict[str, Any]], None]) -> Decorator:
    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathering(**values: Any) -> Any:
            gather(values)
            return command(**values)

        decorated: Command = gathering
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def clock_options(move_flag: str) -> Decorator:
    """Passes `clock`."""
    usual = Clock()
    options = [
        number(move_flag, usual.move_ms, "Time for each move; 0 is no limit.", "move_ms"),
        number("--total-ms", 0, f"Time for a whole game; it lifts the default {move_flag}."),
        number("--increment-ms", 0, "Added to the total after each move."),
        number("--startup-ms", usual.startup_ms, "Time for a bot to start; 0 is no limit."),
        number("--strikes", usual.strikes, "Misses in a row that put a bot out; 0 is no limit."),
    ]
    if move_flag == "--move-ms":
        options += [
            number("--margin-ms", usual.margin_ms, "How far a u3tp or codingame bot may overrun."),
            number("--nodes", 0, "Limit each search of built-in and u3tp bots to N nodes."),
        ]

    def gather(values: dict[str, Any]) -> None:
        fields = {name: values.pop(name) for name in Clock.__struct_fields__ if name in values}
        source = click.get_current_context().get_parameter_source("move_ms")
        if source == click.core.ParameterSource.DEFAULT:
            del fields["move_ms"]
        if fields["increment_ms"] and not fields["total_ms"]:
            raise InputError("--increment-ms needs --total-ms")
        values["clock"] = changed_clock(usual, fields)

    return grouped(options, gather)


def limit_options(command: Command) -> Command:
    """Passes `limits`."""
    usual = Limits()
    options = [
        number("--max-seats", usual.seats, "The most bots in a game.", kind=POSITIVE),
        number("--frame-mb", usual.frame_bytes >> 20, "The largest frame.", kind=POSITIVE),
        number("--log-kb", usual.log_bytes >> 10, "How much of each program's log is shown."),
        number("--memory-mb", 0, "Memory for each process of a bot; 0 is no limit."),
        number(
            "--action-kb",
            usual.action_bytes >> 10,
            "How much of each bot's long actions a replay keeps.",
        ),
        click.option(
            "--max-tasks",
            type=COUNT,
            metavar="N",
            help=f"Processes and threads for each bot.  [default: {SANDBOX_TASKS} with --sandbox]",
        ),
        click.option("--freeze", is_flag=True, help="Stop each bot outside its own turns."),
        click.option("--sandbox", is_flag=True, help="Confine each bot with bubblewrap."),
    ]

    def gather(values: dict[str, Any]) -> None:
        values["limits"] = Limits(
            seats=values.pop("max_seats"),
            frame_bytes=values.pop("frame_mb") << 20,
            log_bytes=values.pop("log_kb") << 10,
            memory_mb=values.pop("memory_mb"),
            sandbox=values.pop("sandbox"),
            tasks=values.pop("max_tasks"),
            action_bytes=values.pop("action_kb") << 10,
            freeze=values.pop("freeze"),
        )

    return grouped(options, gather)(command)
