"""What the commands that serve the page share: its address, and `--view`."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Thread
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from bomber.cli.flags.common import PORT, Command, Decorator, grouped, number
from bomber.cli.terminal.output import log
from bomber.match.game import Game
from bomber.system.signals import wait_for_a_signal

if TYPE_CHECKING:
    from bomber.web.live.broadcast import Broadcast


class Address(NamedTuple):
    host: str
    port: int
    browse: bool | None  # None opens a browser if a person at a screen ran the command


class ViewOptions(NamedTuple):
    address: Address
    reveal: bool
    wait: bool | None  # None, like the next, depends on whether a person ran the command
    pace_ms: int | None


def _address_options(flag_prefix: str) -> list[Decorator]:
    return [
        click.option(
            f"{flag_prefix}host",
            "page_host",
            default="127.0.0.1",
            show_default=True,
            metavar="HOST",
            help="Where to serve the page; 0.0.0.0 lets other machines in.",
        ),
        number(f"{flag_prefix}port", 0, "The page's port; 0 picks one.", "page_port", kind=PORT),
        click.option(
            "--open/--no-open",
            "browse",
            default=None,
            help="Open a browser.  [default: on a desktop]",
        ),
    ]


def _take_address(values: dict[str, Any]) -> Address:
    return Address(values.pop("page_host"), values.pop("page_port"), values.pop("browse"))


def address_options(command: Command) -> Command:
    """Add the flags of the page's address, which reach the command as `address`."""

    def gather(values: dict[str, Any]) -> None:
        values["address"] = _take_address(values)

    return grouped(_address_options("--"), gather)(command)


def view_options(command: Command) -> Command:
    """Add --view and its flags, which reach the command as `view`: None without --view."""
    options = [
        click.option("--view", is_flag=True, help="Show the games live on a web page."),
        *_address_options("--view-"),
        click.option("--reveal", is_flag=True, help="Show spectators what players cannot see."),
        click.option(
            "--view-wait/--no-view-wait",
            default=None,
            help="Start once the page is open.  [default: in a terminal]",
        ),
        click.option(
            "--pace-ms",
            type=click.IntRange(0, 3_600_000),
            metavar="N",
            help="The least length of a turn.  [default: the game's own in a terminal, else 0]",
        ),
    ]

    def gather(values: dict[str, Any]) -> None:
        view = ViewOptions(
            _take_address(values), *map(values.pop, ("reveal", "view_wait", "pace_ms"))
        )
        asked = values.pop("view")
        if not asked and view != ViewOptions(Address("127.0.0.1", 0, None), False, None, None):
            raise click.UsageError(
                "--view-host, --view-port, --view-wait, --pace-ms, --open and --reveal need --view"
            )
        values["view"] = view if asked else None

    return grouped(options, gather)(command)


def open_page(
    address: Address, flag_prefix: str = "--", host_key: str | None = None
) -> socket.socket:
    """Listen, and say where. A browser that comes before the server waits in the queue."""
    from bomber.system.sockets import format_address, listen
    from bomber.system.terminal import has_screen, is_attended

    listener = listen(address.host, address.port, flag_prefix)
    host, port = listener.getsockname()[:2]
    everywhere = {"0.0.0.0": "127.0.0.1", "::": "::1"}
    url = f"http://{format_address((everywhere.get(host, host), port))}/"
    log(f"viewer on {url}")
    if host_key:
        url += f"?host={host_key}"
        log(f"the host's link, which shows everything: {url}")
    if address.browse or (address.browse is None and is_attended() and has_screen()):
        import webbrowser

        Thread(target=webbrowser.open, args=[url], daemon=True).start()
    return listener


@contextmanager
def broadcasting(
    view: ViewOptions | None, game: Game, lone_game: bool
) -> Iterator["Broadcast | None"]:
    """Serve the page of `--view`. For a person at a terminal it then stays up until Ctrl-C."""
    if not view:
        yield None
        return
    from bomber.system.terminal import is_attended
    from bomber.web.live.broadcast import Broadcast, Showing

    address, attended = view.address, is_attended()
    usual_pace_ms = game.pace_ms if attended else 0
    showing = Showing(
        address.host,
        game,
        lone_game,
        view.reveal,
        waits=attended if view.wait is None else view.wait,
        pace_ms=usual_pace_ms if view.pace_ms is None else view.pace_ms,
    )
    with closing(Broadcast(open_page(address, "--view-"), showing, log)) as broadcast:
        yield broadcast
        if attended:
            log("the viewer stays up until Ctrl-C")
            wait_for_a_signal()
