"""Prints docs/commands.md, from each command's `--help`. `make docs` runs it."""

import inspect
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import click

from bomber.cli.main import bomber

WIDTH = 100
HEAD = """\
# Commands

This page is generated from each command's `--help`, which also has examples. A flag that several
commands share is described at the first of them.
"""
EXAMPLES = re.compile(r"\n\n(?:\x08\n)?Example.*?(?=\n\n|\Z)", re.DOTALL)
DEFAULT = re.compile(r" *\[default: (.*?)\](?= |$)")


class Described(NamedTuple):
    """Where a flag is described, with its place among the flags that are described there."""

    command: str
    place: int
    flag: str
    default: str


def contexts(context: click.Context) -> Iterator[click.Context]:
    """The context of this command, and of every command below it."""
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            _, command, _ = group.resolve_command(context, [name])
            assert command
            yield from contexts(click.Context(command, context, name))


def link(name: str) -> str:
    return f"[`{name.removeprefix('bomber ')}`](#{name.replace(' ', '-')})"


def runs(flags: list[Described]) -> Iterator[str]:
    """The flags' names and defaults, with only the ends of each long run of neighbours."""
    numbered = enumerate(sorted(flags))
    for (_, default), run in groupby(numbered, lambda at: (at[1].place - at[0], at[1].default)):
        names = [f"`{each.flag}`" for _, each in run]
        if len(names) > 4:
            names = [f"all from {names[0]} to {names[-1]}"]
        yield from (f"{name} (default: {default})" if default else name for name in names)


def section(context: click.Context, described: dict[tuple[str, str], Described]) -> str:
    """A command's help, less its examples and the flags in `described`, which gains its own."""
    command, name = context.command, context.command_path
    own: list[tuple[str, str]] = []
    shared = defaultdict(list)
    for parameter in command.params:
        if isinstance(parameter, click.Option) and (record := parameter.get_help_record(context)):
            usage, meaning = record
            default = "".join(DEFAULT.findall(meaning))
            here = Described(name, len(own), parameter.opts[-1], default)
            first = described.setdefault((usage, DEFAULT.sub("", meaning) or meaning), here)
            if first is here:
                own.append(record)
            else:
                other = default if default != first.default else ""
                shared[first.command].append(first._replace(default=other))
    formatter = click.HelpFormatter(width=WIDTH)
    formatter.write_usage(name, " ".join(command.collect_usage_pieces(context)), prefix="")
    with formatter.indentation():
        formatter.write_paragraph()
        formatter.write_text(EXAMPLES.sub("", inspect.cleandoc(command.help or "")))
        if own:
            formatter.write_paragraph()
            formatter.write_dl(own)
    text = re.sub(r" +\n", "\n", formatter.getvalue())
    also = " ".join(
        f"As in {link(first)}: {', '.join(runs(flags))}." for first, flags in shared.items()
    )
    also = textwrap.fill(also, WIDTH, break_on_hyphens=False, break_long_words=False)
    return f"## {name}\n\n```\n{text}```\n" + (f"\n{also}\n" if also else "")


def page() -> str:
    commands: dict[click.Command, click.Context] = {}
    for context in contexts(click.Context(bomber, info_name="bomber")):
        commands.setdefault(context.command, context)  # A second name gets no section.
    described: dict[tuple[str, str], Described] = {}
    # `match` has most of the shared flags, so it comes first.
    ordered = sorted(commands.values(), key=lambda each: each.info_name not in ("bomber", "match"))
    names = [each.command_path for each in ordered if each.command_path.count(" ") == 1]
    index = textwrap.fill(", ".join(map(link, names)), WIDTH, break_on_hyphens=False)
    return "\n".join([HEAD, f"{index}\n", *(section(each, described) for each in ordered)])


if __name__ == "__main__":
    print(page(), end="")
