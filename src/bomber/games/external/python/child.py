"""The program of the process in which a game's own code runs. process.py is the host's end.

A request names a method of `GameCalls`, and gives its arguments. The answer has three parts: a
value, a pickled error with its cause, and whether the process is fit for another game.
"""

import builtins
import pickle
import traceback
from typing import Any

from bomber.errors import BomberError
from bomber.games.external.python.calls import GameCalls
from bomber.games.external.python.failures import message_of
from bomber.games.external.python.referee import PythonReferee
from bomber.system.called import Caller


def main() -> None:
    caller = Caller()
    calls = PythonReferee.calls_here = GameCalls(caller.heartbeat)

    def answer(request: tuple[Any, ...]) -> tuple[object, bytes, bool]:
        try:
            return getattr(calls, request[0])(*request[1:]), b"", not calls.is_spent
        except Exception as error:
            cause = error.__cause__ and _portable(error.__cause__)
            sent = error if isinstance(error, BomberError) else _portable(error)
            return None, pickle.dumps((sent, cause)), not calls.is_spent

    caller.serve(answer)


def _portable(error: BaseException) -> BaseException:
    """A copy of `error` in the nearest built-in class, since the host has none of the game's."""
    kind = next(each for each in type(error).__mro__ if vars(builtins).get(each.__name__) is each)
    try:
        copy: BaseException = kind(message_of(error))
    except TypeError:  # its class takes other arguments
        copy = Exception(f"{kind.__name__}: {message_of(error)}")
    copy.add_note("".join(["In the game's process:\n", *traceback.format_tb(error.__traceback__)]))
    return copy
