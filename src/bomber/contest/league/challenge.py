"""A match among a league's current versions, which leaves no trace in the league."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from bomber.contest import planning
from bomber.contest.evidence import ProgramWatch
from bomber.contest.league.adding import check_not_live, check_playable
from bomber.contest.league.admitting import admit
from bomber.contest.league.core_turns import InTurns
from bomber.contest.league.game_copy import ENTRIES, at_game
from bomber.contest.options import RunOptions
from bomber.contest.plan import Plan, Secret
from bomber.contest.record import OnGame, Recorder
from bomber.contest.run import run_contest
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.store.league import LeagueStore
from bomber.errors import InputError
from bomber.system.disks import remove_folder


@contextmanager
def at_challenge(league: LeagueStore, names: Sequence[str], games: int | None) -> Iterator[Plan]:
    """The match's plan, in the directory from which its game finds its files."""
    check_not_live(league)
    board = league.board()
    if 1 < (seats := board.plan.seats) != len(names):
        raise InputError(f"this league's games have {seats} seats; give a name for each")
    numbers = list(map(board.roster.playing_version, names))
    watch = ProgramWatch(league, allow_changes=False, say=lambda warning: None)
    for number in numbers:
        admit(league, board, number, watch, plays_here=True)
    plan = replace(
        board.plan,
        entrants=tuple(planning.named([board.plan.entrants[each] for each in numbers], ())),
        format=planning.series_of(len(names), seats, games, None),
        secret=Secret(os.urandom(16).hex(), board.plan.secret.bits if board.plan.secret else 31),
    )
    work = f"{ENTRIES}/challenge-{os.getpid()}"
    try:
        with at_game(league, work, watch):
            check_playable(league, plan)
            yield plan if games else planning.with_whole_cycles(plan)
    finally:
        remove_folder(league.directory / work)


def play_challenge(
    league: LeagueStore,
    board: Scoreboard,
    options: RunOptions,
    on_game: OnGame,
    say: Callable[[str], None],
) -> None:
    recorder = Recorder(board, None, say, on_game)
    # Nothing is written to `out`, but confined bots must be kept out of it.
    options = replace(options, out=league.directory, replays="none")
    run_contest(InTurns(league.directory, recorder), recorder, options)
