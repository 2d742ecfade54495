"""A scene that a game sends for the viewer to draw. docs/game-author.md is the manual."""

import re

LIMIT = 64 << 10  # characters

Shape = list[str | float]  # its keyword, then its values

_COLOURS = "red", "orange", "yellow", "green", "blue", "purple", "brown", "black", "grey", "white"
_COLOUR = re.compile(rf"#[0-9a-f]{{6}}|#[0-9a-f]{{3}}|[1-9][0-9]?|gray|{'|'.join(_COLOURS)}")
_FARTHEST = 1e6
# A lower-case name is a number. TEXT takes the rest of the line.
_FORMS = {
    "ROW": ("TEXT",),
    "PIECE": ("CHARACTER", "COLOUR"),
    "RECT": ("x", "y", "width", "height", "COLOUR"),
    "CIRCLE": ("x", "y", "radius", "COLOUR"),
    "LINE": ("x", "y", "x", "y", "COLOUR"),
    "TEXT": ("x", "y", "TEXT"),
    "CARD": ("x", "y", "TEXT"),
    "CLICK": ("x", "y", "width", "height", "MOVE"),
    "LABEL": ("MOVE", "TEXT"),
}


def parse_picture(text: str) -> list[Shape]:
    """The shapes of a scene. ValueError quotes the first line that is wrong."""
    if len(text) > LIMIT:
        raise ValueError(f"the scene has more than the limit of {LIMIT:,} characters")
    shapes = []
    for line in filter(None, map(str.strip, text.split("\n"))):
        try:
            shapes.append(_shape(line))
        except ValueError as error:
            raise ValueError(f"the scene's line {line[:80]!r} is wrong: {error}") from None
    return shapes


def _shape(line: str) -> Shape:
    keyword = line.split(None, 1)[0].upper()
    if not (form := _FORMS.get(keyword)):
        raise ValueError(f"a line starts with one of {', '.join(_FORMS)}")
    words = line.split(None, len(form) if form[-1] == "TEXT" else -1)[1:]
    if len(words) != len(form):
        raise ValueError(f"write {keyword} {' '.join(form).lower()}")
    return [keyword, *map(_value, form, words)]


def _value(name: str, word: str) -> str | float:
    if name == "COLOUR":
        if not _COLOUR.fullmatch(word.lower()):
            raise ValueError(f"a colour is a seat from 1, #rrggbb or one of {', '.join(_COLOURS)}")
        return word.lower().replace("gray", "grey")
    if name == "CHARACTER" and len(word) != 1:
        raise ValueError(f"{word[:20]!r} is not one character")
    if name.isupper():
        return word
    least = -_FARTHEST if name in ("x", "y") else 0
    try:
        if least <= float(word) <= _FARTHEST:
            return float(word)
    except ValueError:
        pass
    raise ValueError(f"{name} must be a number from {least:,.0f} to {_FARTHEST:,.0f}")
