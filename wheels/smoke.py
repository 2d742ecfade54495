"""Plays with an installed bomber, away from the checkout. Needs only the standard library.

Usage: smoke.py COMMAND..., such as `smoke.py bomber` or `smoke.py qemu-x86_64 PYTHON -m bomber`.
"""

import json
import re
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, build_opener

BOMBER = sys.argv[1:]
SECONDS = 300  # for one command, which may be emulated
PATIENT = "--startup-ms 0 --strikes 0"


def run(arguments: str, stdin: str = "") -> str:
    command = [*BOMBER, *arguments.split()]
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
    answers = run("u3tp", "u3tp\nperft 4\nsetconstraint -time inf -node count 9999\ngo\n")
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


def main() -> None:
    with TemporaryDirectory() as scratch, chdir(scratch):
        for step in serve_tcp, dispatch, u3tp, match_with_workers, view, starters:
            step()
            print(f"{step.__name__}: ok", flush=True)


if __name__ == "__main__":
    main()
