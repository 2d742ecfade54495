"""What the single executable must do beyond what a wheel does. Needs bubblewrap.

Usage: smoke_executable.py EXECUTABLE
"""

import json
import os
import re
import select
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

EXECUTABLE = os.path.abspath(sys.argv[1])
SMOKE = Path(__file__).resolve().with_name("smoke.py")
SYSTEM_LIBRARIES = "c", "m", "dl", "pthread", "rt", "util", "z"

PYTHON_BOT = """
import json, os, sys
with open("seen.json", "w") as file:
    json.dump([dict(os.environ), sys.path], file)
for line in sys.stdin:
    if line.startswith("LEGAL"):
        print("START action", line.split()[1], "STOP action", sep="\\n")
"""


def runs_with_no_python() -> None:
    """smoke.py, with the executable in a root that holds only glibc, zlib, `sh` and `env`."""
    programs = EXECUTABLE, "/bin/sh", "/usr/bin/env"  # a league needs the last two
    linked = re.findall(r"/[^\s:]+", subprocess.check_output(["ldd", *programs], text=True))
    folder = next(Path(path).parent for path in linked if "libc.so" in path)
    libraries = [path for name in SYSTEM_LIBRARIES for path in folder.glob(f"lib{name}.so.[0-9]")]
    bwrap = shutil.which("bwrap") or "bwrap"
    root = [bwrap, "--die-with-parent", "--unshare-pid", "--proc", "/proc", "--dev", "/dev"]
    for path in {*programs, *linked, *map(str, libraries)}:
        root += ["--ro-bind", path, path]
    home = os.getcwd()
    root += ["--bind", home, home, "--clearenv", "--setenv", "HOME", home]
    # With this PATH, the smoke test finds no compiler either.
    environment = {"TMPDIR": home, "PATH": home}
    subprocess.check_call([sys.executable, SMOKE, *root, EXECUTABLE], env=environment)


def gives_python_bots_the_users_environment() -> None:
    Path("bot.py").write_text(PYTHON_BOT)
    bot = [sys.executable, "bot.py"]
    users = {"HOME": os.getcwd(), "PATH": os.defpath, "LANG": "C.UTF-8", "PYTHONPATH": "mine"}
    match = [EXECUTABLE, "match", "u3t", f"frames:{shlex.join(bot)}", "random", "--games", "1"]

    subprocess.check_call(bot, stdin=subprocess.DEVNULL, env=users | {"PYTHONUNBUFFERED": "1"})
    alone = json.loads(Path("seen.json").read_text())
    for workers in "1", "2":
        Path("seen.json").unlink()
        options = ["--workers", workers, "--oversubscribe", "--json"]
        result = json.loads(subprocess.check_output([*match, *options], env=users).splitlines()[0])
        assert [player["status"] for player in result["players"]] == ["ok", "ok"], result
        seen = json.loads(Path("seen.json").read_text())
        assert seen == alone, (seen, alone)


def saves_results_when_it_is_stopped() -> None:
    match = [EXECUTABLE, "match", "u3t", "random", "random", "--games", "99999999", "--json"]
    with subprocess.Popen(match, stdout=subprocess.PIPE) as process:
        assert process.stdout
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert json.loads(process.stdout.readlines()[-1])["finished"] is False
    assert process.returncode == 128 + signal.SIGINT, process.returncode


def ends_its_games_in_order_when_the_launcher_is_hung_up_on() -> None:
    serve = [EXECUTABLE, "serve-tcp", "--port", "0", "--players", "tcp,idle", "--json"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        assert server.stderr
        port = int(server.stderr.readline().rpartition(b":")[2])
        with socket.create_connection(("127.0.0.1", port)) as client:
            next(line for line in client.makefile() if line.startswith('{"Turn":1,'))
            server.send_signal(signal.SIGHUP)
            assert json.loads(server.communicate(timeout=60)[0])["reason"] == "interrupted"


def leaves_no_bot_when_it_is_killed() -> None:
    os.mkfifo("alive")
    Path("game.cfg").write_text("bomber engine u3t\nsh -c 'sleep 20 3>alive'\nbomber bot random\n")
    with subprocess.Popen([EXECUTABLE, "dispatch", "game.cfg"]) as process, open("alive") as alive:
        process.kill()
        assert select.select([alive], [], [], 5)[0], "the bot still holds its end"


def shows_the_notices_of_what_it_bundles() -> None:
    notices = subprocess.check_output([EXECUTABLE, "--licences"], text=True)
    assert all(f"==== {name} " in notices for name in ("bomber", "click", "Python", "libssl"))


def says_what_a_python_starter_needs() -> None:
    done = subprocess.run([EXECUTABLE, "new", "u3t", "mine"], capture_output=True, text=True)
    assert "python3 -m pip install bomber-" in done.stderr, done.stderr


def main() -> None:
    with TemporaryDirectory() as scratch, chdir(scratch):
        for step in (
            runs_with_no_python,
            gives_python_bots_the_users_environment,
            saves_results_when_it_is_stopped,
            ends_its_games_in_order_when_the_launcher_is_hung_up_on,
            leaves_no_bot_when_it_is_killed,
            shows_the_notices_of_what_it_bundles,
            says_what_a_python_starter_needs,
        ):
            step()
            print(f"{step.__name__}: ok", flush=True)


if __name__ == "__main__":
    main()
