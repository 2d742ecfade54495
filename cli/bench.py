import click

from bomber.bench import measure
from bomber.cli.flags.common import json_option
from bomber.cli.terminal.output import print_json


@click.command()
@click.option(
    "--seconds",
    type=click.FloatRange(0, 600),
    default=0.5,
    show_default=True,
    help="How long each figure is measured for.",
)
@json_option
def bench(seconds: float, as_json: bool) -> None:
    """Measure this machine's speed at each hot path, on one core.

    A signature counts the work done for a fixed seed. It is the same on every machine, and a change
    that only makes things faster leaves it as it was.

    \b
    Example:
      bomber bench --json
    """
    for figure in measure(seconds):
        if as_json:
            print_json(figure)
        else:
            rate = f"{figure.per_second:>12,} {figure.unit}/s"
            click.echo(f"{figure.name:18} {rate:24} signature {figure.signature}")
