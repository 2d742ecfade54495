"""How bots play a user's game, for a league's site. The rules are for its host to tell."""

from pathlib import Path

from bomber.entries.introduction import Introduction, frames_protocol
from bomber.games.external.engine.game import EngineGame
from bomber.games.external.openspiel.game import MOVE_NAMES
from bomber.games.external.python.game import PythonGame
from bomber.match.game import Game

_RANDOM_BOT = Path(__file__).parent / "python" / "templates" / "random_bot.py"
_SETTINGS = "a line `PLAYERS n` and any settings of the game"
_CODINGAME = """\
A bot is written as for CodinGame: it reads the lines of each turn on stdin, and answers on stdout,
as the game's statement says. Flush after each answer, and print your own notes to stderr.
"""


def python_game(game: PythonGame) -> Introduction:
    if not game.lists_moves:
        return Introduction("", frames_protocol(_SETTINGS, "what your seat sees", "your move"))
    turn = "what your seat sees, and last a line `LEGAL` that lists your moves"
    starters = {"python": {"bot.py": _RANDOM_BOT.read_text("utf-8")}}
    return Introduction("", frames_protocol(_SETTINGS, turn, "one of those moves"), starters)


def openspiel_game(game: PythonGame) -> Introduction:
    moves = "its action numbers, and `state.action_to_string(seat, number)` says what one means"
    if dict(game.option).get(MOVE_NAMES):
        moves = "its names for them, with `_` for each space"
    rules = f"This is OpenSpiel's `{game.source}`. Moves are {moves}.\n"
    return python_game(game)._replace(rules=rules)


def engine_game(game: EngineGame) -> Introduction:
    text = frames_protocol("the game's settings", "what your seat sees", "your move")
    numbered = "\nIn this game a turn's label has its number, as in `turn 3`.\n"
    return Introduction("", text + numbered if game.numbered_turns else text)


def codingame(game: Game) -> Introduction:
    return Introduction("", _CODINGAME)
