"""A league's stored totals, which spare a reader adding up its games."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, combinations

import msgspec
from msgspec.structs import replace

from bomber.contest.plan import GameRecord, Plan
from bomber.contest.stats.counts import KINDS, MEETINGS, Count
from bomber.contest.stats.scoreboard import (
    Record,
    Scoreboard,
    Tally,
    Totals,
    add_game,
    add_lone_games,
)
from bomber.contest.stats.scores import ScoreRange
from bomber.contest.stats.sets import (
    Pairing,
    PlayedSet,
    SetTally,
    SetTotals,
    TableSoFar,
    played_set,
    seating_of,
)
from bomber.contest.store.database import as_json, game_in
from bomber.match.spec import builtin
from bomber.system.start import no_collections

_decode_tally = msgspec.json.Decoder(Tally).decode
_decode_set_tally = msgspec.json.Decoder(SetTally).decode
_decode_table = msgspec.json.Decoder(TableSoFar).decode
_decode_scores = msgspec.json.Decoder(list[float]).decode
_decode_range = msgspec.json.Decoder(ScoreRange).decode
_ADD_RECORD = """INSERT INTO pairs (first, second, losses, draws, wins) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (first, second) DO UPDATE SET
    losses = losses + excluded.losses, draws = draws + excluded.draws,
    wins = wins + excluded.wins"""
_SAVE_PAIRING = """INSERT INTO pairs VALUES (?, ?, 0, 0, 0, ?, ?, ?) ON CONFLICT (first, second)
    DO UPDATE SET sets = excluded.sets, lead = excluded.lead, scores = excluded.scores"""


class StoredTotals:
    """Call what changes them within a transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._execute = database.execute

    @no_collections()
    def fill(self, board: Scoreboard) -> None:
        board.totals = self._totals()
        for number, tally in self._execute("SELECT * FROM tallies"):
            board.tallies[number] = _decode_tally(tally)
        for number, tally in self._execute("SELECT * FROM set_tallies"):
            board.sets.tallies[number] = _decode_set_tally(tally)
        board.stored_pairs = self._execute("SELECT * FROM pairs").fetchall()
        pairings, count = board.sets.pairings, len(board.tallies)
        for first, second, _, _, _, sets, lead, scores in board.stored_pairs:
            if not 0 <= first < second < count:
                raise IndexError(second)
            if sets:
                pairings[first, second] = Pairing(sets, lead, scores and _decode_scores(scores))

    def board_for(self, plan: Plan, count: Count) -> Scoreboard:
        """A board with only what this count needs, which is quick to read. Add nothing to it."""
        board, (kind, entrant, rival) = Scoreboard(plan), count
        (versions,) = self._execute("SELECT coalesce(max(number) + 1, 0) FROM versions").fetchone()
        board.totals, board.tallies = self._totals(), [Tally()] * versions
        if entrant is not None and entrant < versions:
            board.tallies[entrant] = self._tallies([entrant])[entrant]
        if kind == "repeated":
            query = "SELECT * FROM set_tallies WHERE version = coalesce(?, version)"
            for number, tally in self._execute(query, (entrant,)):
                board.sets.tallies[number] = _decode_set_tally(tally)
        elif entrant is not None and KINDS[kind][0] in MEETINGS:
            rivals = range(versions) if rival is None else [rival]
            query = "SELECT * FROM pairs WHERE first = ? AND second = ?"
            pairs = (self._execute(query, sorted((entrant, each))) for each in rivals)
            board.stored_pairs = list(chain.from_iterable(pairs))
        return board

    def table(self, seating: Sequence[int]) -> TableSoFar | None:
        rows = self._execute("SELECT so_far FROM tables WHERE seating = ?", (as_json(seating),))
        return next((_decode_table(so_far) for (so_far,) in rows), None)

    def add_game(self, plan: Plan, game: GameRecord) -> None:
        entrants, totals = game.fixture.entrants, self._totals()
        records = {entrant: defaultdict[int, Record](Record) for entrant in entrants}
        tallies = self._tallies(entrants)
        add_game(game, totals, tallies, records, plan.game)
        self._save_games(totals, tallies, records)

    def add_set(
        self, plan: Plan, games: Sequence[GameRecord]
    ) -> tuple[PlayedSet, TableSoFar | None]:
        played, seating = played_set(games, plan), seating_of(games)
        sets = SetTotals()
        for number in played.entrants:
            for (tally,) in self._execute(
                "SELECT tally FROM set_tallies WHERE version = ?", (number,)
            ):
                sets.tallies[number] = _decode_set_tally(tally)
        for pair in combinations(played.entrants, 2):
            query = "SELECT sets, lead, scores FROM pairs WHERE first = ? AND second = ?"
            for count, lead, scores in self._execute(query, pair):
                sets.pairings[pair] = Pairing(count, lead, scores and _decode_scores(scores))
        before = self.table(seating)
        self._save_sets(sets, {seating: sets.add(played, before)})
        if plan.seats == 1:
            records = {each: defaultdict[int, Record](Record) for each in played.entrants}
            add_lone_games(played, records)
            self._save_records(records)
        return played, before

    def forget_failure(self, entrants: Sequence[int]) -> None:
        totals, tallies = self._totals(), self._tallies(entrants)
        totals.failed -= 1
        for tally in tallies.values():
            tally.void -= 1
        self._save_games(totals, tallies, {})

    def count_anew(self, plan: Plan) -> None:
        """Work all of them out from the games."""
        (count,) = self._execute("SELECT count(*) FROM versions").fetchone()
        board = Scoreboard(replace(plan, entrants=(builtin(""),) * count))
        for game in map(game_in, self._execute("SELECT * FROM games ORDER BY number")):
            board.add(game)
        for table in "pairs", "tables", "set_tallies":
            self._execute(f"DELETE FROM {table}")
        self._save_games(
            board.totals, dict(enumerate(board.tallies)), dict(enumerate(board.records))
        )
        self._save_sets(board.sets, board.tables)

    def _totals(self) -> Totals:
        [(scored, failed, cut, scores)] = self._execute("SELECT * FROM totals")
        return Totals(scored, failed, cut, _decode_range(scores))

    def _tallies(self, entrants: Iterable[int]) -> dict[int, Tally]:
        query = "SELECT tally FROM tallies WHERE version = ?"
        rows = {number: self._execute(query, (number,)).fetchone() for number in entrants}
        return {number: _decode_tally(row[0]) if row else Tally() for number, row in rows.items()}

    def _save_games(
        self,
        totals: Totals,
        tallies: Mapping[int, Tally],
        more_records: Mapping[int, Mapping[int, Record]],
    ) -> None:
        row = totals.scored, totals.failed, totals.cut, as_json(totals.scores)
        self._execute("UPDATE totals SET (scored, failed, cut, scores) = (?, ?, ?, ?)", row)
        for number, tally in tallies.items():
            self._execute("REPLACE INTO tallies VALUES (?, ?)", (number, as_json(tally)))
        self._save_records(more_records)

    def _save_records(self, more_records: Mapping[int, Mapping[int, Record]]) -> None:
        for first, records in more_records.items():
            for second, met in records.items():
                if first < second:
                    self._execute(_ADD_RECORD, (first, second, met.losses, met.draws, met.wins))

    def _save_sets(self, sets: SetTotals, tables: Mapping[tuple[int, ...], TableSoFar]) -> None:
        for number, tally in sets.tallies.items():
            self._execute("REPLACE INTO set_tallies VALUES (?, ?)", (number, as_json(tally)))
        for pair, met in sets.pairings.items():
            scores = met.scores and as_json(met.scores)
            self._execute(_SAVE_PAIRING, (*pair, met.sets, met.lead, scores))
        for seating, so_far in tables.items():
            self._execute("REPLACE INTO tables VALUES (?, ?)", (as_json(seating), as_json(so_far)))
