from pathlib import Path
from typing import NamedTuple

import click
from msgspec.structs import replace

from bomber.cli.engine import game_of_own_engine
from bomber.cli.flags.common import FILE, number
from bomber.cli.flags.web import Address, address_options, open_page
from bomber.cli.terminal.output import print_json
from bomber.errors import InputError
from bomber.games.u3t.evaluation import USUAL_NODES
from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.notation import GameTree, NotationError, read_game
from bomber.games.u3t.referee import U3tReferee
from bomber.games.u3t.review import HEADING, describe_move, describe_side, review
from bomber.games.u3t.rules import RULES, U3tRules
from bomber.replay.mirror import Mirror
from bomber.replay.playback import MismatchError, Playback
from bomber.replay.records import Turn
from bomber.replay.replayer import RefereeReplayer
from bomber.system.installation import own_engine_words
from bomber.system.signals import wait_for_a_signal
from bomber.text import printable, read_text
from bomber.web.site import Home, Site, title_of

_TEXT_SUFFIXES = ".txt", ".pgn"


class _Study(NamedTuple):
    tree: GameTree
    players: tuple[str, ...] = ("", "")


@click.command()
@click.argument("replay", type=FILE, required=False)
@click.option(
    "--moves",
    "texts",
    multiple=True,
    metavar="TEXT",
    help='In place of a replay, such as "55 51 15".',
)
@click.option(
    "--rules",
    type=click.Choice(RULES, case_sensitive=False),
    help="For moves that do not name theirs.  [default: standard]",
)
@click.option("--review", "is_review", is_flag=True, help="Print each side's mistakes, and exit.")
@click.option("--json", "as_json", is_flag=True, help="Print the review as a line for each move.")
@number(
    "--nodes",
    USUAL_NODES,
    "A printed review's search of each position.",
    kind=click.IntRange(1, 10**8),
)
@address_options
def analyse(
    replay: Path | None,
    texts: tuple[str, ...],
    rules: U3tRules | None,
    is_review: bool,
    as_json: bool,
    nodes: int,
    address: Address,
) -> None:
    """Open the Ultimate Tic-Tac-Toe analysis board, or print a review of a game.

    REPLAY may also be a .txt file of moves.

    \b
    Examples:
      bomber analyse
      bomber analyse game.jsonl.gz --review
      bomber analyse --moves "55 51 15 59" --json
    """
    moves = "\n".join(texts) if texts else None
    if replay and moves is not None:
        raise click.UsageError("give a replay or --moves, not both")
    if nodes != USUAL_NODES and not (is_review or as_json):
        raise click.UsageError("--nodes needs --review or --json")
    study = _study(replay, moves, rules)
    if not (is_review or as_json):
        _serve(study.tree, title_of(replay) if replay else "Analysis", address)
    elif replay or moves is not None:
        _print_review(study, nodes, as_json)
    else:
        raise click.UsageError("a review needs a replay or --moves")


def _study(path: Path | None, moves: str | None, rules: U3tRules | None) -> _Study:
    if path and path.suffix.lower() not in _TEXT_SUFFIXES:
        study = _read_replay(path)
        if rules not in (None, played := study.tree.rules):
            raise InputError(f"--rules {rules}: {path} was played under the {played} rules")
        return study
    try:
        return _Study(read_game(read_text(path) if path else moves or "", rules or "standard"))
    except NotationError as error:
        raise InputError(f"{path}:{error.line}: {error}" if path else f"--moves: {error}") from None


def _read_replay(path: Path) -> _Study:
    playback = Playback(path)
    header, replayer = playback.header, playback.replayer
    command = header.game.program.command if header.game.program else ()
    referee = replayer.referee if isinstance(replayer, RefereeReplayer) else None
    mirror = None
    # Only u3t's flags are read, since another engine's may name files.
    if list(own_engine_words(command)[:1]) == ["u3t"]:
        hosted = game_of_own_engine(command, len(header.players), header.seed)
        referee, mirror = (hosted.referee, Mirror(hosted)) if hosted else (None, None)
    if not isinstance(referee, U3tReferee):
        raise InputError(f"{path}: a replay of {header.game.label}; only u3t can be analysed")
    opening = len(referee.history)
    try:
        for event in playback:
            if mirror and isinstance(event, Turn):
                mirror.follow(event)
    except MismatchError as error:
        raise InputError(str(error)) from None
    rules: U3tRules = "codingame" if referee.position.codingame else "standard"
    tree = read_game(" ".join(referee.history), rules)
    return _Study(replace(tree, opening=opening), header.players)


def _serve(tree: GameTree, title: str, address: Address) -> None:
    from bomber.web.http.server import serving

    site = Site(Home("analysis", title, opened_with=tree), U3tGame())
    with serving(site, open_page(address), address.host):
        wait_for_a_signal()


def _print_review(study: _Study, nodes: int, as_json: bool) -> None:
    tree, players = study
    reviewed = []
    if not as_json:
        click.echo(HEADING)
    for move in review(tree.first_position(), tree.main_line(), tree.opening, nodes):
        reviewed.append(move)
        if as_json:
            print_json(move)
        else:
            click.echo(describe_move(move))
    if not as_json:
        click.echo()
        for side, name in zip("XO", players, strict=True):
            click.echo(describe_side(side, printable(name), reviewed))
