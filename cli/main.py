"""The `bomber` command: finds the subcommand, and turns failures into exit codes."""

import signal
import sys
from importlib import import_module
from types import FrameType

import click

from bomber import __version__
from bomber.errors import BomberError

_COMMANDS = (
    "serve-tcp",
    "dispatch",
    "u3tp",
    "match",
    "tournament",
    "verify",
    "view",
    "play",
    "new",
    "check",
    "engine",
    "bot",
    "bench",
)


class _LazyGroup(click.Group):
    """Imports only the subcommand that runs, which keeps start-up short."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(import_module(f"bomber.cli.{name}"), name)
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except BomberError as error:
            click.echo(error, err=True)
            sys.exit(error.exit_code)
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="bomber", message="%(prog)s %(version)s")
def bomber() -> None:
    """Write, test and rank game bots."""


def _unwind(number: int, frame: FrameType | None) -> None:
    sys.exit(128 + number)


def main(arguments: list[str] | None = None) -> None:
    # Unwinding runs every `finally`, which is where children end and files are closed.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _unwind)
    bomber(arguments, prog_name="bomber")


def u3tp_engine() -> None:
    main(["u3tp", *sys.argv[1:]])
