"""The engine's longer answers: help, search reports and the board."""

from bomber._core import U3t, U3tReport
from bomber.games.u3t.u3tp import GRID_PLACES, MOVE_NAMES, grid_lines

# Each command's forms, what it does, and any more that `help COMMAND` says.
_HELP = {
    "u3tp": ("u3tp", "start the full protocol", "The answer is u3tpok."),
    "u3tp-simple": (
        "u3tp-simple",
        "start the simple protocol",
        "The answer is u3tp-simpleok. Commands then run strictly in order, and a search",
        "prints only its move and a score from -1 to 1 for X.",
    ),
    "help": ("help [COMMAND]", "list the commands, or explain one"),
    "info": ("info", "name the engine and list its options"),
    "setoption": (
        "setoption [-NAME VALUE]...",
        "change options, or list them",
        "Example: setoption -Threads 2 -Hash 64",
    ),
    "setconstraint": (
        "setconstraint -time|-node|-depth ...",
        "set the limits of go",
        "-time move 100ms             for each move; the default is 1s",
        "-time total 45m+30s-1s       for the game, with any increment and delay",
        "-time custom 40/90m+30s,30m  stages, as MOVES/TIME",
        "-node count 100000           for each move",
        "-node speed 50000            at most so many a second",
        "-depth 12                    for each move",
        "inf, after any of the three  no limit",
    ),
    "clear": ("clear", "forget what earlier searches found"),
    "position": (
        "position startpos|TEXT [moves ...]",
        "set the board, and clear",
        "TEXT is the 81 cells row by row, as . X or O, then the board to play in, or - for any.",
    ),
    "move": (
        "move MOVE",
        "play a move",
        "A move is the board, then the cell, each from 1 to 9 row by row:",
        "move 35 takes the centre of the top right board.",
    ),
    "go": (
        "go [-moves MOVE...]",
        "search within the limits",
        "It names the best move, or the best of those given, and does not play it.",
    ),
    "ponder": (
        "ponder [-moves MOVE...]",
        "search with no limit",
        "stop, or a command that changes state, ends it.",
    ),
    "stop": ("stop", "end the search, which names its move"),
    "debug": ("debug", "show the board and the limits"),
    "eval": ("eval", "give the network's score, with no search", "It is for the side to move."),
    "perft": (
        "perft DEPTH [-divide]",
        "count the sequences of DEPTH legal moves",
        "-divide gives the count for each first move too.",
    ),
    "quit": ("quit", "exit"),
}


def help_text(topic: str | None) -> str:
    if topic is None:
        rows = [f"  {usage:38}{summary}\n" for usage, summary, *_ in _HELP.values()]
        return "".join(["usage: COMMAND [-PARAMETER VALUE]... [DATA]\n", *rows])
    if topic not in _HELP:
        raise ValueError(f"help: unknown command '{topic}'; `help` alone lists the commands")
    usage, summary, *details = _HELP[topic]
    return "".join([f"{usage}: {summary}\n", *[f"  {detail}\n" for detail in details]])


def info_lines(report: U3tReport, count: int, from_book: bool = False) -> str:
    """The report's best `count` lines, as the side to move sees them."""
    nodes, ms = report.nodes, report.elapsed_ms
    speed = nodes * 1000 / ms if ms else 0
    head = f"info depth {report.depth} nodes {nodes} speed {speed:.0f} time {ms:.0f}"
    text = ""
    for rank, line in enumerate(report.lines[:count], 1):
        text += f"{head} multipv {rank} score {line.expected:z.3f}"
        if from_book:
            text += " book true"
        if line.proved:
            text += f" proved {line.proved}"
        if line.distance is not None:
            text += f" distance {line.distance}"
        text += f" line {' '.join([MOVE_NAMES[move] for move in line.pv])}\n"
    return text


def board_text(position: U3t) -> str:
    """The grid with `*` on each legal cell, the nine boards beside it, and who is to move."""
    text, boards = position.text(), position.boards()
    cells = list(text)
    for move in position.legal_moves():
        cells[GRID_PLACES[move]] = "*"
    lines = grid_lines("".join(cells))
    for row in range(3):
        lines[4 + row] += "     " + " ".join(boards[3 * row : 3 * row + 3])
    return "\n".join([*lines, _status(position), f"position {text}"]) + "\n"


def _status(position: U3t) -> str:
    if position.result is not None:
        return {1: "X has won", -1: "O has won", 0: "the game is drawn"}[position.result]
    where = "any open board" if position.forced < 0 else f"board {position.forced + 1}"
    return f"{'XO'[position.to_move]} to move in {where}"
