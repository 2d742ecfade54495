"""The store's tables, as the steps that lead from each of its versions to the next."""

import sqlite3
from collections.abc import Callable, Sequence

from bomber.contest.plan import League
from bomber.contest.store.database import blocks_in, plan_in
from bomber.contest.store.totals import StoredTotals

APPLICATION_ID = int.from_bytes(b"bmbr")

_VERSION_1 = (
    "CREATE TABLE run (plan TEXT NOT NULL)",
    """CREATE TABLE games (
        number INTEGER PRIMARY KEY,
        round INTEGER NOT NULL,
        seed INTEGER NOT NULL,
        entrants TEXT NOT NULL,
        result TEXT,
        error TEXT,
        replay TEXT
    )""",
    f"PRAGMA application_id = {APPLICATION_ID}",
)


def _count_league_anew(database: sqlite3.Connection) -> None:
    if database.execute("SELECT 1 FROM run").fetchone():
        plan = plan_in(database)
        if isinstance(plan.format, League):
            StoredTotals(database).count_anew(plan)


def _pack_blocks(database: sqlite3.Connection) -> None:
    _, _, file = database.execute("PRAGMA database_list").fetchone()
    blocks = blocks_in(database)
    # A copy in memory is made for each reading, and few readings are reports.
    if file and (whole := blocks.missing()[:-1]):
        plan = plan_in(database)
        for block in whole:
            blocks.pack(plan, block)


