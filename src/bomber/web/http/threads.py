"""The threads on which requests are worked out, so that slow ones hold up no quick ones."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeVar

from bomber.system.cores import give_way_on_thread

_T = TypeVar("_T")

SEARCH_LIMIT = 4
MOST_WAITING = 500  # requests of one reader, for one kind of work

# What is `instant` costs less than handing it to a thread, so it gets none.
Kind = Literal["instant", "page", "list", "replay", "write", "analysis", "search"]


class TooManyError(Exception):
    pass


class Threads:
    """For one person's viewer."""

    def __init__(self) -> None:
        # A run that is being timed may share this machine.
        self._engine = ThreadPoolExecutor(SEARCH_LIMIT + 1, "engine", give_way_on_thread)

    async def run(self, kind: Kind, reader: str, work: Callable[[], _T]) -> _T:
        threads = self._engine if kind in ("analysis", "search") else None
        return await asyncio.get_running_loop().run_in_executor(threads, work)


class SharedThreads(Threads):
    """For strangers. A reader has one thread of a kind at a time, so readers take turns."""

    def __init__(self) -> None:
        self._pools: dict[Kind, ThreadPoolExecutor] = {
            "page": ThreadPoolExecutor(3),
            "list": ThreadPoolExecutor(1),
            "replay": ThreadPoolExecutor(2),
            "write": ThreadPoolExecutor(4),
            "analysis": ThreadPoolExecutor(1),
            "search": ThreadPoolExecutor(1, "engine", give_way_on_thread),
        }
        self._turns: dict[tuple[Kind, str], asyncio.Lock] = defaultdict(asyncio.Lock)
        self._instant = asyncio.Lock()
        self._waiting = Counter[tuple[Kind, str]]()

    async def run(self, kind: Kind, reader: str, work: Callable[[], _T]) -> _T:
        if self._waiting[key := (kind, reader)] >= MOST_WAITING:
            raise TooManyError
        self._waiting[key] += 1
        try:
            async with self._turns[key]:
                if kind == "instant":
                    async with self._instant:
                        await asyncio.sleep(0)  # one a round, or many would delay uploads
                        return work()
                return await asyncio.get_running_loop().run_in_executor(self._pools[kind], work)
        finally:
            self._waiting[key] -= 1
            if not self._waiting[key]:
                del self._waiting[key], self._turns[key]
