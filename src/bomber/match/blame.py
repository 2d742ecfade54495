"""Whose failure it is. Every failure is a bot's, the game's, the host's or a service's.

| Whose | Shows as | The game is |
|---|---|---|
| a bot's | its `status` in the result | scored |
| the game's | GameError | scored for nobody |
| the host's | HostError | not played yet |
| that of a service which a user's own bot needs | OutageError | not played yet |
"""

import errno
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bomber.errors import HostError, OutageError
from bomber.match.function_call import SERVICE_DOWN
from bomber.match.referee import Outcome
from bomber.match.result import PlayerResult, Result
from bomber.match.spec import BotSpec
from bomber.system.resources import is_short_of_tasks, memory_kills, tight_task_limit
from bomber.system.stdout import is_closed_pipe
from bomber.text import printable, quoted

if TYPE_CHECKING:
    from bomber.match.seat import Seat

# A start that fails in any other way is the host's failure.
_BAD_PROGRAM = frozenset(
    {
        errno.ENOENT,
        errno.ENOTDIR,
        errno.EISDIR,
        errno.EACCES,
        errno.EPERM,
        errno.ENOEXEC,
        errno.ELOOP,
        errno.ENAMETOOLONG,
        errno.E2BIG,
        errno.EINVAL,
    }
)
_SHORTAGES = frozenset(
    {
        errno.EMFILE,
        errno.ENFILE,
        errno.ENOMEM,
        errno.ENOBUFS,
        errno.EAGAIN,
        errno.ENOSPC,
        errno.EDQUOT,
    }
)
_RECOUNT_SECONDS = 0.1
_NO_TASK = re.compile(
    r"start new thread|native thread|pthread_create|cannot fork|resource temporarily unavail", re.I
)


def start_fault(error: OSError, program: str, role: str = "") -> str:
    """Say why `program` cannot start, naming its `role`. Raise HostError if the host is why."""
    if error.errno not in _BAD_PROGRAM:
        raise HostError(
            f"the host could not start {quoted(program)}: {error.strerror or error}"
        ) from None
    return f"cannot start {role}{quoted(program)}: {error.strerror}"


def outage(name: str, why: str) -> OutageError:
    said = f": {why}" if why else ""
    return OutageError(printable(f"the service of {name} is down{said}"))


def check_service(seat: "Seat", bot: BotSpec, exit_code: int | None) -> None:
    """Raise OutageError if a program's exit says that its service is down, and we believe it."""
    if exit_code == SERVICE_DOWN and bot.is_own and not seat.context.limits.sandbox:
        raise outage(bot.name, "".join(seat.log.last_lines()[-1:]))


def is_shortage(error: BaseException) -> bool:
    """Whether the machine ran out of something."""
    no_thread = isinstance(error, RuntimeError) and "can't start new thread" in str(error)
    return (
        no_thread
        or isinstance(error, MemoryError)
        or (isinstance(error, OSError) and error.errno in _SHORTAGES)
    )


@contextmanager
def host_failures() -> Iterator[None]:
    """Turn the system's errors in a whole game into HostError. Bots and games have their own."""
    try:
        yield
    except Exception as error:
        if not (isinstance(error, OSError) or is_shortage(error)) or is_closed_pipe(error):
            raise
        raise HostError(
            f"the host failed: {getattr(error, 'strerror', None) or repr(error)}"
        ) from None


class Conditions:
    """Tells whether the machine may have caused the failure of a program, from its start on."""

    _last = -inf, 0  # when the kills were last counted, and the count

    def __init__(self) -> None:
        # Counting takes as long as several turns, so programs that start together share a count.
        if perf_counter() - Conditions._last[0] > _RECOUNT_SECONDS:
            Conditions._last = perf_counter(), memory_kills()
        self._memory_kills = Conditions._last[1]

    def check(self, who: str, was_killed: bool, last_lines: Sequence[str] = ()) -> None:
        """Raise HostError if the host may be why. `was_killed` means by another's SIGKILL."""
        if was_killed and memory_kills() > self._memory_kills:
            raise HostError(
                f"{who} was killed while the host was out of memory; --memory-mb limits each bot"
            )
        # The shortage may be over by now, since the bot that caused it is soon put out.
        was_refused = tight_task_limit() and any(map(_NO_TASK.search, last_lines))
        if was_refused or is_short_of_tasks():
            raise HostError(
                f"{who} failed while the host was out of processes and threads;"
                " --max-tasks limits each bot"
            )


def forfeited(player: "Seat | PlayerResult") -> bool:
    """Whether the bot was out before its first action."""
    return player.status != "ok" and not player.moves


def with_forfeits(
    outcome: Outcome, players: Sequence["Seat | PlayerResult"], always: bool
) -> Outcome:
    """Rank the bots that forfeited last: `always`, or else only if one of them would win."""
    absent = [forfeited(player) for player in players]
    if always or (outcome.winner and absent[outcome.winner - 1] and outcome.ranks.count(1) == 1):
        return outcome.demoted(absent, absent)
    return outcome


def with_faults_last(outcome: Outcome, players: Sequence["Seat | PlayerResult"]) -> Outcome:
    """A contest's rule: a seat that was put out is behind all others, and has the lowest score."""
    out = [player.status != "ok" for player in players]
    if (scores := outcome.scores) and any(out):
        lowered = (min(scores) if is_out else own for own, is_out in zip(scores, out, strict=True))
        outcome = replace(outcome, scores=tuple(lowered))
    if len(players) == 1:  # it has nobody to fall behind, but has not won
        return replace(outcome, drawn=outcome.drawn or out[0])
    return outcome.demoted(list(map(forfeited, players)), out)


def why_unscored(result: Result) -> str | None:
    """A bot that plays alone is always scored, or it could skip a bad seed by crashing."""
    players = result.players
    return "no bot made a move" if len(players) > 1 and all(map(forfeited, players)) else None
