"""Flags that several commands share. Each group reaches its command as one value."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from bomber.errors import InputError
from bomber.match.clocks import changed_clock
from bomber.match.spec import MOST_SEED, SANDBOX_MEMORY_MB, SANDBOX_TASKS, Clock, Limits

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


def sandbox_option(usual: str) -> Decorator:
    """Passes `sandbox`, which is None if neither flag is given."""
    text = f"Confine each bot to its own files.  [default: {usual}]"
    return click.option("--sandbox/--no-sandbox", default=None, help=text)


def freeze_option(usual: str = "where that can be done") -> Decorator:
    """Passes `freeze`, which is None if neither flag is given."""
    text = f"Stop each bot outside its own turns.  [default: {usual}]"
    return click.option("--freeze/--no-freeze", default=None, help=text)


def cap_options(command: Command) -> Command:
    """Passes `memory_mb`, `tasks` and `scratch_mb`, each None if it is not given."""
    for flag, name, kind, text in (
        (
            "--scratch-mb",
            "scratch_mb",
            POSITIVE,
            f"Files that a confined bot may keep.  [default: {Limits().scratch_mb}]",
        ),
        (
            "--max-tasks",
            "tasks",
            COUNT,
            f"Processes and threads for each bot.  [default: {SANDBOX_TASKS} if confined]",
        ),
        (
            "--memory-mb",
            "memory_mb",
            COUNT,
            f"Memory for each bot.  [default: {SANDBOX_MEMORY_MB} if confined]",
        ),
    ):
        command = click.option(flag, name, type=kind, metavar="N", help=text)(command)
    return command


def limit_options(usual: Limits) -> Decorator:
    """Passes `limits`."""
    options = [
        number("--max-seats", usual.seats, "The most bots in a game.", kind=POSITIVE),
        number("--frame-mb", usual.frame_bytes >> 20, "The largest frame.", kind=POSITIVE),
        number("--log-kb", usual.log_bytes >> 10, "How much of each program's log is shown."),
        number(
            "--action-kb",
            usual.action_bytes >> 10,
            "How much of each bot's long actions a replay keeps.",
        ),
        cap_options,
        freeze_option("no") if usual.freeze is False else freeze_option(),
        sandbox_option("yes" if usual.sandbox else "no"),
    ]

    def gather(values: dict[str, Any]) -> None:
        names = "memory_mb", "tasks", "scratch_mb", "freeze", "sandbox"
        values["limits"] = replace(
            usual,
            seats=values.pop("max_seats"),
            frame_bytes=values.pop("frame_mb") << 20,
            log_bytes=values.pop("log_kb") << 10,
            action_bytes=values.pop("action_kb") << 10,
            **{name: value for name in names if (value := values.pop(name)) is not None},
        )

    return grouped(options, gather)
