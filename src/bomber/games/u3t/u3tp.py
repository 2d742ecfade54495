"""u3tp's text in both directions: commands as an engine reads them, replies as a client does."""

from collections.abc import Callable

from bomber.record import Record

# The core's moves by number, and the way back. A name is the board's digit, then the cell's.
MOVE_NAMES = tuple(board + cell for board in "123456789" for cell in "123456789")
MOVE_NUMBERS = {name: move for move, name in enumerate(MOVE_NAMES)}
# Where each move is in the grid, as row * 9 + column. The same table also leads back to the move.
GRID_PLACES = tuple(
    (board // 3 * 3 + cell // 3) * 9 + board % 3 * 3 + cell % 3
    for board in range(9)
    for cell in range(9)
)

MOST_DEPTH = 250

_UNIT_MS = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
_MOST_NODES = 10**15
_SCORE = rb"(?: score|^\s*\d\d)\s+([-+]?\d{0,15}\.?\d{1,30}(?:[eE][-+]?\d\d?)?)(?!\S)"


class Bare(Record):
    """A command that takes nothing, such as `go`."""

    name: str


class Help(Record):
    topic: str | None


class SetOption(Record):
    values: tuple[tuple[str, str], ...]  # names and values, in lower case


class MoveTime(Record):
    ms: float


class NoTimeLimit(Record):
    pass


class Stage(Record):
    main_ms: float
    increment_ms: float = 0
    delay_ms: float = 0
    moves: int = 0  # 0 is the rest of the game


class GameTime(Record):
    stages: tuple[Stage, ...]


TimeConstraint = MoveTime | GameTime | NoTimeLimit


class NodeConstraint(Record):
    """A limit on the nodes of a search, or on its nodes a second. 0 is no limit."""

    count: int = 0
    speed: int = 0


class SetConstraint(Record):
    """The limits that `setconstraint` sets. None leaves one as it is."""

    time: TimeConstraint | None
    nodes: NodeConstraint | None
    depth: int | None = None  # 0 is no limit


class SearchMoves(Record):
    """`go` or `ponder`, among some of the moves."""

    name: str
    moves: tuple[int, ...]


class Position(Record):
    text: str | None  # None is the empty board
    moves: tuple[int, ...] = ()


class PlayMove(Record):
    move: int


class Perft(Record):
    depth: int
    by_move: bool = False


Command = Bare | Help | SetOption | SetConstraint | SearchMoves | Position | PlayMove | Perft


def marks_in(text: str) -> int:
    """How many moves led to the position with this text."""
    return 81 - text[:81].count(".")


def grid_lines(cells: str) -> list[str]:
    """The 81 cells of a position's text as nine rows, with rules between the boards."""
    thirds = [" ".join(cells[start : start + 3]) for start in range(0, 81, 3)]
    rows = [" | ".join(thirds[start : start + 3]) for start in range(0, 27, 3)]
    rule = "------+-------+------"
    return [*rows[:3], rule, *rows[3:6], rule, *rows[6:]]


def is_handshake_reply(line: str) -> bool:
    return line.strip() in ("u3tpok", "u3tp-simpleok")


def parse_reply(line: str) -> str | None:
    """The move, legal or not, in `bestmove 35` or in the simple `35 0.12`; else None."""
    words = line.split(None, 2)
    if not words:
        return None
    first = words[0]
    if first == "bestmove":
        return words[1] if len(words) > 1 else None
    return first if len(first) == 2 and len(words) < 3 and first.isdigit() else None


def parse_score(line: bytes) -> float | None:
    """The number after `score` in an `info` line, or after the move in a simple reply."""
    import re  # only a host needs it, and it would lengthen a bot's start

    found = re.search(_SCORE, line)
    return float(found[1]) if found else None


def parse_command(line: str) -> Command | None:
    """The command on `line`, or None if it is blank. ValueError says what is wrong with it."""
    words = line.lower().split()
    if not words:
        return None
    name = words.pop(0)
    if name in _BARE and not words:
        return _BARE[name]
    if name not in _PARSERS:
        if name in _BARE:
            raise ValueError(f"{name}: nothing may follow it")
        raise ValueError(f"unknown command '{name}'; `help` lists the commands")
    try:
        return _PARSERS[name](words)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def parse_move(word: str) -> int:
    if word not in MOVE_NUMBERS:
        raise ValueError(f"'{word}' is not a move: give the board and the cell, 11 to 99")
    return MOVE_NUMBERS[word]


def parse_number(word: str, lowest: int, highest: int) -> int:
    if not (word.isdecimal() and len(word) <= 20 and lowest <= int(word) <= highest):
        raise ValueError(f"'{word}' is not a whole number from {lowest} to {highest}")
    return int(word)


def _only(words: list[str], what: str) -> str:
    if len(words) != 1:
        raise ValueError(f"expected {what}")
    return words[0]


def _parameters(words: list[str]) -> dict[str, list[str]]:
    """Each `-name` with the words that follow it."""
    parameters: dict[str, list[str]] = {}
    values = None
    for word in words:
        if word[0] == "-" and word[1:2].isalpha():
            if word[1:] in parameters:
                raise ValueError(f"{word} is given twice")
            values = parameters[word[1:]] = []
        elif values is None:
            raise ValueError(f"'{word}' is not a parameter, which starts with a dash")
        else:
            values.append(word)
    return parameters


def _duration(word: str) -> float:
    number = word.rstrip("mshd")
    (whole, point, rest), unit = number.partition("."), word[len(number) :]
    if not (unit in _UNIT_MS and _are_digits(whole, 12) and (not point or _are_digits(rest, 9))):
        raise ValueError(f"'{word}' is not a duration, such as 100ms, 1.5s, 5m, 2h or 1d")
    return float(number) * _UNIT_MS[unit]


def _are_digits(text: str, most: int) -> bool:
    return text.isascii() and text.isdecimal() and len(text) <= most


def _stage(text: str, moves: int = 0) -> Stage:
    main, *rest = text.replace("+", " +").replace("-", " -").split(" ")
    extras = {part[0]: _duration(part[1:]) for part in rest}
    if len(extras) != len(rest):
        raise ValueError(f"'{text}' is not MAIN[+INCREMENT][-DELAY]")
    return Stage(_duration(main), extras.get("+", 0), extras.get("-", 0), moves)


def _stages(text: str) -> tuple[Stage, ...]:
    stages: list[Stage] = []
    for part in text.split(","):
        if stages and not stages[-1].moves:
            raise ValueError("every stage but the last needs its number of moves, as in 40/90m")
        moves, slash, times = part.rpartition("/")
        stages.append(_stage(times, parse_number(moves, 1, 1000) if slash else 0))
    return tuple(stages)


def _time(words: list[str]) -> TimeConstraint:
    match words:
        case ["move", duration]:
            return MoveTime(_duration(duration))
        case ["total", times]:
            return GameTime((_stage(times),))
        case ["custom", stages]:
            return GameTime(_stages(stages))
        case ["inf"]:
            return NoTimeLimit()
    raise ValueError("-time takes `move 100ms`, `total 5m+3s`, `custom 40/90m,30m` or `inf`")


def _nodes(words: list[str]) -> NodeConstraint:
    match words:
        case ["count", number]:
            return NodeConstraint(count=parse_number(number, 1, _MOST_NODES))
        case ["speed", number]:
            return NodeConstraint(speed=parse_number(number, 1, _MOST_NODES))
        case ["inf"]:
            return NodeConstraint()
    raise ValueError("-node takes `count 100000`, `speed 50000` or `inf`")


def _depth(word: str) -> int:
    return 0 if word == "inf" else parse_number(word, 1, MOST_DEPTH)


def _set_constraint(words: list[str]) -> SetConstraint:
    parameters = _parameters(words)
    time, nodes = parameters.pop("time", None), parameters.pop("node", None)
    depth = parameters.pop("depth", None)
    if parameters:
        raise ValueError(f"unknown parameter -{min(parameters)}; there are -time, -node and -depth")
    return SetConstraint(
        None if time is None else _time(time),
        None if nodes is None else _nodes(nodes),
        None if depth is None else _depth(_only(depth, "a number or `inf` after -depth")),
    )


def _search_moves(name: str, words: list[str]) -> SearchMoves:
    if words[0] != "-moves" or len(words) < 2:
        raise ValueError("nothing may follow it but `-moves` and some moves, as in `-moves 51 52`")
    return SearchMoves(name, tuple(map(parse_move, words[1:])))


def _perft(words: list[str]) -> Perft:
    depth = _only([word for word in words if word != "-divide"], "a depth, and maybe `-divide`")
    by_move = "-divide" in words
    return Perft(parse_number(depth, 1 if by_move else 0, 81), by_move)


def _set_option(words: list[str]) -> SetOption:
    return SetOption(
        tuple(
            (name, _only(values, f"one value after -{name}"))
            for name, values in _parameters(words).items()
        )
    )


def _position(words: list[str]) -> Position:
    if "-notation" in words:
        at = words.index("-notation")
        if words[at + 1 : at + 2] != ["custom"]:
            raise ValueError("the only -notation is `custom`")
        del words[at : at + 2]
    if not words or words[1:2] not in ([], ["moves"]):
        raise ValueError("expected `startpos` or 82 characters, then `moves 55 51` if any")
    text = None if words[0] == "startpos" else words[0].upper()
    return Position(text, tuple(map(parse_move, words[2:])))


_BARE = {
    name: Bare(name)
    for name in (
        *("u3tp", "u3tp-simple", "info", "clear", "go", "ponder", "stop"),
        *("debug", "eval", "quit"),
    )
}
_PARSERS: dict[str, Callable[[list[str]], Command]] = {
    "help": lambda words: Help(_only(words, "one command's name") if words else None),
    "setoption": _set_option,
    "setconstraint": _set_constraint,
    "position": _position,
    "move": lambda words: PlayMove(parse_move(_only(words, "one move, such as 35"))),
    "go": lambda words: _search_moves("go", words),
    "ponder": lambda words: _search_moves("ponder", words),
    "perft": _perft,
}
