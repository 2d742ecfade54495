"""Plays practice games in the middle of a build, which stands still meanwhile."""

from collections.abc import Callable, Generator, Iterator
from contextlib import chdir, contextmanager, nullcontext
from pathlib import Path
from time import perf_counter

from bomber.contest.league.core_turns import CoreTurns
from bomber.contest.league.practising import PracticeGames
from bomber.contest.options import RunOptions
from bomber.contest.plan import Fixture, GameRecord, Plan
from bomber.contest.record import Recorder
from bomber.contest.run import run_contest
from bomber.entries.pauses import pause_if_due, with_pauses

MOST_LEAD_SECONDS = 60.0  # by which pauses may outlast builds; beyond that, each gets half the time

_LEAST_SECONDS = 1.0  # in which a pause starts games


class PracticePauses:
    """It is also the schedule of a pause. `new_plan` gives the recorder the league as it stands."""

    is_decided = False

    def __init__(
        self,
        practice: PracticeGames,
        recorder: Recorder,
        options: RunOptions,
        new_plan: Callable[[], Plan],
    ) -> None:
        self._practice, self._recorder, self._options = practice, recorder, options
        self._new_plan = new_plan
        self._cores = CoreTurns(options.out) if options.out and not options.scheduler else None
        self._even_at = 0.0  # when builds will have had as much time as pauses
        self._failure: Exception | None = None

    @contextmanager
    def allowed(self) -> Iterator[None]:
        """For one build. Enter it at the run's game. A pause's failure is raised at its end."""
        self._origin, self._failure = Path.cwd(), None
        with with_pauses(self):
            yield
            pause_if_due()
        if self._failure:
            raise self._failure

    def is_due(self) -> bool:
        if self._failure or self._even_at - perf_counter() >= MOST_LEAD_SECONDS:
            return False
        with self._keeping_failure():
            return bool(self._practice.next_due())
        return False

    def take(self) -> None:
        began = perf_counter()
        lead = max(0.0, self._even_at - began)
        self._seconds = max(_LEAST_SECONDS, MOST_LEAD_SECONDS - lead)
        with self._keeping_failure(), chdir(self._origin):
            run_contest(self, self._recorder, self._options)
        ended = perf_counter()
        self._even_at = ended + lead + (ended - began)

    def plans(self) -> Generator[Plan, None, None]:
        with self._cores.turn() if self._cores else nullcontext():
            plan = self._new_plan()
            self._last_start = perf_counter() + self._seconds
            yield plan

    def next_fixture(self) -> Fixture | None:
        if perf_counter() > self._last_start or (self._cores and self._cores.must_give_way()):
            return None
        return self._practice.next_fixture(self._recorder.board)

    def learn(self, game: GameRecord) -> None:
        pass

    @contextmanager
    def _keeping_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._failure = error
