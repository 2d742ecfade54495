"""Time management: how long to think, and what is left afterwards. Times are in ms."""

from bomber.games.u3t.network import thinking_ms
from bomber.games.u3t.u3tp import GameTime, MoveTime, Stage, TimeConstraint

_LEAST_MS = 0.05  # the search takes 0 for no limit
_SPARE_OVERHEADS = 4  # kept back, against a moment when the machine is busy
_SOFT_SHARE = 0.65  # the iteration that is under way then brings the mean up to the target
_HARD_SHARE = 3
_FORCED_SHARE = 0.02  # for a search with one move to choose from, which only gives its score


class MoveClock:
    def __init__(self, ms: float) -> None:
        self._ms = ms

    def __str__(self) -> str:
        return f"move {self._ms:.0f}ms"

    def limits(
        self, empty_cells: int, overhead: float, is_forced: bool = False
    ) -> tuple[float, float]:
        """When to start no new iteration, and when to stop. Time saved would be lost."""
        limit = max(thinking_ms(self._ms, overhead), _LEAST_MS)
        return limit, limit

    def charge(self, spent: float) -> None:
        pass


class GameClock:
    """The engine's own copy of its clock, for clients that state the time only once."""

    def __init__(self, stages: tuple[Stage, ...]) -> None:
        self._later = iter(stages)
        self._stage = stages[0]
        self.remaining = 0.0
        self._begin_stage()

    def __str__(self) -> str:
        stage = self._stage
        moves = f" for {self._moves_to_go} moves" if stage.moves else ""
        extras = f"+{stage.increment_ms:.0f}ms-{stage.delay_ms:.0f}ms"
        return f"total {self.remaining:.0f}ms{extras}{moves}"

    def limits(
        self, empty_cells: int, overhead: float, is_forced: bool = False
    ) -> tuple[float, float]:
        """When to start no new iteration, and when to stop."""
        stage = self._stage
        # Games are searched to their end well before the grid fills, and then cost no time.
        moves = max(6, (empty_cells - 30) / 2)
        most_moves = empty_cells / 2
        if stage.moves:
            moves, most_moves = min(moves, self._moves_to_go), min(most_moves, self._moves_to_go)
        reserve = (most_moves + _SPARE_OVERHEADS) * overhead
        spare = max(self.remaining - reserve, self.remaining / 8)
        target = thinking_ms(spare / moves + stage.increment_ms + stage.delay_ms, overhead)
        if is_forced:
            target *= _FORCED_SHARE
        # The increment comes only after the move, so it cannot be spent in advance.
        most = thinking_ms(spare / min(moves, 2) + stage.delay_ms, overhead)
        hard = min(_HARD_SHARE * target, most)
        return max(min(_SOFT_SHARE * target, hard), _LEAST_MS), max(hard, _LEAST_MS)

    def charge(self, spent: float) -> None:
        stage = self._stage
        self.remaining = max(0, self.remaining - max(0, spent - stage.delay_ms))
        self.remaining += stage.increment_ms
        self._moves_to_go -= 1
        if self._moves_to_go == 0:
            self._begin_stage()

    def _begin_stage(self) -> None:
        self._stage = next(self._later, self._stage)  # the last stage repeats
        self._moves_to_go: int = self._stage.moves
        self.remaining += self._stage.main_ms


def make_clock(constraint: TimeConstraint) -> MoveClock | GameClock | None:
    match constraint:
        case MoveTime(ms):
            return MoveClock(ms)
        case GameTime(stages):
            return GameClock(stages)
    return None
