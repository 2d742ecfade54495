"""An asyncio loop for any number of sockets, on every system.

On Windows, asyncio's usual loop cannot watch a socket, so Tornado calls `select` on a thread. That
takes 512 sockets there, and one more ends the thread.
"""

import select
import selectors
from asyncio import AbstractEventLoop
from asyncio.selector_events import BaseSelectorEventLoop
from collections.abc import Collection

_BATCH = 512
_LOOK_SECONDS = 0.005

_Ready = tuple[list[int], list[int], list[int]]


def socket_loop() -> AbstractEventLoop:
    """A new loop. It handles no signals or child processes."""
    has_only_select = issubclass(selectors.DefaultSelector, selectors.SelectSelector)
    return BaseSelectorEventLoop(_BatchSelector() if has_only_select else None)


class _BatchSelector(selectors.SelectSelector):
    def _select(
        self, readers: Collection[int], writers: Collection[int], _: object, timeout: float | None
    ) -> _Ready:
        reading, writing = list(readers), list(writers)
        starts = range(0, max(len(reading), len(writing)), _BATCH)
        if len(starts) > 1:  # Only one batch can be waited for, so the others are looked at often.
            timeout = _LOOK_SECONDS if timeout is None else min(timeout, _LOOK_SECONDS)
        readable, writable = list[int](), list[int]()
        for start in reversed(starts):
            batch = slice(start, start + _BATCH)
            wait = 0 if start or readable or writable else timeout
            # Windows reports a writer's failure only in the third list.
            found = select.select(reading[batch], writing[batch], writing[batch], wait)
            readable += found[0]
            writable += found[1] + found[2]
        return readable, writable, []
