"""A guard with no supervisor, for a bot that another program starts.

Its argument is a file that holds the bot's `Description`. It exits as the bot did. If it fails
itself, it leaves an errno and its text in that file's name with `.failure` added.
"""

import marshal
import os
import sys
from errno import ECHILD

from bomber.system.posix.guard import GUARD_FAILED, Guard, silence_streams

assert sys.platform != "win32"


def main() -> None:
    with open(sys.argv[1], "rb") as file:
        description = marshal.load(file)
    guard = Guard()
    try:
        guard.start(description, os.open(".", os.O_RDONLY))
    except OSError as error:
        _fail(error.errno, error.strerror)
        sys.exit(127)
    # Whoever reads the bot's output must see it end.
    silence_streams(0, 1)
    code, why = guard.watch(stderr=2)
    if why.startswith(GUARD_FAILED):
        _fail(ECHILD, why)
    elif why:
        from bomber.system.sandbox.settings import Sandbox

        print(Sandbox(*description[-2]).describe(why), file=sys.stderr)
    sys.exit(code if code >= 0 else 128 - code)


def _fail(number: int | None, why: str | None) -> None:
    with open(f"{sys.argv[1]}.failure", "wb") as file:
        marshal.dump((number, why), file)
    print(f"cannot start the bot: {why}", file=sys.stderr)
