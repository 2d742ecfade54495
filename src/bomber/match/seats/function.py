"""The seat of a Python function, which plays in the caller's own process."""

from collections.abc import Callable
from typing import Any

from bomber.match.blame import outage
from bomber.match.facts import Facts
from bomber.match.function_call import SERVICE_DOWN, Call, current_call
from bomber.match.seats.builtin import BuiltinSeat
from bomber.match.seats.seating import Seating
from bomber.system.alarm import check_alarm

FUNCTION = "function"  # stands in the place of a wire


class FunctionError(Exception):
    """Carries a function's own error past the code that would take it for the host's."""


class FunctionSeat(BuiltinSeat):
    """It has no deadline. Beside programs it thinks on a thread, or their clocks would suffer."""

    can_retry = True

    def __init__(self, seating: Seating, choose: Callable[[Any, int, int], str | None]) -> None:
        super().__init__(seating, self._call, seating.context.clock.move_ms)
        self._function = choose
        self._facts: Facts = {}

    def facts(self) -> Facts:
        return self._facts

    def _call(self, state: Any, move_ms: int, nodes: int) -> str | None:
        check_alarm()
        why = self.refusals[-1].why if self.refusals else None
        token = current_call.set(Call(self._facts, self.context.clock.retries > 0, why))
        try:
            return self._function(state, move_ms, nodes)
        except SystemExit as leaving:
            if leaving.code == SERVICE_DOWN:
                raise outage(self.name, " ".join(getattr(leaving, "__notes__", ()))) from None
            raise
        except Exception as error:
            raise FunctionError(error) from None
        finally:
            current_call.reset(token)
