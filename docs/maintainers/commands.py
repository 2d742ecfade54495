"""Prints docs/commands.md, from each command's `--help`. `make docs` runs it."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator

import click

from bomber.cli.main import bomber

WIDTH = 100
HEAD = """\
# Commands

This page is generated from each command's `--help`. A flag that several commands share is described
at the first of them.
"""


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


def section(context: click.Context, described: dict[tuple[str, str], str]) -> str:
    """A command's help, less the flags in `described`, to which its own are added."""
    command, name = context.command, context.command_path
    own, shared = [], defaultdict(list)
    for parameter in command.params:
        if not isinstance(parameter, click.Option):
            continue
        if record := parameter.get_help_record(context):
            if (first := described.setdefault(record, name)) == name:
                own.append(record)
            else:
                shared[first].append(f"`{parameter.opts[-1]}`")
    formatter = click.HelpFormatter(width=WIDTH)
    command.format_usage(context, formatter)
    command.format_help_text(context, formatter)
    if own:
        with formatter.section("Options"):
            formatter.write_dl(own)
    command.format_epilog(context, formatter)
    text = re.sub(r" +\n", "\n", formatter.getvalue())
    also = " ".join(f"As in {link(first)}: {', '.join(flags)}." for first, flags in shared.items())
    also = textwrap.fill(also, WIDTH, break_on_hyphens=False, break_long_words=False)
    return f"## {name}\n\n```\n{text}```\n" + (f"\n{also}\n" if also else "")


def page() -> str:
    commands: dict[click.Command, click.Context] = {}
    for context in contexts(click.Context(bomber, info_name="bomber")):
        commands.setdefault(context.command, context)  # A second name gets no section.
    described: dict[tuple[str, str], str] = {}
    # `match` has most of the shared flags, so it comes first.
    ordered = sorted(commands.values(), key=lambda each: each.info_name not in ("bomber", "match"))
    names = [each.command_path for each in ordered if each.command_path.count(" ") == 1]
    index = textwrap.fill(", ".join(map(link, names)), WIDTH, break_on_hyphens=False)
    return "\n".join([HEAD, f"{index}\n", *(section(each, described) for each in ordered)])


if __name__ == "__main__":
    print(page(), end="")
