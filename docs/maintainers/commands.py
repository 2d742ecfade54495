"""Prints docs/commands.md, from each command's `--help`. `make docs` runs it."""

import inspect
import re
import textwrap
from collections.abc import Iterator

import click

from bomber.cli.main import bomber

WIDTH = 100
HEAD = """\
# Commands

This page is generated from `--help`, and describes a shared flag, such as `--json`, only once. For
all of one command's flags, with their defaults, ranges and examples, run `bomber COMMAND --help`.
"""
EXAMPLES = re.compile(r"\n\n(?:\x08\n)?Example.*?(?=\n\n|\Z)", re.DOTALL)
DEFAULT = re.compile(r" *\[default: (.*?)\](?= |$)")
RANGE = re.compile(r" *\[\d+<=x<=\d+\]|; \d+<=x<=\d+")

# From a flag's usage and meaning to the section that describes it.
Described = dict[tuple[str, str], str]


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


def flags(context: click.Context) -> Iterator[tuple[str, str]]:
    """The usage and the meaning of each of a command's flags, without the range of its values."""
    for parameter in context.command.params:
        if isinstance(parameter, click.Option) and (record := parameter.get_help_record(context)):
            usage, meaning = record
            yield usage.removesuffix(" RANGE"), RANGE.sub("", meaning)


def entry(context: click.Context, own: list[tuple[str, str]]) -> str:
    """A command's help, with only its `own` flags and with no examples."""
    command = context.command
    arguments = [each for each in command.collect_usage_pieces(context) if each != "[OPTIONS]"]
    formatter = click.HelpFormatter(width=WIDTH)
    formatter.write(" ".join([context.command_path, *arguments]) + "\n")
    with formatter.indentation():
        formatter.write_paragraph()
        formatter.write_text(EXAMPLES.sub("", inspect.cleandoc(command.help or "")))
        if own:
            formatter.write_paragraph()
            formatter.write_dl(own)
    return re.sub(r" +\n", "\n", formatter.getvalue())


def section(name: str, commands: list[click.Context], described: Described) -> str:
    """A command with its subcommands. Their flags that are new are added to `described`."""
    entries, elsewhere = [], set()
    for context in commands:
        own = []
        for usage, meaning in flags(context):
            key = usage, DEFAULT.sub("", meaning) or meaning
            if key not in described:
                described[key] = name
                own.append((usage, meaning))
            elif usage != "--json":  # The head of the page speaks for it.
                elsewhere.add(described[key])
        entries.append(entry(context, own))
    text = "\n".join(entries)
    links = " and ".join(map(link, sorted(elsewhere - {name})))
    more = textwrap.fill(f"More flags are under {links}.", WIDTH, break_on_hyphens=False)
    return f"## {name}\n\n```\n{text}```\n" + (f"\n{more}\n" if links else "")


def page() -> str:
    commands: dict[click.Command, click.Context] = {}
    for context in contexts(click.Context(bomber, info_name="bomber")):
        commands.setdefault(context.command, context)  # A second name gets no section.
    # `match` has most of the shared flags, so it comes first.
    sections: dict[str, list[click.Context]] = {"bomber": [], "bomber match": []}
    for context in commands.values():
        sections.setdefault(" ".join(context.command_path.split()[:2]), []).append(context)
    index = textwrap.fill(", ".join(map(link, list(sections)[1:])), WIDTH, break_on_hyphens=False)
    described: Described = {}
    return "\n".join(
        [HEAD, f"{index}\n", *(section(*each, described) for each in sections.items())]
    )


if __name__ == "__main__":
    print(page(), end="")
