"""The README, followed in a fresh copy of the project as a new user would."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from importlib.util import find_spec

import pytest

from harness import ENV, ROOT, shell_blocks

SERVERS = ("bomber view", "bomber serve-tcp", "bomber play")
OURS = ("VENV", "EXTRAS", "PINS", "MAKEFLAGS", "MAKELEVEL", "PYTHONDONTWRITEBYTECODE")


@pytest.mark.timeout(600)
def test_the_readme_installs_a_whole_bomber_and_its_tour_works(tmp_path):
    clone, home = tmp_path / "clone", tmp_path / "home"
    built = shutil.ignore_patterns(".*", "build", "dist", "*.so", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, clone, symlinks=True, ignore=built)
    home.mkdir()
    env = {name: value for name, value in ENV.items() if name not in OURS}
    env["PIP_COMPILE"] = "false"  # most of what it installs is never imported
    lend_the_core(clone)

    def run(command, cwd=home):
        done = subprocess.run(command, shell=True, cwd=cwd, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    set_up, *tour = shell_blocks("README.md")
    demo, tests = set_up.splitlines()
    assert re.search(r"table 1, .* after \d+ turns", run(demo, clone))
    assert "pytest" in run(f"MAKEFLAGS=n {tests}", clone)  # for real, it would run this test

    # From here on there is only what was installed.
    shutil.rmtree(clone / "src")
    shutil.rmtree(clone / "cli")
    env["PATH"] = f"{clone / '.venv' / 'bin'}{os.pathsep}{os.defpath}"
    said = ""
    for line in "".join(tour).splitlines():
        if line.startswith(SERVERS):
            serve_until_ctrl_c(line, home, env)
        else:
            said += run(line + " --startup-ms 60000" * line.startswith("bomber check"))
    for promise in "The bot passes", "Elo", "-- turn 1, seat 1", "bestmove 5":
        assert promise in said
    run(shlex.join([sys.executable, str(ROOT / "wheels" / "smoke.py"), "bomber"]))

    # The base install is light, and the command that it names for an extra adds that extra.
    installed = {path.name for path in clone.glob(".venv/lib/*/site-packages/*")}
    assert installed & {"click", "numpy"} == {"click"}
    refusal = run("! bomber match u3t random random --scheduler 127.0.0.1:1 2>&1")
    run(refusal.rpartition("; run: ")[2])
    assert "missing port" in run("! bomber match u3t random random --scheduler 127.0.0.1 2>&1")


def lend_the_core(clone):
    """Leave the core where an earlier install would have, since compiling it takes minutes.

    `make test` has just built it from the same sources, with the same setup.py.
    """
    library = clone / f"build/lib.{sysconfig.get_platform()}-{sys.implementation.cache_tag}/bomber"
    library.mkdir(parents=True)
    core = shutil.copy(find_spec("bomber._core").origin, library)
    os.utime(core, (time.time() + 7200,) * 2)  # newer than the C, even if that is written again
    with suppress(FileNotFoundError):
        shutil.copytree(ROOT / "build/src", clone / "build/src")
        # It must be newer than the declarations in the Cython that pip is about to install.
        os.utime(clone / "build/src/_core.c", (time.time() + 3600,) * 2)


def serve_until_ctrl_c(line, cwd, env):
    command = [*line.split(), "--port", "0"]
    with subprocess.Popen(command, cwd=cwd, env=env, stderr=subprocess.PIPE, text=True) as server:
        first = server.stderr.readline()
        server.send_signal(signal.SIGINT)
        assert re.match(r"(listening|viewer) on .*127\.0\.0\.1:\d+", first)
        assert "Traceback" not in server.stderr.read()
    assert server.returncode == 130
