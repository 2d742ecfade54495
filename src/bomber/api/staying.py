"""Keeps a client at a server for game after game."""

import sys
import time
from collections.abc import Callable
from typing import NoReturn

from bomber.errors import BomberError

_RETRY_SECONDS = 1.0


class NoGameError(BomberError):
    """The server gave no game, or broke one off. It may do better soon."""


def keep_playing(play_once: Callable[[], object]) -> NoReturn:
    complaint = None
    while True:
        try:
            play_once()
            complaint = None
        except NoGameError as error:
            if complaint != str(error):
                complaint = str(error)
                print(f"{complaint}; trying again until Ctrl-C", file=sys.stderr, flush=True)
            time.sleep(_RETRY_SECONDS)