# What leads from each version to the next, starting with none.
_STEPS: Sequence[Sequence[str | Callable[[sqlite3.Connection], None]]] = (
    _VERSION_1,
    (
        "ALTER TABLE games ADD COLUMN digest INTEGER",
        "CREATE TABLE programs (number INTEGER PRIMARY KEY, files TEXT NOT NULL)",
    ),
    (  # Only a league fills these.
        """CREATE TABLE versions (
            number INTEGER PRIMARY KEY, about TEXT NOT NULL, log TEXT NOT NULL
        )""",
        "CREATE TABLE pending (number INTEGER PRIMARY KEY, fixture TEXT NOT NULL)",
        """CREATE TABLE seats (
            version INTEGER, game INTEGER, lost INTEGER NOT NULL, faulted INTEGER NOT NULL,
            PRIMARY KEY (version, game)
        ) WITHOUT ROWID""",
        "CREATE TABLE totals (scored INTEGER NOT NULL, failed INTEGER NOT NULL)",
        "CREATE TABLE tallies (version INTEGER PRIMARY KEY, tally TEXT NOT NULL)",
        """CREATE TABLE pairs (
            first INTEGER, second INTEGER,
            losses INTEGER NOT NULL, draws INTEGER NOT NULL, wins INTEGER NOT NULL,
            PRIMARY KEY (first, second)
        ) WITHOUT ROWID""",
        """CREATE TABLE history (
            version INTEGER, games INTEGER, league_games INTEGER NOT NULL, time INTEGER NOT NULL,
            rating REAL NOT NULL,
            PRIMARY KEY (version, games)
        ) WITHOUT ROWID""",
    ),
    (
        # The game's own program gets a number that no version of a league can have.
        """UPDATE programs SET number = -1
            WHERE number = (SELECT json_array_length(plan, '$.entrants') FROM run)""",
        # The first release did not count the turns that a bot's thinking time covers.
        """UPDATE games SET result = json_set(result, '$.players', json((
                SELECT json_group_array(json_set(value, '$.timed', CASE
                    WHEN json_extract(value, '$.think_ms')
                    THEN json_extract(value, '$.moves') + json_extract(value, '$.missed')
                    ELSE 0 END))
                FROM json_each(result, '$.players'))))
            WHERE result NOT LIKE '%"timed":%'""",
        # A league takes up the safe defaults. Its next run tries its entrants under them.
        """UPDATE run SET plan = json_set(plan,
                '$.format.former_limits', json(json_extract(plan, '$.limits')),
                '$.limits.sandbox', json('true'),
                '$.limits.freeze', json(CASE
                    WHEN json_extract(plan, '$.limits.freeze') THEN 'true' END))
            WHERE json_extract(plan, '$.format.name') = 'league'
                AND NOT coalesce(json_extract(plan, '$.format.live'), 0)""",
        # OpenSpiel's games are ranked by score, unless wins have already shaped the schedule.
        """UPDATE run SET plan = json_set(plan, '$.ranked_by', 'score')
            WHERE json_extract(plan, '$.game.name') = 'openspiel'
                AND json_extract(plan, '$.format.name') NOT IN ('swiss', 'knockout')
                AND json_extract(plan, '$.format.sprt') IS NULL""",
        # A league's schedule is not derived, so its later games can follow today's rules.
        """UPDATE run SET plan = json_set(plan,
                '$.mixes_seats', json(CASE WHEN json_extract(plan, '$.seats') > 3
                    AND coalesce(json_extract(plan, '$.game.rules.teams'), 1)
                    THEN 'true' ELSE 'false' END),
                '$.whole_cycles', json(CASE WHEN json_extract(plan, '$.game.rules.teams')
                    THEN 'true' ELSE 'false' END),
                '$.cuts_fail', json(CASE WHEN json_extract(plan, '$.game.name') = 'python'
                    AND json_extract(plan, '$.game.max_turns') = 10000
                    AND json_extract(plan, '$.max_turns') = 10000 THEN 'true' ELSE 'false' END))
            WHERE json_extract(plan, '$.format.name') = 'league'
                AND NOT coalesce(json_extract(plan, '$.format.live'), 0)""",
        # A league's totals also cover whole sets, scores, and games that were cut or void.
        "ALTER TABLE totals ADD COLUMN cut INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE totals ADD COLUMN scores TEXT NOT NULL DEFAULT '{}'",
        "ALTER TABLE pairs ADD COLUMN sets INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE pairs ADD COLUMN lead INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE pairs ADD COLUMN scores TEXT",
        "CREATE TABLE set_tallies (version INTEGER PRIMARY KEY, tally TEXT NOT NULL)",
        "CREATE TABLE tables (seating TEXT PRIMARY KEY, so_far TEXT NOT NULL) WITHOUT ROWID",
        "ALTER TABLE history RENAME TO history_by_wins",
        """CREATE TABLE history (
            version INTEGER, games INTEGER, league_games INTEGER NOT NULL, time INTEGER NOT NULL,
            rating REAL NOT NULL, ranked_by TEXT,
            PRIMARY KEY (version, ranked_by, games)
        ) WITHOUT ROWID""",
        "INSERT INTO history SELECT *, 'wins' FROM history_by_wins",
        "DROP TABLE history_by_wins",
        _count_league_anew,
    ),
    (
        """CREATE TABLE blocks (
            block INTEGER, key TEXT, data BLOB NOT NULL, PRIMARY KEY (block, key)
        )""",
        """CREATE TRIGGER game_added AFTER INSERT ON games BEGIN
            DELETE FROM blocks WHERE block = new.number / 1024; END""",
        """CREATE TRIGGER game_removed AFTER DELETE ON games BEGIN
            DELETE FROM blocks WHERE block = old.number / 1024; END""",
        """CREATE TRIGGER game_changed
            AFTER UPDATE OF number, round, entrants, result, error, digest ON games BEGIN
            DELETE FROM blocks WHERE block IN (old.number / 1024, new.number / 1024); END""",
        _pack_blocks,
    ),
)
VERSION = len(_STEPS)


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def migrate(database: sqlite3.Connection) -> None:
    """Call it within a transaction, so that a kill leaves the old store or the new one."""
    for statements in _STEPS[version_of(database) :]:
        for statement in statements:
            if callable(statement):
                statement(database)
            else:
                database.execute(statement)
    database.execute(f"PRAGMA user_version = {VERSION}")
