"""A u3t game as text, with its variations: `1. 55 51 2. 15 (2. 19 95) 59`."""

import re
import unicodedata
from difflib import get_close_matches
from itertools import pairwise

import msgspec

from bomber._core import U3t
from bomber.games.u3t.rules import U3tRules
from bomber.games.u3t.u3tp import MOVE_NUMBERS, marks_in, parse_move
from bomber.text import printable

MOST_MOVES = 5000  # in all variations
MOST_NESTING = 200

# Every character is part of some token, so none is passed over unseen.
_TOKEN = re.compile(
    r"""(?P<gap>-> | [\s\ufeff\u200b,;|/"'`\u2192\u2013\u2014-])
    | (?P<remark>\{[^{}]*\} | \#[^\r\n]* | [?!]+)
    | \[\s*(?P<tag>\w+)\s+"(?P<value>[^"\n]*)"\s*\]
    | (?P<result>(?:1[-\u2013]0 | 0[-\u2013]1 | 1[/\u2044]2[-\u2013]1[/\u2044]2)(?![0-9]))
    | (?P<position>[.xo][^\s,;"']{40,})
    | (?P<digits>[0-9]+) (?:(?P<stop>\.+|[):]) | (?!\w))
    | (?P<word>\w+:? | .)""",
    re.VERBOSE | re.IGNORECASE,
)
_PADDING = "moves", "moves:", "[", "]", ".", "*"
_START_WORDS = "position", "startpos"
_OWN_TAGS = "rules", "position", "opening"
_NUMBERED_MOVES = re.compile(r"(#[0-9]+)[\W\d]*")  # `#2 51` only looks like a comment


class NotationError(ValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(printable(cause))
        self.line = line


class Branch(msgspec.Struct, array_like=True):
    parent: int  # the place of the move before, from 1; 0 is the start
    move: str
    remarks: list[str] = []  # each as it was written: `{text}`, `# text` or signs such as `?!`


class GameTree(msgspec.Struct):
    rules: U3tRules = "standard"
    start: str | None = None  # u3tp's 82 characters, or None for the empty grid
    branches: list[Branch] = []  # of those with one parent, the first is the main line
    opening: int = 0  # how many of its moves were set before the players took over
    tags: list[tuple[str, str]] = []  # those that say nothing of the moves
    remarks: list[str] = []  # before the first move

    def first_position(self) -> U3t:
        codingame = self.rules == "codingame"
        return U3t.from_text(self.start, codingame) if self.start else U3t(codingame)

    def main_line(self) -> list[str]:
        moves, last = [], 0
        for place, branch in enumerate(self.branches, 1):
            if branch.parent == last:
                moves.append(branch.move)
                last = place
        return moves


def read_game(text: str, rules: U3tRules = "standard") -> GameTree:
    """Read a game, under `rules` unless it names others. NotationError names the first fault."""
    text = unicodedata.normalize("NFKC", text)
    tokens = [token for token in _TOKEN.finditer(text) if not token["gap"]]
    following = dict(pairwise(token for token in tokens if not token["remark"]))
    reader, place = _Reader(rules), 0
    try:
        for token in tokens:
            place = token.start()
            if token["remark"]:
                reader.take_remark(token["remark"].rstrip())
            elif token["result"]:
                reader.take_remark(f"{{{token['result']}}}")
            elif token["tag"]:
                reader.take_tag(token["tag"], token["value"].strip())
            elif token["position"]:
                reader.take_tag("position", token["position"])
            elif token["stop"]:
                reader.take_numeral(token["digits"], token["stop"], following.get(token))
            elif token["digits"]:
                reader.take_moves(token["digits"])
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
        self._has_numbers = False
        self._at = 0
        self._reached = [(self.tree.first_position(), 0)]  # by place, with the count of moves
        self._places: dict[tuple[int, str], int] = {}

    def take_remark(self, remark: str) -> None:
        if number := _NUMBERED_MOVES.fullmatch(remark):
            raise ValueError(f"{number[1][:40]!r} is not a move; a comment starts with '# '")
        (self.tree.branches[self._at - 1] if self._at else self.tree).remarks.append(remark)

    def take_tag(self, written: str, value: str) -> None:
        name = written.lower()
        if name not in _OWN_TAGS:
            if meant := get_close_matches(name, _OWN_TAGS, 1, 0.8):
                raise ValueError(f"the tag {written!r} looks like a slip for {meant[0].title()}")
            self.tree.tags.append((written, value))
            return
        if name == "opening":
            if not (value.isdecimal() and len(value) < 3):
                raise ValueError(f"the opening is a count of moves, not {value[:40]!r}")
            self.tree.opening = int(value)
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

    def take_numeral(self, digits: str, stop: str, following: re.Match[str] | None) -> None:
        """`15.` or `15)` is a move's number only where that number is due, and else a move."""
        if stop == ")" and self.returns:
            self.take_moves(digits)
            self.take_word(stop)
            return
        position, played = self._reached[self._at]
        marks = marks_in(position.text())
        # People count from the empty grid or from the text's start, and by pairs or by moves.
        due = marks // 2 + 1, played // 2 + 1, marks + 1, played + 1
        is_due = digits in map(str, due)
        has_move = bool(following and following["digits"])
        has_plain_move = bool(following and has_move and not following["stop"])
        is_first = not self.tree.branches and has_plain_move
        could_be_move = digits[:2] in MOVE_NUMBERS
        if is_due and (self._has_numbers or is_first or not could_be_move):
            if could_be_move and not has_move:
                raise ValueError(f"the move number {digits}{stop[:3]} has no move after it")
            self._has_numbers = True
        elif has_plain_move and (self._has_numbers or not could_be_move):
            raise ValueError(f"the move number {digits[:40]} stands where move {due[0]} is due")
        else:
            self.take_moves(digits)
            if stop == ")":
                self.take_word(stop)

    def take_moves(self, digits: str) -> None:
        """One move, or several with nothing between them."""
        if len(digits) % 2:
            self._play(digits[:40])
        for start in range(0, len(digits), 2):
            self._play(digits[start : start + 2])

    def take_word(self, word: str) -> None:
        if word == "(":
            self._open_variation()
        elif word == ")":
            if not self.returns:
                raise ValueError("a ) closes no variation")
            self._at = self.returns.pop()
        elif word.lower() in _START_WORDS:
            if self.tree.branches:
                raise ValueError("the position must come before the moves")
        elif word.lower() not in _PADDING:
            self._play(word[:40])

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
                marks = marks_in(before.text())
                number = (
                    f"{marks // 2 + 1} of {'XO'[marks % 2]}" if self._has_numbers else played + 1
                )
                raise ValueError(f"move {number}{where} ({move}): {error}") from None
            if len(self._places) == MOST_MOVES:
                raise ValueError(f"more than the limit of {MOST_MOVES:,} moves")
            self.tree.branches.append(Branch(self._at, move))
            self._reached.append((position, played + 1))
            self._places[self._at, move] = len(self.tree.branches)
        self._at = self._places[self._at, move]
