"""What `setoption` can change."""

from collections.abc import Iterable

from bomber.games.u3t.network import DEFAULT_OVERHEAD_MS
from bomber.games.u3t.skill import FULL_SKILL
from bomber.games.u3t.u3tp import parse_number
from bomber.record import Record


class EngineOptions(Record):
    """The engine's options. Each field is an option's name in lower case."""

    threads: int = 1
    hash: int = 16
    multipv: int = 1
    moveoverhead: int = DEFAULT_OVERHEAD_MS
    skill: int = FULL_SKILL
    seed: int = 0
    rules: str = "standard"
    ownbook: str = "false"


_RANGES = {
    "Threads": (1, 256),
    "Hash": (1, 65536),
    "MultiPV": (1, 81),
    "MoveOverhead": (0, 10_000),
    "Skill": (0, FULL_SKILL),
    "Seed": (0, 2**64 - 1),
}
_CHOICES = {"Rules": ("standard", "codingame"), "OwnBook": ("true", "false")}
_NAMES = {name.lower(): name for name in (*_RANGES, *_CHOICES)}


def with_values(options: EngineOptions, values: Iterable[tuple[str, str]]) -> EngineOptions:
    """`options` with each lower-case name set to its value. ValueError names a bad one."""
    fields = dict(vars(options))
    fields.update((name, _value(name, text)) for name, text in values)
    return EngineOptions(**fields)


def option_list(options: EngineOptions) -> str:
    lines = []
    for field, name in _NAMES.items():
        if name in _CHOICES:
            allowed = "choices " + " ".join(_CHOICES[name])
        else:
            allowed = "min {} max {}".format(*_RANGES[name])
        value, default = getattr(options, field), getattr(EngineOptions(), field)
        lines.append(f"option name {name} value {value} default {default} {allowed}\n")
    return "".join(lines)


def _value(field: str, text: str) -> int | str:
    name = _NAMES.get(field)
    if name is None:
        raise ValueError(f"unknown option '{field}'; there are {', '.join(_NAMES.values())}")
    if name in _CHOICES:
        if text not in _CHOICES[name]:
            raise ValueError(f"{name}: '{text}' is not {' or '.join(_CHOICES[name])}")
        return text
    try:
        return parse_number(text, *_RANGES[name])
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
