"""The parameters of `bomber tune`, as a user writes them."""

import math
import re
from collections.abc import Sequence

from bomber.contest.plan import Parameter
from bomber.errors import InputError
from bomber.match.spec import BotSpec

MOST_PARAMETERS = 200

_LARGEST, _NARROWEST = 1e15, 1e-15
_NAME = "[A-Za-z_][A-Za-z0-9_.-]{0,39}"
_PLACEHOLDER = re.compile(rf"(?<!\$)\{{({_NAME})\}}")  # ${HOME} is a shell's
_OF_WIRES = "host", "port"


def parse_parameters(texts: Sequence[str], whole: Sequence[str]) -> tuple[Parameter, ...]:
    """Each text is NAME=LOW:HIGH[:START]. `whole` names those that must be integers."""
    if len(texts) > MOST_PARAMETERS:
        raise InputError(f"--param: the limit is {MOST_PARAMETERS} parameters")
    integers = {name.strip() for names in whole for name in names.split(",")}
    parameters: dict[str, Parameter] = {}
    for text in texts:
        try:
            parameter = _parameter(text, integers)
        except InputError as error:
            raise InputError(f"--param {text!r:.100}: {error}") from None
        if parameters.setdefault(parameter.name, parameter) is not parameter:
            raise InputError(f"--param: {parameter.name} is given twice")
    if unknown := sorted(integers - parameters.keys()):
        raise InputError(f"--whole: no --param is named {unknown[0]!r:.100}")
    return tuple(parameters.values())


def check_placeholders(bot: BotSpec, parameters: Sequence[Parameter]) -> None:
    held = [name for word in bot.command for name in _PLACEHOLDER.findall(word)]
    names = [parameter.name for parameter in parameters]
    for name in held:
        if name not in (*names, *_OF_WIRES):
            raise InputError(f"BOT holds {{{name}}}, but there is no --param {name}=LOW:HIGH")
    for name in names:
        if name not in held:
            raise InputError(f"--param {name}: BOT must hold {{{name}}}, where the value goes")


def _parameter(text: str, integers: set[str]) -> Parameter:
    name, _, numbers = (part.strip() for part in text.partition("="))
    try:
        low, high, *given = map(float, numbers.split(":"))
        [start] = given or [(low + high) / 2]
    except ValueError:
        raise InputError("write NAME=LOW:HIGH, or NAME=LOW:HIGH:START") from None
    if not re.fullmatch(_NAME, name):
        raise InputError("a name has up to 40 letters, digits and _, and starts with a letter")
    if name in _OF_WIRES:
        raise InputError(f"{{{name}}} tells a TCP bot where to connect; choose another name")
    if not (abs(low) <= _LARGEST >= abs(high) and high - low >= _NARROWEST):
        raise InputError(f"LOW must be below HIGH, and both within {_LARGEST:g} of 0")
    if not low <= start <= high:
        raise InputError("START must lie between LOW and HIGH")
    if name in integers and not all(each.is_integer() for each in (low, high, *given)):
        raise InputError("with --whole, its numbers must be integers")
    if name in integers:
        return Parameter(name, low, high, float(math.floor(start)), is_whole=True)
    return Parameter(name, low, high, start)
