"""The seat of a Python function, which plays in the caller's own process."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from bomber.match.facts import Facts
from bomber.match.seats.builtin import BuiltinSeat
from bomber.match.seats.seating import Seating

FUNCTION = "function"  # stands in the place of a wire

# The seat whose function is being called. Games may run on several threads.
called_seat: ContextVar["FunctionSeat | None"] = ContextVar("called_seat", default=None)


class FunctionError(Exception):
    """Carries a function's own error past the code that would take it for the host's."""


class FunctionSeat(BuiltinSeat):
    """It has no deadline. Beside programs it thinks on a thread, or their clocks would suffer."""

    def __init__(self, seating: Seating, choose: Callable[[Any, int, int], str | None]) -> None:
        super().__init__(seating, self._call, seating.context.clock.move_ms)
        self._function = choose
        self.given: Facts = {}

    def facts(self) -> Facts:
        return self.given

    def _call(self, state: Any, move_ms: int, nodes: int) -> str | None:
        token = called_seat.set(self)
        try:
            return self._function(state, move_ms, nodes)
        except Exception as error:
            raise FunctionError(error) from None
        finally:
            called_seat.reset(token)
