"""With no flag, a contest confines its hand-ins and keeps its seeds secret. So does an old one."""

import csv
import os
import re
import shutil
import socket
import sqlite3
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

import pytest
from contest.leagues import League
from contest.test_store import edit

from bomber.contest.store.opening import reading
from bomber.games.external.engine.game import EngineGame
from bomber.system.programs import split_command
from harness import ENV, bomber, json_lines, linux_only, start_bomber, wait_until
from programs import program

pytestmark = linux_only

SAMPLES = Path(__file__).parent / "stores"  # written by 8aa2764
TELLING = SAMPLES / "v3-folders/students/ann/bot.sh"  # says whether it is free or confined
RANDOMS = 'game = "u3t"\ngames = 8\nentrants = [{bot = "random"}, {bot = "random", name = "b"}]\n'


def games_in(directory):
    with reading(directory) as store:
        return list(store.games())


def seeds_in(directory):
    return [game.fixture.seed for game in games_in(directory)]


def typed_seed(seed, game):
    return int.from_bytes(blake2b(f"{seed} {game}".encode(), digest_size=4).digest()) >> 1


def said_in(directory, number):
    """The last word of each line of a game's log, by its speaker."""
    lines = (directory / f"logs/{number:06}.log").read_text().splitlines()
    return {line.split()[2].rstrip("]"): line.split()[-1] for line in lines}


def forget_games_after(directory, number):
    with closing(sqlite3.connect(directory / "results.sqlite")) as database, database:
        database.execute("DELETE FROM games WHERE number > ?", (number,))


def tournament(folder, *flags, out="out", code=0):
    done = bomber("tournament", "tournament.toml", "--out", out, "--workers", 1, *flags, cwd=folder)
    assert done.returncode == code, done.stderr
    return done.stderr


def test_a_hand_in_cannot_touch_its_league_or_keep_notes_between_games(tmp_path, monkeypatch):
    vandal = """
        import glob, shutil
        print('found', glob.glob('../0*') + glob.glob('../../res*'), file=sys.stderr)
        if os.getcwd().endswith('1-vandal'): shutil.rmtree('../..', ignore_errors=True)
        for notes in 'notes', '../../../notes', os.environ['HOME'] + '/notes':
            print('found', glob.glob(notes), file=sys.stderr)
            os.system(f'touch {notes} 2>/dev/null')
        for line in sys.stdin:
            if line.startswith('LEGAL'): send('action', line.split()[1])
    """
    monkeypatch.setitem(ENV, "HOME", str(tmp_path))
    program(tmp_path / "vandal.py", vandal)
    league = League(tmp_path, "u3t", "--move-ms", 30_000)
    league.ok("add", "ann", TELLING, "--protocol", "frames")
    league.ok("add", "vandal", "vandal.py", "--protocol", "frames")
    league.ok("run", "--games", 4, "--workers", 1)
    assert [row["faults"] for row in league.standings().values()] == [{}, {}]
    logs = "".join(path.read_text() for path in league.path.glob("logs/*"))
    assert logs.count("found") == logs.count("found []") == 16


def test_a_running_league_takes_up_a_change_of_its_sandbox(tmp_path):
    league = League(tmp_path, "u3t", "--move-ms", 30_000, "--no-sandbox")
    league.ok("add", "base", "random")
    league.ok("add", "ann", TELLING, "--protocol", "frames")

    def last_said():
        games = games_in(league.path)
        return games and said_in(league.path, games[-1].fixture.number)["ann"]

    with start_bomber("league", "run", league.path, "--workers", 1) as run:
        try:
            wait_until(lambda: last_said() == "free")
            league.ok("set", "--sandbox")
            wait_until(lambda: last_said() == "confined")
        finally:
            run.terminate()
    assert league.command("set").returncode == 2


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ((), {"own": "free", "cy": "confined", "ann": "confined"}),
        (("--sandbox",), {"own": "confined", "cy": "confined", "ann": "confined"}),
        (("--no-sandbox",), {"own": "free", "cy": "free", "ann": "free"}),
    ],
)
def test_a_tournament_confines_what_is_in_its_folders(tmp_path, flags, expected):
    for name in "own", "students/ann", "students/cy":
        shutil.copytree(TELLING.parent, tmp_path / name)
    (tmp_path / "tournament.toml").write_text("""game = "u3t"
        clock = { move_ms = 30000 }
        entrants = [
            { bot = "frames:sh bot.sh", folder = "own" },
            { bot = "frames:sh ./bot.sh", folder = "students/cy" },
        ]
        folders = { path = "students", bot = "frames:sh bot.sh" }
    """)
    tournament(tmp_path, *flags)
    assert said_in(tmp_path / "out", 1) | said_in(tmp_path / "out", 3) == expected


