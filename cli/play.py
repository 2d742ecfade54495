import gzip
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from bomber.cli.flags.common import FILE, POSITIVE, SEED, number
from bomber.cli.flags.games import game_flags, suggest_bots, suggest_games
from bomber.cli.flags.settings import locate_flag
from bomber.cli.flags.web import Address, address_options, open_page
from bomber.cli.terminal.output import describe, log
from bomber.errors import InputError
from bomber.games.choice import parse_bot, with_settings
from bomber.games.registry import built_in_games, find_game, game_part
from bomber.replay.records import End
from bomber.system.disks import can_write_in
from bomber.system.signals import wait_for_a_signal
from bomber.web.play.session import PlaySession, replay_of

_TOP_LEVEL = max(
    playing.top_level for game in built_in_games() if (playing := game_part(game, "playing", game))
)


@click.command()
@click.argument("game", shell_complete=suggest_games)
@click.argument("bots", metavar="[BOT]...", nargs=-1, shell_complete=suggest_bots)
@click.option("--terminal", is_flag=True, help="Play here instead of in a browser.")
@number("--seat", 1, "Your seat. In u3t, 1 is X and begins.", kind=POSITIVE)
@number("--level", 3, "The u3t engine's skill.", kind=click.IntRange(1, _TOP_LEVEL))
@number(
    "--move-ms",
    1000,
    "A bot's time for a move, except in Bomberman.",
    kind=click.IntRange(10, 3_600_000),
)
@number("--turn-ms", 160, "The length of a Bomberman turn.", kind=click.IntRange(10, 60_000))
@game_flags(
    "rules", "map", "size", "option", "action_label", "numbered_turns", "engine_ms", "engine_mb"
)
@click.option("--seed", type=SEED, metavar="N", help="Of the first game.  [default: random]")
@click.option(
    "--replay", type=FILE, help="Save the last game that you played here, when you leave."
)
@address_options
def play(
    game: str,
    bots: Sequence[str],
    terminal: bool,
    seat: int,
    level: int,
    move_ms: int,
    turn_ms: int,
    settings: dict[str, Any],
    seed: int | None,
    replay: Path | None,
    address: Address,
) -> None:
    """Play against built-in bots or your own.

    GAME and BOT are as for `bomber match`, but a BOT cannot be a path.
    Bomberman has the modern rules and a 15x13 map, unless you choose others.

    \b
    Examples:
      bomber play u3t --level 4
      bomber play mygame/game.py
      bomber play bomberman search "frames:python3 bot.py" --terminal
    """
    found = find_game(game, settings)
    if not (playing := game_part(found, "playing", found)):
        raise InputError(f"a person cannot play {found.label}")
    opponents = [parse_bot(bot) for bot in bots or playing.opponents]
    if not opponents and 1 not in found.seats:
        raise InputError(f"{found.label} has no built-in bot, so name one to play against")
    seats = len(opponents) + 1
    if seat > seats:
        raise InputError(f"--seat {seat}: this game has {seats} seats")
    if replay and (replay.is_dir() or not can_write_in(replay.parent)):
        raise InputError(f"--replay {replay}: not a file that can be written")
    chosen = with_settings(playing.game, settings, opponents, seats, locate_flag)
    move_ms = turn_ms if playing.in_real_time else move_ms
    session = PlaySession(
        chosen, playing, opponents, seat=seat, level=level, seed=seed, move_ms=move_ms
    )
    with ExitStack() as stack:
        if terminal:
            from bomber.cli.terminal.play import play_in_terminal

            games = stack.enter_context(session.playing(is_public=False))
            stack.callback(_leave, session, replay)
            play_in_terminal(session, playing.terminal(session), games)
        else:
            from bomber.web.http.access import is_local
            from bomber.web.http.server import serving

            listener = stack.enter_context(open_page(address))
            games = stack.enter_context(session.playing(is_public=not is_local(listener)))
            stack.callback(_leave, session, replay)
            stack.enter_context(serving(session, listener, address.host))
            wait_for_a_signal(unless=games.done)
            games.result()


def _leave(session: PlaySession, replay: Path | None) -> None:
    if not (last := session.last_game()):
        if replay:
            log(f"no move was played, so {replay} is not written")
        return
    header, events, _ = last
    if isinstance(events[-1], End):
        click.echo(describe(events[-1].result))
    if replay:
        data = replay_of(header, events)
        try:
            replay.write_bytes(gzip.compress(data) if replay.suffix == ".gz" else data)
        except OSError as error:
            raise InputError(f"{replay}: cannot write the replay: {error.strerror}") from None
        log(f"saved {replay}")
