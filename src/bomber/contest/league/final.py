"""A league's final: a tournament of its entrants' last versions, and a grade for each person."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from bomber.contest.evidence import ProgramWatch
from bomber.contest.league.adding import check_not_live, check_playable
from bomber.contest.league.admitting import admit
from bomber.contest.league.core_turns import CoreTurns
from bomber.contest.league.final_lock import playing_final
from bomber.contest.league.finalists import Finalists, finalists_of
from bomber.contest.league.game_copy import ENTRIES, GAME_FINAL, at_game
from bomber.contest.league.settings import bring_up_to_date, with_game
from bomber.contest.options import RunOptions
from bomber.contest.plan import Final, Plan
from bomber.contest.schedules.seatings import sets_per_table
from bomber.contest.seeds import with_secret
from bomber.contest.stats.beating import FEWEST_SETS
from bomber.contest.stats.summary import FinalStanding, Summary, shown_rank
from bomber.contest.store.database import explaining_files
from bomber.contest.store.export import as_csv
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.opening import editing_league
from bomber.contest.store.report import begun_in
from bomber.entries.cache import changing
from bomber.errors import InputError
from bomber.match.options import Settings, with_options
from bomber.system.disks import remove_folder, write_whole
from bomber.text import folded, printable

GRADES = "grades.csv"
USUAL_SETS = 20  # of each entrant against each baseline


@contextmanager
def at_final(
    directory: Path,
    games: int | None,
    skips_waiting: bool,
    limits: Settings,
    options: RunOptions,
    say: Callable[[str], None],
) -> Iterator[tuple[Plan, Finalists]]:
    """The final's plan, new or resumed, in the directory from which its game is played."""
    assert options.out
    begun = begun_in(options.out)
    if begun and not isinstance(begun.plan.format, Final):
        raise InputError(f"{options.out}: holds games that are no final; choose another --out")
    with ExitStack() as stack:
        with editing_league(directory.resolve()) as league:
            check_not_live(league)
            bring_up_to_date(league, say)
            # A cluster's final takes no lock, so its copy must never pass for a left-over.
            prefix = GAME_FINAL + ("cluster-" if options.scheduler else "here-")
            if not options.scheduler:
                stack.enter_context(playing_final(league.directory, say))
                for left_over in league.directory.glob(f"{prefix}*"):  # of one that was killed
                    remove_folder(left_over)
            cores = nullcontext() if options.scheduler else CoreTurns(league.directory).turn()
            # No revision may come in between, and no practice game slow a version's trial.
            with changing(league.directory / ENTRIES), cores:
                league.read_plan()
                work = TemporaryDirectory("", prefix, league.directory, True)
                stack.enter_context(at_game(league, Path(stack.enter_context(work)).name))
                board, watch = league.board(), ProgramWatch(league, options.allow_changes, say)

                def verify(number: int) -> None:
                    admit(league, board, number, watch, plays_here=not options.scheduler)

                finalists = finalists_of(league, skips_waiting, verify, say)
            plan = _plan(league, finalists, games or (begun.plan.format.games if begun else None))
            plan = replace(plan, limits=with_options(plan.limits, limits))
            check_playable(league, plan)
            for number in finalists.playing:
                verify(number)
        if begun and begun.games and (changed := _versions_in(plan) ^ _versions_in(begun.plan)):
            names = ", ".join(sorted({name for name, _ in changed})[:10])
            why = f"it began with another version of {names}; choose another --out"
            raise InputError(printable(f"{options.out}: {why}"))
        assert isinstance(plan.format, Final)
        if plan.format.baselines and plan.format.games < (fewest := FEWEST_SETS * plan.seats):
            say(f"warning: to beat a baseline, an entrant needs --games {fewest} or more")
        secret = begun.plan.secret if begun else None
        yield replace(plan, secret=secret) if secret else with_secret(plan, say), finalists


def _versions_in(plan: Plan) -> set[tuple[str, int]]:
    assert isinstance(plan.format, Final)
    return set(zip((bot.name for bot in plan.entrants), plan.format.versions, strict=True))


def _plan(league: LeagueStore, finalists: Finalists, games: int | None) -> Plan:
    plan, roster = league.plan, finalists.roster
    if league.format.has_copy:
        plan = with_game(plan, plan.game.reloaded())
    versions = [roster.versions[each] for each in finalists.playing]
    baselines = tuple(n for n, each in enumerate(versions) if roster.is_baseline(each.name))
    if len(versions) < plan.seats or len(baselines) == len(versions):
        raise InputError(
            f"a final needs {plan.seats} bots, not all of them baselines; {len(versions)} can play,"
            f" of which {len(baselines)} are baselines"
        )
    numbers = tuple(each.version for each in versions)
    games, directory = games or USUAL_SETS * plan.seats, str(league.directory)
    format = Final(games, baselines, numbers, directory, league.format.revision)
    bots = tuple(replace(league.bot(each), name=each.name) for each in versions)
    plan = replace(plan, entrants=bots, format=format, seed=0, secret=None)
    return replace(plan, format=replace(format, games=sets_per_table(plan) * plan.seats))


def write_grades(path: Path, finalists: Finalists, summary: Summary) -> None:
    """A row for each person, and for each entrant that nobody is enrolled for."""
    roster, people = finalists.roster, finalists.people
    owners = [(each.id, each.name, each.entrant) for each in people if not each.has_left]
    enrolled = {folded(each.entrant) for each in people}
    owners += [
        ("", "" if people else name, name)
        for name in roster.by_name
        if folded(name) not in enrolled and not roster.is_baseline(name)
    ]
    rows = {row.name: row for row in summary.standings if isinstance(row, FinalStanding)}
    figures = ("rating", "error95")
    if summary.ranked_by == "score":
        figures = "mean_score", "score_error95"
    table: list[list[object]] = [
        ["id", "name", "entrant", "version", "rank", *figures, "beat", "note"]
    ]
    for id, name, entrant in owners:
        spelled = roster.spelling(entrant) or entrant
        notes = [*finalists.notes.get(spelled, ())]
        if row := rows.get(spelled):
            measured = (getattr(row, figure) for figure in figures)
            notes += ["too many void games"] if row.withheld else []
            notes += [f"{status} in {count} games" for status, count in row.faults.items()]
            cells = [row.version, shown_rank(summary, row), *measured, ", ".join(row.beat)]
        else:
            cells = [None] * 5
            notes = notes or ["nothing handed in"]
        table.append([id, name, entrant, *cells, "; ".join(notes)])
    with explaining_files(path):
        write_whole(path, as_csv(table))
