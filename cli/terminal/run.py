"""Plays a match or tournament, with its progress and then its summary."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from bomber.cli.terminal.output import log, print_json
from bomber.cli.terminal.progress import Progress, progress_of
from bomber.contest.plan import GameRecord, Plan
from bomber.contest.run import RunOptions, run
from bomber.contest.schedules.schedule import planned_games
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import doubts, summarize
from bomber.contest.store.export import export
from bomber.errors import HostError
from bomber.text import printable


def play_and_print(plan: Plan, options: RunOptions, as_json: bool) -> None:
    board = Scoreboard(plan)
    progress = Progress(partial(progress_of, board, planned_games(plan)))

    for notice in plan.game.notices(plan.spec(tuple(range(len(plan.entrants))))):
        progress.say(f"note: {notice}")

    on_game = partial(report_game, progress, as_json, lambda entrant: plan.entrants[entrant].name)
    try:
        run(board, options, on_game, progress.say)
    except KeyboardInterrupt:
        progress.say("interrupted" + (": the same command resumes" if options.out else ""))
        _print_summary(board, as_json, None)
        raise
    except HostError as error:
        advice = "; the same command resumes" if options.out else ""
        raise HostError(f"{error}{advice}") from None
    finally:
        progress.clear()
    _print_summary(board, as_json, options.out)


def report_game(
    progress: Progress, as_json: bool, name_of: Callable[[int], str], game: GameRecord
) -> None:
    if game.error:
        players = printable(" vs ".join(map(name_of, game.fixture.entrants)))
        progress.say(f"game {game.fixture.number} ({players}) is scored for nobody: {game.error}")
    if as_json and game.result and not game.error:
        progress.clear()
        print_json(game.result)
    progress.update()


def _print_summary(board: Scoreboard, as_json: bool, out: Path | None) -> None:
    summary = summarize(board)
    if as_json:
        print_json(summary)
    else:
        from bomber.cli.terminal.tables import print_summary

        print_summary(board.plan, summary)
    for doubt in doubts(board):
        log(f"warning: {doubt}")
    if out:
        export(summary, [bot.name for bot in board.plan.entrants], out)
