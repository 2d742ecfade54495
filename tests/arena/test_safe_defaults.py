"""With no flag, a contest confines its hand-ins and keeps its seeds secret. So does an old one."""

import os
import shutil
import socket
import sqlite3
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

import pytest
from league.leagues import League

from bomber.arena.store.database import reading
from bomber.games.external.engine.game import EngineGame
from bomber.system.programs import split_command
from harness import ENV, bomber, linux_only, start_bomber, wait_until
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
    ("deal", "bits"),
    [
        ("seed % 1009", 63),
        ("'a secret'", 63),
        ("seed.to_bytes(4)", 31),
        ("min(seed, 2**31 - 1)", 31),
        ("seed if seed < 2**31 else os.urandom(8)", 31),
    ],
    ids=["any", "hidden", "fails", "cuts", "draws its own"],
)
def test_an_engine_gets_as_large_a_seed_as_it_takes(tmp_path, deal, bits):
    code = f"seed = int(os.environ['BOMBER_SEED']); frame(); send('settings', {deal})\n"
    command = program(tmp_path / "engine.py", f"{code}send('turn 1 1', 'go'); frame()")
    assert EngineGame(split_command(command)).seed_bits(2) == bits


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
    assert "now confined" not in tournament(folder, "--freeze")
