"""Tells whether a function that plays is still the one with which a run began."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from types import CodeType, FunctionType, MethodType

from bomber.contest.fingerprints import Digests


def function_digests(bot: object) -> Digests:
    """By name: its code, that of the functions of its module that it names, and their constants.

    A constant is text or a number that is a default, an argument of `partial`, or a global in
    capitals. Any other variable may be a count that the function keeps.
    """
    found: dict[str, list[object]] = {}
    waiting, seen = [bot], set[int]()
    while waiting:
        if id(each := waiting.pop()) in seen:
            continue
        seen.add(id(each))
        if isinstance(each, partial):
            arguments = (*each.args, *sorted(each.keywords.items()))
            found.setdefault("an argument", []).append(_plain(arguments))
            waiting += [each.func, *filter(callable, (*each.args, *each.keywords.values()))]
        elif isinstance(each, MethodType):
            waiting += [each.__func__, each.__self__]
        elif isinstance(each, FunctionType):
            defaults = each.__defaults__, tuple((each.__kwdefaults__ or {}).items())
            found.setdefault(f"{each.__name__}()", []).append(_plain((each.__code__, defaults)))
            for name, value in _variables(each):
                if isinstance(value, FunctionType):
                    waiting.append(value)
                elif name.isupper() and (plain := _plain(value)) is not None:
                    found[name] = [plain]
        else:  # an object, whose methods may call each other
            waiting += [one for one in vars(type(each)).values() if isinstance(one, FunctionType)]
    return {name: sha256(ascii(parts).encode()).hexdigest()[:16] for name, parts in found.items()}


def _variables(function: FunctionType) -> Iterator[tuple[str, object]]:
    """Those of its closure, as of a decorator, and the globals that it names."""
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            yield name, cell.cell_contents
    for name in _names(function.__code__):
        value = function.__globals__.get(name)
        if not isinstance(value, FunctionType) or value.__globals__ is function.__globals__:
            yield name, value


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _names(inner) if isinstance(inner, CodeType) else ()


def _plain(value: object) -> object:
    """What is the same of it in every process. Code has no line numbers in it."""
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _plain(value.co_consts)
    if isinstance(value, tuple):
        return [*map(_plain, value)]
    if isinstance(value, frozenset):
        return sorted(ascii(_plain(each)) for each in value)
    return value if type(value) in (str, bytes, int, float, bool) else None
