"""The `bomber` command: finds the subcommand, and turns failures into exit codes."""

import errno
import signal
import sys
from contextlib import suppress

import click

from bomber import __version__
from bomber.errors import BomberError
from bomber.system import start
from bomber.system.signals import exit_on_signals, notice_stops
from bomber.system.stdout import is_closed_pipe, prepare_streams

_SUMMARIES = {
    "serve-tcp": "Serve Bomberman to bots over TCP.",
    "u3tp": "Be an Ultimate Tic-Tac-Toe engine.",
    "u3tp-engine": "The same as u3tp.",
    "analyse": "Study a u3t game, or review its mistakes.",
    "selfplay": "Write labelled u3t positions to train on.",
    "openings": "Write u3t openings whose result is in doubt.",
    "dispatch": "Referee one game between an engine and its bots.",
    "match": "Tell which bot is better, and by how much.",
    "tune": "Find better values for a bot's parameters.",
    "tournament": "Play a round robin, gauntlet, Swiss or knockout.",
    "league": "Keep a standing league, and add bots at any time.",
    "report": "Say where a bot loses: by seat, or by any fact.",
    "submit": "Hand a bot in to a league's site.",
    "verify": "Check a replay by playing it again.",
    "rerun": "Feed a recorded game to a bot again.",
    "view": "Show a replay or standings in a browser.",
    "play": "Play against bots yourself.",
    "new": "Write a small working bot to start from.",
    "check": "Say what a bot gets wrong, and how to fix it.",
    "engine": "Be the game engine in a dispatch config.",
    "bot": "Be a built-in bot, in a dispatch config or over TCP.",
    "bench": "Measure this machine's speed.",
}
# A command is in the module of its name, unless it is one game's.
_MODULES = {
    "serve-tcp": "bomberman.serve_tcp",
    "u3tp": "u3t.u3tp",
    "u3tp-engine": "u3t.u3tp",
    "analyse": "u3t.analyse",
    "selfplay": "u3t.selfplay",
    "openings": "u3t.openings",
}


class _LazyGroup(click.Group):
    """Holds stand-ins, and imports only the subcommand that is named, to keep start-up short."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if name:
            module = f"bomber.cli.{_MODULES.get(name, name)}"
            command = getattr(start.import_for_good(module), module.rpartition(".")[2])
        return name, command, rest

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except BomberError as error:
            click.echo(error, err=True)
            sys.exit(error.exit_code)
        except OSError as error:  # most likely a stdout that is full
            if not is_closed_pipe(error):
                click.echo(error, err=True)
            elif error.errno == errno.EPIPE:
                raise  # click ends quietly
            with suppress(OSError):
                sys.stdout.close()  # or Python tries again as it exits
            sys.exit(1)
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)


@click.group(
    cls=_LazyGroup,
    commands=[click.Command(name, short_help=summary) for name, summary in _SUMMARIES.items()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="bomber", message="%(prog)s %(version)s")
def bomber() -> None:
    """Write, test and rank game bots.

    \b
    Examples:
      bomber new bomberman --language python mybot
      bomber dispatch --example bomberman display
      bomber match u3t search random --games 10 --move-ms 20

    \b
    To complete commands with Tab, put one of these in your shell's start-up file:
      eval "$(_BOMBER_COMPLETE=bash_source bomber)"
      eval "$(_BOMBER_COMPLETE=zsh_source bomber)"
      _BOMBER_COMPLETE=fish_source bomber | source
    """


def main(arguments: list[str] | None = None) -> None:
    start.is_command = True
    exit_on_signals()
    notice_stops()
    prepare_streams()
    bomber(arguments, prog_name="bomber", windows_expand_args=False)


def u3tp_engine() -> None:
    main(["u3tp", *sys.argv[1:]])
