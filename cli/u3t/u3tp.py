import click

from bomber.games.u3t.engine.options import EngineOptions, with_values
from bomber.games.u3t.engine.scheduler import run_engine


@click.command()
@click.option(
    "--option",
    "-o",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    help="Start with an option set, as by `setoption`. Send `info` for the list.",
)
def u3tp(settings: tuple[str, ...]) -> None:
    """Play Ultimate Tic-Tac-Toe as a u3tp engine on stdin and stdout.

    Send `help` for the commands.

    \b
    Example:
      printf 'move 55\\ngo\\n' | bomber u3tp -o Threads=2
    """
    try:
        options = with_values(
            EngineOptions(), [text.lower().partition("=")[::2] for text in settings]
        )
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--option") from None
    run_engine(options)
