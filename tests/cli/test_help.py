import shlex

import click
import pytest

from bomber.cli.main import bomber as root
from harness import bomber

COMMANDS = ["", *root.commands, "engine bomberman", "engine u3t"]


def parse(words):
    """Raises what click would report, without running the command."""
    command, context = root, None
    while isinstance(command, click.Group):
        context = click.Context(command, parent=context)
        _, command, words = command.resolve_command(context, words)
    command.make_context(command.name, words, parent=context)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_that_the_command_accepts(command):
    done = bomber(*command.split(), "--help")
    assert (done.returncode, done.stderr) == (0, "")
    paragraph = done.stdout.partition("Example")[2].partition("\n\n")[0]
    examples = [line.partition("bomber ")[2] for line in paragraph.splitlines()]
    assert any(
        example and example.startswith(command.removesuffix("-engine")) for example in examples
    )
    for example in filter(None, examples):
        parse(shlex.split(example.partition(" > ")[0]))
