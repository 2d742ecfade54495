"""A guard with no supervisor, for a confined bot that another program starts.

Its argument is a file that holds the bot's `Description`. It exits as the bot did.
"""

import marshal
import os
import sys

from bomber.system.posix.guard import GUARD_FAILED, Guard
from bomber.system.sandbox.settings import Sandbox

assert sys.platform != "win32"


def main() -> None:
    with open(sys.argv[1], "rb") as file:
        description = marshal.load(file)
    guard = Guard()
    try:
        guard.start(description, os.open(".", os.O_RDONLY))
    except OSError as error:
        print(f"cannot start the bot: {error.strerror}", file=sys.stderr)
        sys.exit(127)
    # Whoever reads the bot's output must see it end.
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    code, why = guard.watch(stderr=2)
    if why:
        sandbox = Sandbox(*description[-2])
        print(why if why.startswith(GUARD_FAILED) else sandbox.describe(why), file=sys.stderr)
    sys.exit(code if code >= 0 else 128 - code)
