"""Plays with an installed bomber, away from the checkout. Needs only the standard library.

Usage: smoke.py COMMAND..., such as `smoke.py bomber` or `smoke.py qemu-x86_64 PYTHON -m bomber`.
"""

import json
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, build_opener

BOMBER = sys.argv[1:]
SECONDS = 300  # for one command, which may be emulated
PATIENT = "--startup-ms 0 --strikes 0"

# Each plays the first legal move of u3t, over CodinGame's turns.
SHELL_BOT = """
while read last; do
    read count; read move
    while [ $((count -= 1)) -gt 0 ]; do read other; done
    echo $move
done
"""
PYTHON_BOT = """
while True:
    input()
    print([input() for _ in range(int(input()))][0], flush=True)
"""
C_BOT = """
#include <stdio.h>
int main(void) {
    int count, row, column;
    while (scanf("%*d %*d %d %d %d", &count, &row, &column) == 3) {
        while (--count) scanf("%*d %*d");
        printf("%d %d\\n", row, column);
        fflush(stdout);
    }
}
"""


def run(arguments: str, *whole_words: str, stdin: str = "") -> str:
    command = [*BOMBER, *arguments.split(), *whole_words]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=SECONDS)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def serving(arguments: str) -> Iterator[tuple[subprocess.Popen[str], int]]:
    """A server, and the first port that it names."""
    command = [*BOMBER, *arguments.split()]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as server:
        try:
            assert server.stderr
            line = server.stderr.readline()
            address = re.search(r"127\.0\.0\.1:(\d+)", line)
            assert address, line
            yield server, int(address[1])
        finally:
            server.terminate()


def fetch(port: int, path: str) -> str:
    direct = build_opener(ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}/{path}", timeout=SECONDS) as answer:
        return str(answer.read(), "utf-8")


def faultless(line: str) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(line)
    assert {player["status"] for player in result["players"]} == {"ok"}, result
    return result


def serve_tcp() -> None:
    table = "--players tcp,idle --size 9x9 --lockstep --turn-ms 60000 --games 1"
    with serving(f"serve-tcp --port 0 {table} --replay game.jsonl --json") as (server, port):
        with socket.create_connection(("127.0.0.1", port), SECONDS) as client:
            for line in filter(str.strip, client.makefile()):
                if (message := json.loads(line)["Message"]) == "playing":
                    client.sendall(b"bomb\n")
        assert message == "defeat"
        assert faultless(server.communicate(timeout=SECONDS)[0])["winner"] == 2
    assert "every state matches" in run("verify game.jsonl")


def dispatch() -> None:
    for game in "bomberman", "u3t":
        result = faultless(run(f"dispatch --example {game} {PATIENT} --max-turns 9 --json"))
        assert result["turns"] == 9, result


def u3tp() -> None:
    answers = run("u3tp", stdin="u3tp\nperft 4\nsetconstraint -time inf -node count 9999\ngo\n")
    assert re.match(r"u3tpok\nnodes 55080\n(info .*\n)+bestmove [1-9]{2}\n", answers), answers


def match_with_workers() -> None:
    workers = "--workers 2 --oversubscribe"
    table = run(f"match u3t search random --games 4 --nodes 999 --move-ms 0 {workers} --out run")
    assert "search" in table
    assert json.loads(Path("run/summary.json").read_text())["wins"] == 4
    rated = run("match bomberman simple idle idle --size 9x9 --games 3 --max-turns 50 --json")
    assert json.loads(rated.splitlines()[-1])["rating_model"] == "bradley-terry"


def view() -> None:
    for arguments in "view game.jsonl", "view run", "serve-tcp --port 0 --view":
        with serving(arguments) as (_, port):
            parts = re.findall(r'(?:src|href)="([^"]+)"', fetch(port, ""))
            assert any(part.endswith(".js") for part in parts), parts
            assert all(fetch(port, part) for part in parts)
    run("view game.jsonl --export game.html")
    assert "data:text/javascript" in Path("game.html").read_text()


def starters() -> None:
    for language in "python", "javascript", "cpp", "java", "rust":
        for kind in "bomberman --protocol frames", "bomberman --protocol tcp", "u3t":
            folder = language + kind.split()[-1]
            assert " check " in run(f"new {kind} --language {language} {folder}")
    assert " check " in run("new engine game")
    assert " check " in run("new game own")
    played = run("match own/game.py random random --games 2 --workers 2 --oversubscribe --json")
    assert faultless(played.splitlines()[0])["reason"] == "scores"


def league() -> None:
    init = f"league init class u3t --seed 1 --opening-plies 0 --move-ms 60000 {PATIENT}"
    confined = subprocess.run([*BOMBER, *init.split()], capture_output=True, text=True)
    if confined.returncode:  # only some systems can confine a bot
        assert "--no-sandbox" in confined.stderr, confined.stderr
        run(f"{init} --no-sandbox")
    run("league add class chance random")

    # The shell is the one tool that every system has. It writes the file that is run.
    if sys.platform == "win32":
        name, text, compiler = "moves.py", PYTHON_BOT, "gcc"
        build, command = "echo import moves> built.py", f'"{sys.executable}" built.py'
    else:
        name, text, compiler = "moves.sh", SHELL_BOT, "cc"
        build, command = "echo . ./moves.sh > built.sh", "sh built.sh"
    with zipfile.ZipFile("shell.zip", "w") as archive:
        archive.writestr(f"bot-main/{name}", text)
    run("league add class shell shell.zip --protocol codingame --build", build, "--run", command)
    if shutil.which(compiler):
        Path("bot.c").write_text(C_BOT)
        run("league add class compiled bot.c --protocol codingame")

    run("league run class --games 8 --workers 1")
    rows = json.loads(run("league show class --json"))["standings"]
    assert rows[1:], rows
    assert all(row["games"] and not row["faults"] for row in rows), rows


def main() -> None:
    with TemporaryDirectory() as scratch, chdir(scratch):
        for step in serve_tcp, dispatch, u3tp, match_with_workers, view, starters, league:
            step()
            print(f"{step.__name__}: ok", flush=True)


if __name__ == "__main__":
    main()
