"""A u3t game as text, with its variations: `1. 55 51 2. 15 (2. 19 95) 59`."""

import re

import msgspec

from bomber._core import U3t
from bomber.games.u3t.state import U3tRules
from bomber.games.u3t.u3tp import parse_move
from bomber.text import printable

MOST_MOVES = 5000  # in all variations
MOST_NESTING = 200

_TOKEN = re.compile(
    r"""(?P<remark>\{[^{}]*\}|\#[^\n]*)
    | \[\s*(?P<tag>\w+)\s+"(?P<value>[^"\n]*)"\s*\]
    | (?P<number>[0-9]{1,4}\.+)
    | (?P<word>[()]|[^\s,(){}\#;]+|[{}])""",
    re.VERBOSE,
)
_PADDING = "position", "startpos", "moves", "1-0", "0-1", "1/2-1/2", "*"
_POSITION_LENGTH = 82


class NotationError(ValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(printable(cause))
        self.line = line


class Branch(msgspec.Struct, array_like=True):
    parent: int  # the place of the move before, from 1; 0 is the start
    move: str


class GameTree(msgspec.Struct):
    rules: U3tRules = "standard"
    start: str | None = None  # u3tp's 82 characters, or None for the empty grid
    branches: list[Branch] = []  # of those with one parent, the first is the main line
    opening: int = 0  # how many of its moves were set before the players took over

    def first_position(self) -> U3t:
        codingame = self.rules == "codingame"
        return U3t.from_text(self.start, codingame) if self.start else U3t(codingame)

    def main_line(self) -> list[str]:
        moves, last = [], 0
        for place, (parent, move) in enumerate(map(msgspec.structs.astuple, self.branches), 1):
            if parent == last:
                moves.append(move)
                last = place
        return moves


def read_game(text: str, rules: U3tRules = "standard") -> GameTree:
    """Read a game, under `rules` unless it names others. NotationError names the first fault."""
    reader = _Reader(rules)
    place = 0
    try:
        for token in _TOKEN.finditer(text):
            place = token.start()
            if token["tag"]:
                reader.take_tag(token["tag"].lower(), token["value"].strip())
            elif token["number"]:
                reader.has_numbers = True
            elif token["word"]:
                reader.take_word(token["word"])
        if reader.returns:
            raise ValueError("a variation's ( is never closed")
    except ValueError as error:
        raise NotationError(text.count("\n", 0, place) + 1, str(error)) from None
    return reader.tree


class _Reader:
    def __init__(self, rules: U3tRules) -> None:
        self.tree = GameTree(rules)
        self.returns: list[int] = []  # for each open variation, the move that it stands beside
        self.has_numbers = False
        self._at = 0
        self._reached = [(self.tree.first_position(), 0)]  # by place, with the count of moves
        self._places: dict[tuple[int, str], int] = {}

    def take_tag(self, name: str, value: str) -> None:
        if name == "opening" and value.isdecimal() and len(value) < 3:
            self.tree.opening = int(value)
        if name not in ("rules", "position"):
            return
        if self.tree.branches:
            raise ValueError(f"the {name} must come before the moves")
        if name == "position":
            self.tree.start = value.upper()
        elif value.lower() in ("standard", "codingame"):
            self.tree.rules = "codingame" if value.lower() == "codingame" else "standard"
        else:
            raise ValueError(f"the rules are standard or codingame, not {value[:40]!r}")
        self._reached = [(self.tree.first_position(), 0)]

    def take_word(self, word: str) -> None:
        if word == "(":
            self._open_variation()
        elif word == ")":
            if not self.returns:
                raise ValueError("a ) closes no variation")
            self._at = self.returns.pop()
        elif len(word) > _POSITION_LENGTH // 2 and not word.isdecimal():
            self.take_tag("position", word)
        elif word.lower() not in _PADDING and (move := word.rstrip("?!")):
            self._play(move[:40])

    def _open_variation(self) -> None:
        if not self._at:
            raise ValueError("a variation must follow the move that it replaces")
        if len(self.returns) == MOST_NESTING:
            raise ValueError(f"variations are nested past the limit of {MOST_NESTING}")
        self.returns.append(self._at)
        self._at = self.tree.branches[self._at - 1].parent

    def _play(self, move: str) -> None:
        if (self._at, move) not in self._places:
            before, played = self._reached[self._at]
            position = before.copy()
            try:
                position.play(parse_move(move))
            except ValueError as error:
                where = " in a variation" if self.returns else ""
                # A text with move numbers counts a move of each side as one.
                marks = 81 - before.text()[:81].count(".")
                number = (
                    f"{marks // 2 + 1} of {'XO'[marks % 2]}" if self.has_numbers else played + 1
                )
                raise ValueError(f"move {number}{where} ({move}): {error}") from None
            if len(self._places) == MOST_MOVES:
                raise ValueError(f"more than the limit of {MOST_MOVES:,} moves")
            self.tree.branches.append(Branch(self._at, move))
            self._reached.append((position, played + 1))
            self._places[self._at, move] = len(self.tree.branches)
        self._at = self._places[self._at, move]
