"""Plays a contest, with its progress and then its summary."""

from collections.abc import Callable
from functools import partial

from bomber.cli.terminal.output import log, print_json
from bomber.cli.terminal.progress import Progress, progress_of
from bomber.cli.terminal.tables import print_summary
from bomber.contest.options import RunOptions
from bomber.contest.plan import GameRecord, Plan
from bomber.contest.record import Recorder
from bomber.contest.run import new_board, run_plan
from bomber.contest.schedules.fixtures import planned_games
from bomber.contest.schedules.schedule import Schedule
from bomber.contest.schedules.seatings import mates_notice
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import Summary, doubts, summarize
from bomber.errors import GameError, HostError
from bomber.text import printable


def play_and_print(
    plan: Plan,
    options: RunOptions,
    as_json: bool,
    show: Callable[[Scoreboard, Summary, bool], None] | None = None,
    schedule: Callable[[Recorder], Schedule] | None = None,
) -> Summary:
    """`show` takes the place of `show_summary`."""
    show = show or show_summary
    board = new_board(plan, options, log)
    progress = Progress(partial(progress_of, board, planned_games(board.plan)))

    for notice in plan.game.notices(plan.spec(tuple(range(len(plan.entrants))))):
        progress.say(f"note: {notice}")
    if mates := mates_notice(board.plan):
        progress.say(f"note: {mates}")

    try:
        on_game = partial(report_game, progress, as_json)
        summary = run_plan(board, options, on_game, progress.say, schedule=schedule)
    except KeyboardInterrupt:
        progress.say("interrupted" + (": the same command resumes" if options.out else ""))
        show(board, summarize(board), as_json)
        raise
    except HostError as error:
        advice = "; the same command resumes" if options.out else ""
        raise HostError(f"{error}{advice}") from None
    finally:
        progress.clear()
    show(board, summary, as_json)
    if board.game_failures:
        lack = "these standings are not final" if board.finished else "no more rounds are played"
        advice = "the same command plays them again" if options.out else "run it again"
        raise GameError(
            f"the game failed in {board.game_failures:,} of the games, so {lack};"
            f" once it is mended, {advice}"
        )
    return summary


def report_game(progress: Progress, as_json: bool, board: Scoreboard, game: GameRecord) -> None:
    if game.error:
        names = (board.plan.entrants[each].name for each in game.fixture.entrants)
        players = printable(" vs ".join(names))
        progress.say(f"game {game.fixture.number} ({players}) is scored for nobody: {game.error}")
    if as_json and game.result and not game.error:
        progress.clear()
        print_json(game.result)
    progress.update()


def show_summary(board: Scoreboard, summary: Summary, as_json: bool) -> None:
    if as_json:
        print_json(summary)
    else:
        print_summary(board.plan, summary)
    for doubt in doubts(board):
        log(f"warning: {doubt}")
