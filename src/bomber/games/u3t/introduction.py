"""Ultimate Tic-Tac-Toe in short, for a league's site."""

from bomber.entries.introduction import Introduction, bots_of
from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.starters import U3tStarters

_RULES = """\
The grid is nine boards of nine cells. Boards, and the cells of each, are numbered 1 to 9, row by
row. A move is the board's digit and then the cell's, so `35` is the centre of the top right board.

- X moves first, anywhere.
- The cell played names the board in which the other side must play: after `35`, board 5.
- Three marks in a line win a board. A board that is won or full is closed.
- A side that is sent to a closed board may play in any open one.
- Three won boards in a line win the game.
"""
_NO_LINE = {"standard": "is drawn", "codingame": "goes to the side that won more boards"}
_PROTOCOL = """\
A bot speaks u3tp: it reads a command a line on stdin, and answers on stdout. Flush after each
answer, and print your own notes to stderr. The starters do all this for you.

- `u3tp` opens the game. Answer `u3tpok`.
- `setconstraint -time move 1000ms`, or the like, gives your clock.
- `move 55` is a move that was made, by either side.
- `go` asks for yours. Answer as in `bestmove 51`, and do not play it until its `move` comes.
- `quit` ends the game. Skip any line that you do not know.
"""


def introduce(game: U3tGame) -> Introduction:
    rules = f"{_RULES}- A game with no such line {_NO_LINE[game.rules]}.\n"
    if game.openings:
        rules += "- Each game starts from one of the host's openings.\n"
    elif game.opening_plies:
        rules += f"- Each game starts with {game.opening_plies} random moves.\n"
    if game.prove_nodes:
        rules += "- A game ends early once the host has proved its result under best play.\n"
    rules += "- A bot that plays an illegal move, or gives none in time, loses.\n"
    return Introduction(rules, _PROTOCOL, bots_of(U3tStarters()))