def test_a_rivals_file_is_hidden_also_in_games_without_that_rival(tmp_path):
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots/a.sh").write_text(TELLING.read_text())
    (tmp_path / "bots/nosy.sh").write_text(TELLING.read_text().replace("ls /var", "cat bots/a.sh"))
    (tmp_path / "tournament.toml").write_text("""game = "u3t"
        clock = { move_ms = 30000 }
        entrants = [
            { bot = "frames:sh bots/nosy.sh", name = "nosy" },
            { bot = "random" },
            { bot = "frames:sh bots/a.sh" },
        ]
    """)
    tournament(tmp_path, "--sandbox")
    assert said_in(tmp_path / "out", 1) == {"nosy": "confined"}


def test_a_tcp_hand_in_plays_and_reaches_only_its_game(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        code = f"""
            import socket
            game = sys.argv[1], int(sys.argv[2])
            refused = [socket.socket().connect_ex({other.getsockname()})]
            refused.append(socket.socket().connect_ex(('127.0.0.2', game[1])))
            connection = socket.create_connection(game)
            refused.append(socket.socket().connect_ex(game))
            print(*refused, sep=',', file=sys.stderr)
            for line in connection.makefile(): connection.sendall(b'up\\n')
        """
        program(tmp_path / "bot.py", code)
        league = League(tmp_path, "bomberman", "--size", "11x11", "--max-turns", 5)
        league.ok("add", "base", "idle")
        league.ok("add", "ann", "bot.py", "--protocol", "tcp", "--no-check")
        league.ok("run", "--games", 1)
    [game] = games_in(league.path)
    assert [(player.status, player.moves) for player in game.result.players] == [("ok", 5)] * 2
    assert said_in(league.path, 1) == {"ann": "13,13,13"}  # EACCES


def test_a_tournament_draws_a_secret_and_resumes_with_it(tmp_path):
    (tmp_path / "tournament.toml").write_text(RANDOMS)
    tournament(tmp_path)
    tournament(tmp_path, out="other")
    whole, seeds = games_in(tmp_path / "out"), seeds_in(tmp_path / "out")
    assert len({*seeds, *seeds_in(tmp_path / "other")}) == 8  # one for each set of two games
    assert 2**50 < max(seeds) < 2**63
    forget_games_after(tmp_path / "out", 3)
    tournament(tmp_path)
    assert [game.digest for game in games_in(tmp_path / "out")] == [game.digest for game in whole]
    assert "it began with no seed" in tournament(tmp_path, "--seed", 0, code=2)


@pytest.mark.parametrize(("text", "flags", "seed"), [("seed = 0", (), 0), ("", ("--seed", 7), 7)])
def test_a_typed_seed_gives_the_games_that_it_always_gave(tmp_path, text, flags, seed):
    (tmp_path / "tournament.toml").write_text(RANDOMS + text)
    tournament(tmp_path, *flags)
    assert seeds_in(tmp_path / "out")[::2] == [typed_seed(seed, game) for game in (1, 3, 5, 7)]


@pytest.mark.parametrize("flags", [(), ("--seed", 0)])
def test_a_league_has_a_secret_unless_a_seed_is_typed(tmp_path, flags):
    league = League(tmp_path, "u3t", *flags)
    for name in "a", "b":
        league.ok("add", name, "random")
    league.ok("run", "--games", 2, "--workers", 1)
    assert (seeds_in(league.path) == [typed_seed(0, 1)] * 2) == bool(flags)


@pytest.mark.parametrize(
    ("first", "later", "is_wide"),
    [
        ("seed % 1009", "0", True),
        ("0", "seed % 1009", True),
        ("0", "0", False),
        ("seed.to_bytes(4)", "0", False),
        ("seed % 1009", "seed.to_bytes(4)", False),
        ("0", "min(seed, 2**31 - 1)", False),
        ("seed if seed < 2**31 else os.urandom(8)", "0", False),
    ],
    ids=["any", "shown later", "never shown", "fails", "fails later", "cuts", "draws its own"],
)
def test_an_engine_gets_a_wide_seed_only_if_it_follows_one(tmp_path, first, later, is_wide):
    code = f"""
        seed = int(os.environ['BOMBER_SEED']); frame(); send('settings', {first})
        send('turn 1 1', 'go'); frame(); send('turn 1 2', {later}); frame()
    """
    game = EngineGame(split_command(program(tmp_path / "engine.py", code)))
    assert game.takes_wide_seeds(2) == is_wide


def test_a_league_cannot_be_set_to_less_memory_than_a_python_game_needs(tmp_path):
    assert bomber("new", "game", tmp_path / "game").returncode == 0
    done = League(tmp_path, "game/game.py").command("set", "--engine-mb", 10)
    assert (done.returncode, "--engine-mb: must be at least 256" in done.stderr) == (2, True)


def test_a_league_says_when_its_seeds_are_narrow_and_can_be_told_otherwise(tmp_path):
    engine = f"engine:{program(tmp_path / 'engine.py', 'referee()')}"
    made = bomber("league", "init", "league", engine, cwd=tmp_path)
    assert "its seeds have 31" in made.stderr
    for flags, bits in ((), 31), (("--wide-seeds",), 63):
        bomber("league", "set", "league", "--freeze", *flags, cwd=tmp_path)
        with reading(tmp_path / "league") as store:
            assert store.plan.secret.bits == bits


WRITING = "#!/bin/sh\nset -e; : > debug.log\nset +e\n"  # the start of a bot that logs beside itself


@pytest.mark.parametrize(
    "start", [WRITING, "#!/bin/sh\ntouch log || printf 'START action\\nerror\\nSTOP action\\n'\n"]
)
def test_an_entrant_that_new_limits_would_break_is_held_back_and_not_scored(tmp_path, start):
    path = shutil.copytree(SAMPLES / "v3-league", tmp_path / "league")
    (path / "entries/1-ann/bot.sh").write_text(start + TELLING.read_text())
    assert bomber("league", "add", path, "other", "random").returncode == 0

    def ann_after_a_run():
        done = bomber("league", "run", path, "--games", 6, "--workers", 1, "--json")
        [row] = [row for row in json_lines(done.stdout)[-1]["standings"] if row["name"] == "ann"]
        assert ("ann is held back" in done.stderr) == row["held_back"]
        return row["held_back"], row["games"] > 4, row["faults"]

    assert ann_after_a_run() == (True, False, {})
    assert bomber("league", "set", path, "--no-sandbox").returncode == 0
    assert ann_after_a_run() == (False, True, {})


def test_only_a_tighter_limit_holds_an_entrant_back_and_then_another_is_the_anchor(tmp_path):
    (tmp_path / "bot.sh").write_text(WRITING + TELLING.read_text())
    league = League(tmp_path, "u3t", "--move-ms", 30_000)
    league.ok("add", "ann", "bot.sh", "--protocol", "frames", "--no-check")
    league.ok("add", "base", "random")
    assert "held back" not in league.ok("set", "--memory-mb", 4000).stderr
    assert "held back" in league.ok("set", "--memory-mb", 1000).stderr
    assert league.summary()["anchor"] == "base"
    rows = csv.DictReader(league.ok("show", "--csv").stdout.splitlines())
    assert {row["name"]: row["held_back"] for row in rows} == {"ann": "True", "base": "False"}


def test_a_hold_that_is_lifted_before_any_game_gives_the_anchor_back(tmp_path):
    (tmp_path / "bot.sh").write_text(WRITING + TELLING.read_text())
    league = League(tmp_path, "u3t", "--move-ms", 30_000)
    league.ok("add", "ann", "bot.sh", "--protocol", "frames", "--no-check")
    league.ok("add", "base", "random")
    assert "the anchor is now base" in league.ok("set", "--memory-mb", 1000).stderr
    assert "`bomber league set` can let in" in league.command("run", "--games", 1).stderr
    assert "the anchor is now ann" in league.ok("set", "--no-sandbox").stderr


def test_an_older_league_that_had_a_sandbox_is_tried_under_todays(tmp_path):
    path = shutil.copytree(SAMPLES / "v3-league", tmp_path / "league")
    edit(path, "UPDATE run SET plan = json_set(plan, '$.limits.sandbox', json('true'))")
    (path / "entries/1-ann/bot.sh").write_text(WRITING + TELLING.read_text())
    assert "ann is held back" in bomber("league", "run", path, "--games", 1).stderr


@pytest.mark.parametrize("is_extended", [False, True])
def test_a_stored_tournament_is_not_finished_by_forfeits_that_confining_causes(
    tmp_path, is_extended
):
    folder = shutil.copytree(SAMPLES / "v3-folders", tmp_path / "contest")
    text = (folder / "tournament.toml").read_text()
    if is_extended:
        text = "games = 20\n" + re.sub(r"(?m)^games.*", "", text)
    else:
        forget_games_after(folder / "out", 1)
    (folder / "tournament.toml").write_text(
        text.replace('protocol = "frames"', 'bot = "frames:./bot.sh"')
    )
    (folder / "students/ann/bot.sh").write_text(WRITING + TELLING.read_text())
    for name in "ann", "bob":
        (folder / f"students/{name}/bot.sh").chmod(0o755)
    said = tournament(folder, code=2)
    assert "ann has played unconfined" in said
    assert "--no-sandbox" in said


def test_a_stored_league_becomes_safe_at_its_next_run_and_says_so(tmp_path):
    path = shutil.copytree(SAMPLES / "v3-league", tmp_path / "league")
    before = games_in(path)
    nosy = TELLING.read_text().replace("echo free", f"touch {tmp_path}/was-free")
    (tmp_path / "nosy.sh").write_text(nosy)
    added = bomber("league", "add", path, "ann", tmp_path / "nosy.sh", "--protocol", "frames")
    assert (added.returncode, os.path.exists(tmp_path / "was-free")) == (0, False)
    first, second = (bomber("league", "run", path, "--games", 4, "--workers", 1) for _ in "12")
    assert (first.returncode, second.returncode) == (0, 0)
    for words in "now confined", "--no-sandbox", "now frozen", "secret":
        assert (words in first.stderr, words in second.stderr) == (True, False)
    assert games_in(path)[:4] == before
    assert max(seeds_in(path)[4:]) > 2**50
    assert not os.path.exists(tmp_path / "was-free")


def test_a_stored_tournament_goes_on_confined_with_the_same_games(tmp_path):
    folder = shutil.copytree(SAMPLES / "v3-folders", tmp_path / "contest")
    whole = games_in(folder / "out")
    forget_games_after(folder / "out", 1)
    assert "now confined" in tournament(folder)
    assert [game.digest for game in games_in(folder / "out")] == [game.digest for game in whole]
    assert said_in(folder / "out", 4) == {"ann": "confined", "bob": "confined"}
    assert "note" not in tournament(folder, "--freeze")
    said = tournament(folder, "--no-sandbox", "--no-freeze")
    assert ("confined no more" in said, "frozen no more" in said) == (True, True)
