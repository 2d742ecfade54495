import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bomber.cli.bomberman.console import Console
from bomber.cli.flags.common import DIRECTORY, FILE, PORT, POSITIVE, SEED, json_option, number
from bomber.cli.flags.games import game_flags, suggest_setting
from bomber.cli.flags.web import ViewOptions, broadcasting, view_options
from bomber.cli.terminal.live_area import can_redraw
from bomber.cli.terminal.output import log
from bomber.errors import InputError
from bomber.games.bomberman.bots import NAMES
from bomber.games.bomberman.choices import chosen_game
from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.server.acceptor import REMOTE_ADDRESS_LIMIT
from bomber.games.bomberman.server.lobby import serve
from bomber.games.bomberman.server.settings import Settings
from bomber.games.bomberman.server.table import entrants_of, table_spec
from bomber.games.bomberman.server.tokens import TokenFile
from bomber.games.bomberman.tcp.connection import LINE_BYTES
from bomber.match.admission import check_spec
from bomber.system.disks import can_write_in
from bomber.system.sockets import listen

if TYPE_CHECKING:
    from bomber.contest.league.live import LiveContest


@click.command("serve-tcp")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on; :: is every address of IPv4 and IPv6.",
)
@number("--port", 40000, "0 picks a free one.", kind=PORT)
@click.option(
    "--players",
    default="simple,tcp,simple,simple",
    show_default=True,
    help=f"2 to 4 seats, each tcp or a built-in bot: {', '.join(NAMES)}.",
)
@click.option(
    "--rules",
    default="classic",
    show_default=True,
    metavar="classic|modern|FILE",
    shell_complete=suggest_setting("rules", "bomberman"),
)
@game_flags("map", "size")
@click.option("--seed", type=SEED, metavar="N", help="Of the first game.  [default: random]")
@number("--turn-ms", 200, "The length of a turn, or with --lockstep its limit.")
@click.option("--lockstep", is_flag=True, help="End a turn once every client has sent a line.")
@number("--move-buffer", 1, "Moves kept for each client.", kind=click.IntRange(1, 1000))
@number(
    "--max-turns", BombermanGame.max_turns, "End a game as a draw after N turns; 0 is no limit."
)
@number("--games", 0, "Stop after N games; 0 serves until Ctrl-C.")
@click.option(
    "--replay",
    type=click.Path(),
    help="A file, numbered after the first game; or a directory, which gets game-N.jsonl.gz.",
)
@click.option(
    "--out",
    type=DIRECTORY,
    metavar="DIR",
    help="Keep results, replays and a leaderboard here. The same command resumes.",
)
@click.option("--tokens", type=FILE, help="Admit only these players: one `NAME TOKEN` a line.")
@number("--max-connections", 4096, "The most connections at once.", kind=POSITIVE)
@click.option(
    "--max-per-address",
    type=POSITIVE,
    metavar="N",
    help=f"The most from one address.  [default: {REMOTE_ADDRESS_LIMIT}, but any from loopback]",
)
@number("--line-bytes", LINE_BYTES, "A client's longest line.", kind=click.IntRange(8, 1 << 20))
@click.option(
    "--board/--no-board",
    default=None,
    help="Draw a game.  [default: on a terminal, without NO_COLOR]",
)
@view_options
@json_option
def serve_tcp(
    host: str,
    port: int,
    players: str,
    rules: str,
    settings: dict[str, Any],
    seed: int | None,
    turn_ms: int,
    lockstep: bool,
    replay: str | None,
    out: Path | None,
    tokens: Path | None,
    board: bool | None,
    view: ViewOptions | None,
    as_json: bool,
    **limits: Any,  # the other flags, which are fields of `Settings` as they stand
) -> None:
    """Serve Bomberman to bots over TCP.

    Connections fill the tcp seats in order. A full table starts its game, and the next connection
    opens a new table.

    \b
    Examples:
      bomber serve-tcp --players simple,simple,simple,search --games 1
      bomber serve-tcp --players tcp,tcp --rules modern --tokens teams.txt --out contest --view
    """
    seats = _seats(players)
    if "tcp" in seats and not turn_ms and not lockstep:
        raise InputError("--turn-ms must be at least 1, except with --lockstep")
    if view and view.pace_ms is not None and not (lockstep and "tcp" in seats):
        raise click.UsageError(
            "--pace-ms is for tcp seats in --lockstep; here --turn-ms sets the pace"
        )
    if view and view.wait is None and "tcp" in seats:
        view = view._replace(wait=False)  # clients that come first must find the server ready
    if out and replay:
        raise click.UsageError("--out keeps the replays, so leave out --replay")
    # A leaderboard shows the seeds of finished games, so the next must not follow from them.
    if seed is None and not out:
        seed = secrets.randbits(32)
    server = Settings(
        game=chosen_game(rules, settings.get("map"), settings.get("size"), len(seats)),
        players=seats,
        seed=seed,
        turn_ms=turn_ms,
        lockstep=lockstep,
        replay=_replay_place(replay) if replay else None,
        tokens=TokenFile(tokens, log) if tokens else None,
        is_contest=bool(out),
        **limits,
    )
    check_spec(table_spec(server, 1))
    if board is None:
        board = sys.stdout.isatty() and can_redraw() and not as_json
    with _contest(out, server) as contest:
        listener = listen(host, port) if "tcp" in seats else None
        lone_game = server.games == 1 and not listener
        with broadcasting(view, server.game, lone_game=lone_game) as broadcast:
            if broadcast:
                broadcast.await_spectator()
            kept_all = serve(server, listener, Console(as_json, board, broadcast), contest)
    sys.exit(0 if kept_all else 1)


@contextmanager
def _contest(out: Path | None, server: Settings) -> Iterator["LiveContest | None"]:
    if not out:
        yield None
        return
    from bomber.contest.league.live import hosting

    spec = table_spec(server, 1)
    with hosting(out, spec, log) as contest:
        for bot in entrants_of(spec, are_named=False):
            if bot.is_builtin:  # first, since such a bot makes a steady anchor
                contest.enter(bot)
        yield contest


def _seats(players: str) -> tuple[str, ...]:
    seats = tuple(name.strip().lower() for name in players.split(","))
    for name in seats:
        if name not in ("tcp", *NAMES):
            raise InputError(f"--players: {name!r} is not tcp or one of {', '.join(NAMES)}")
    if not 2 <= len(seats) <= 4:
        raise InputError(f"--players: a table has 2 to 4 seats, not {len(seats)}")
    return seats


def _replay_place(text: str) -> Path:
    """The path of --replay, checked now so that it does not fail once clients have joined."""
    path = Path(text)
    try:
        if text.endswith(("/", os.sep)):
            path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"--replay {text}: {error.strerror}") from None
    folder = path if path.is_dir() else path.parent
    if not can_write_in(folder):
        raise InputError(f"--replay {text}: {folder} is not a directory that can be written to")
    return path
