"""A built-in bot, which thinks on the spot or on a thread."""

from collections.abc import Callable
from functools import partial
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any

from bomber.match.seat import Seat
from bomber.system.reactor import Reactor

if TYPE_CHECKING:
    from bomber.match.seats.seating import Seating

_SHARE_OF_TOTAL = 1 / 20
_SHARE_OF_INCREMENT = 0.8


class SearchPool:
    """Threads for bots that search, so that the reactor keeps its deadlines meanwhile."""

    def __init__(
        self, reactor: Reactor, threads: int, on_start: Callable[[], None] | None = None
    ) -> None:
        from concurrent.futures import ThreadPoolExecutor  # slow to import, and seldom needed

        self._threads = ThreadPoolExecutor(max(1, threads), "search", on_start)
        self._reactor = reactor
        reactor.accept_calls()

    def submit(self, job: Callable[[], str | None], on_done: Callable[[str | None], None]) -> None:
        self._threads.submit(job).add_done_callback(
            lambda done: self._reactor.call_from_thread(lambda: on_done(done.result()))
        )

    def close(self) -> None:
        self._threads.shutdown()


class BuiltinSeat(Seat):
    """A built-in bot bounds its own thinking, so its only deadline is a paced game's tick."""

    def __init__(
        self, seating: "Seating", choose: Callable[[Any, int, int], str | None], think_ms: int
    ) -> None:
        context, _, referee, index, bot, pool = seating
        super().__init__(context, index, bot.name)
        self._choose = choose
        self._state = referee.state()
        self._think_ms = think_ms
        self._nodes = context.clock.nodes
        self._on_total = bool(context.clock.total_ms)
        self._pool = pool
        self._busy = self._overtaken = False

    def ask(self) -> None:
        think_ms = self._think_ms_of_total() if self._on_total else self._think_ms
        if not self._pool:
            # It keeps to its time, so anything more was a host that stood still.
            most = think_ms / 1000 if self._on_total else inf
            self.think(self._choose, self._state, think_ms, self._nodes, most)
            return
        self.waiting, self.asked_at = True, perf_counter()
        self._overtaken = self._busy
        if not self._busy:
            self._busy = True
            job = partial(self._think, self._state.copy(), think_ms, self.asked_at)
            self._pool.submit(job, self._on_thought)

    def _think_ms_of_total(self) -> int:
        increment = self.context.clock.increment_ms * _SHARE_OF_INCREMENT
        share = max(1, int(min(self.left * 1000 * _SHARE_OF_TOTAL + increment, self.left * 500)))
        return min(share, self._think_ms or share)

    def _think(self, state: Any, think_ms: int, asked_at: float) -> str | None:
        # Time spent waiting for a thread counts, so on a busy host the bot is weaker but not late.
        queued_ms = int((perf_counter() - asked_at) * 1000)
        return self._choose(state, max(1, think_ms - queued_ms) if think_ms else 0, self._nodes)

    def _on_thought(self, action: str | None) -> None:
        self._busy = False
        if self.waiting and self._overtaken:
            self.ask()
        elif self.waiting:
            self.answer(action)
