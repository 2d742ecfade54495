import shutil
import socket

import pytest

from harness import BIN, ENV, bomber
from programs import GOOD, Game, write_config

needs_bubblewrap = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is absent")

PROBE = """
import socket
def works(attempt):
    try:
        attempt()
    except OSError:
        return 'no'
    return 'yes'
here = os.path.dirname(__file__)
for turn in turns():
    send('action', *map(works, [
        lambda: socket.create_connection(('127.0.0.1', {port})),
        lambda: open(here + '/../bot2/bot.py'),
        lambda: open(here + '/../engine.py'),
        lambda: open(here + '/new', 'w'),
        lambda: open(here + '/book.txt'),
        lambda: os.close(__import__('tempfile').mkstemp()[0]),
        lambda: os.stat({home_file!r}),
    ]))
"""


@needs_bubblewrap
def test_a_confined_bot_sees_only_its_own_files_and_a_scratch_directory(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    (home / "secret").touch()
    monkeypatch.setitem(ENV, "HOME", str(home))
    monkeypatch.setitem(ENV, "TMPDIR", str(home))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        probe = PROBE.format(port=listener.getsockname()[1], home_file=str(home / "secret"))
        config = write_config(tmp_path, probe, GOOD)
        (tmp_path / "bot1" / "book.txt").touch()
        confined = Game(tmp_path, config=config, flags=["--sandbox"])
        assert confined.statuses == ["ok", "ok"]
        assert confined.heard(1)[0] == "no|no|no|no|yes|yes|no"
        assert Game(tmp_path, config=config).heard(1)[0] == "yes|yes|yes|yes|yes|yes|yes"


@needs_bubblewrap
def test_bots_that_share_a_directory_do_not_see_each_other(tmp_path):
    lister = "for turn in turns(): send('action', *os.listdir(os.path.dirname(__file__)))"
    config = write_config(tmp_path, lister, GOOD)
    (tmp_path / "bot2" / "bot.py").rename(tmp_path / "bot1" / "rival.py")
    config.write_text(config.read_text().replace("bot2/bot.py", "bot1/rival.py"))
    game = Game(tmp_path, config=config, flags=["--sandbox"])
    assert (game.statuses, game.heard(1)[0]) == (["ok", "ok"], "bot.py")


@needs_bubblewrap
def test_built_in_programs_run_confined(tmp_path):
    (tmp_path / "own.cfg").write_text("bomber engine u3t\nbomber bot random\nbomber bot random\n")
    assert Game(tmp_path, config="own.cfg", flags=["--sandbox"]).statuses == ["ok", "ok"]


def test_without_bubblewrap_nothing_runs(tmp_path):
    config = write_config(tmp_path, GOOD)
    run = bomber("dispatch", config, "--sandbox", cwd=tmp_path, env=ENV | {"PATH": str(BIN)})
    assert run.returncode == 2
    assert "bubblewrap" in run.stderr
    assert not (tmp_path / "heard").exists()


@pytest.mark.parametrize(
    ("complaint", "advice"),
    [
        ("Unknown option --size", "bubblewrap 0.7 or later"),
        ("setting up uid map: Permission denied", "apparmor_restrict_unprivileged_userns"),
    ],
)
def test_a_bubblewrap_that_does_not_work_gets_advice(tmp_path, complaint, advice):
    (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho 'bwrap: {complaint}' >&2; exit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    env = ENV | {"PATH": f"{tmp_path}:{ENV['PATH']}"}
    done = bomber("match", "u3t", "frames:true", "random", "--sandbox", env=env)
    assert (done.returncode, complaint in done.stderr, advice in done.stderr) == (2, True, True)
