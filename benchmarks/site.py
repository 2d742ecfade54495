"""A class's last minute before a deadline, on a league's site.

    python benchmarks/site.py [--entrants N] [--seconds S]

Targets, on two cores with games in play: 300 entrants each upload 1 MB within one minute, and none
is lost; 99% are acknowledged within 2 s, and 99% of pages answer within 300 ms; the server stays
under 300 MB; no bot loses on time. A practice game can always be watched within 5 s.

Method: every entrant has a version, and twenty simulated games each, before `league serve` starts.
The bots are shell scripts with 100 ms a move. Each entrant keeps a connection on which it asks for
`api/me` and the overview, 1.5 s after the last answer, as the page does, and uploads at a random
moment. An upload is a zip of a bot and random bytes, which the run builds and checks meanwhile. It
is lost unless the server, once it is killed, has left its row and its bytes. Memory is the peak of
the web server's process. The clients share the two cores unless the machine has more. Linux only.

A practice game, of about 60 quick moves, is timed from the request until its replay can be had. The
next is asked for 2 s later: in a build that keeps both cores busy, in a final, and in the rush.
"""

import argparse
import asyncio
import io
import os
import random
import re
import subprocess
import tempfile
import time
import zipfile
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
from measuring import BOMBER, judge
from msgspec.structs import replace
from simulated import World

from bomber.contest.schedules.ladder import sets_at
from bomber.contest.site.database import opening_site
from bomber.contest.site.uploads import upload_of
from bomber.contest.store.database import as_json
from bomber.contest.store.opening import editing_league, reading_league
from bomber.system.resources import allow_open_files

POLL_SECONDS, PRACTICE_SECONDS, UPLOAD_BYTES, GAMES_EACH = 1.5, 2.0, 1 << 20, 20
BOT = """#!/bin/sh
# For CodinGame.
while read last; do
    read count; read move
    while [ $((count -= 1)) -gt 0 ]; do read other; done
    echo $move
done
"""
FORM = (
    b'--cut\r\nContent-Disposition: form-data; name="file"; filename="bot.zip"\r\n\r\n%b\r\n--cut--'
)


def league(verb: str, *arguments: object) -> bytes:
    command = [BOMBER, "league", verb, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True).stdout


def make_league(directory: Path, entrants: int) -> tuple[list[str], int]:
    """Returns the tokens, and how many games it holds."""
    names, dice = [f"entrant {number}" for number in range(entrants)], random.Random(1)
    (bot := directory.with_name("bot.sh")).write_text(BOT)
    (roster := directory.with_name("roster.csv")).write_text("\n".join(["name", *names]))
    league("init", directory, "u3t", "--move-ms", 100, "--opening-plies", 0)
    league("add", directory, names[0], bot)
    world, played = World([dice.uniform(0, 800) for _ in names], dice), 0
    with editing_league(directory) as store, store.transaction():
        first, files = store.roster().versions[0], store.fingerprint(0)
        for number, name in enumerate(names[1:], 1):
            about = as_json(replace(first, name=name))
            store.database.execute("INSERT INTO versions VALUES (?, ?, '')", (number, about))
            store.save_fingerprint(number, files)
        while played < entrants * GAMES_EACH / 2:
            for fixture in sets_at(store.plan, tuple(dice.sample(range(entrants), 2)), played):
                store.add_game(world.play(fixture))
                played += 1
    links = league("enrol", directory, roster, "--json").splitlines()
    return [msgspec.json.decode(line)["token"] for line in links], played


@cache
def zipped_bot(build: str = "") -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("bot.sh", BOT)
        archive.writestr("weights.bin", random.Random(1).randbytes(UPLOAD_BYTES))
        if build:
            archive.writestr("bot.toml", f'build = "{build}"\nrun = "./bot.sh"')
    return content.getvalue()


class Connection:
    """As a browser does, it asks again on a new connection if a kept one has been closed."""

    def __init__(self, port: int, token: str) -> None:
        self._port, self._streams = port, None
        self._headers = f"Host: localhost\r\nAuthorization: Bearer {token}\r\n"

    async def ask(self, request: str, body: bytes = b"") -> bytes | None:
        """The answer, unless it is a refusal or none comes."""
        kind = "application/json" if body[:1] == b"{" else "multipart/form-data; boundary=cut"
        form = f"Content-Type: {kind}\r\nContent-Length: {len(body)}"
        last = form if body else "Accept-Encoding: gzip"
        head = f"{request} HTTP/1.1\r\n{self._headers}{last}\r\n\r\n"
        for _ in range(2 if self._streams else 1):
            with suppress(OSError, asyncio.IncompleteReadError):
                self._streams = self._streams or await asyncio.open_connection(
                    "127.0.0.1", self._port
                )
                reader, writer = self._streams
                writer.write(head.encode() + body)
                headers = await reader.readuntil(b"\r\n\r\n")
                answer = await reader.readexactly(int(re.search(rb"Length: (\d+)", headers)[1]))
                return answer if headers.startswith(b"HTTP/1.1 200") else None
            self.close()
        return None

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None


class Class:
    """A request that fails counts as endless."""

    def __init__(self, port: int, seconds: float) -> None:
        self.page_seconds, self.upload_seconds, self.numbers = [], [], []
        self._port, self._seconds, self._form = port, seconds, FORM % zipped_bot()

    async def work(self, tokens: list[str]) -> None:
        await Connection(self._port, "").ask("GET /api/overview")  # once the server is up
        self._end = time.perf_counter() + self._seconds
        pages = [self._poll(Connection(self._port, token)) for token in tokens]
        uploads = [self._upload(Connection(self._port, token)) for token in tokens]
        practice = practise(self._port, tokens, self._seconds)
        self.practice_seconds, *_ = await asyncio.gather(practice, *pages, *uploads)

    async def _poll(self, line: Connection) -> None:
        await asyncio.sleep(random.uniform(0, POLL_SECONDS))
        while time.perf_counter() < self._end:
            for page in "me", "overview":
                await timed(self.page_seconds, line.ask(f"GET /api/{page}"))
            await asyncio.sleep(POLL_SECONDS)
        line.close()

    async def _upload(self, line: Connection) -> None:
        await asyncio.sleep(random.uniform(0, self._seconds))
        if answer := await timed(self.upload_seconds, line.ask("POST /hand-in", self._form)):
            self.numbers.append(msgspec.json.decode(answer)["number"])
        line.close()


async def practise(port: int, tokens: list[str], seconds: float) -> list[float]:
    async def watch(line: Connection) -> bytes | None:
        if not (answer := await line.ask("POST /api/practice", b'{"rivals": ["entrant 0"]}')):
            return None
        page = f"GET /api/practice/{msgspec.json.decode(answer)['number']}"
        while answer and msgspec.json.decode(answer)["state"] in ("queued", "playing"):
            await asyncio.sleep(0.1)
            answer = await line.ask(f"{page}/state")
        return await line.ask(f"{page}/replay")

    times, end = [], time.perf_counter() + seconds
    while time.perf_counter() < end:
        await timed(times, watch(line := Connection(port, random.choice(tokens))))
        line.close()
        await asyncio.sleep(PRACTICE_SECONDS)
    return times


async def practise_in_build(port: int, tokens: list[str], seconds: float) -> list[float]:
    spin = f"timeout {seconds + 5} sh -c 'while :; do :; done'"
    line = Connection(port, tokens[0])
    answer = await line.ask("POST /hand-in", FORM % zipped_bot(f"{spin} & {spin}; true"))
    page = f"GET /api/uploads/{msgspec.json.decode(answer)['number']}"

    async def state() -> str:
        await asyncio.sleep(0.2)
        return msgspec.json.decode(await line.ask(page))["state"]

    while await state() == "queued":
        pass
    times = await practise(port, tokens, seconds)
    while (last := await state()) == "building":
        pass
    assert last == "in"
    line.close()
    return times


def practise_in_final(directory: Path, port: int, tokens: list[str], seconds: float) -> list[float]:
    out = directory.with_name("final")
    command = [BOMBER, "league", "final", directory, "--out", out, "--games", "10000"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as final:
        try:
            while not any(out.glob("replays/*")):
                assert final.poll() is None
                time.sleep(0.1)
            return asyncio.run(practise(port, tokens, seconds))
        finally:
            final.terminate()


async def timed(times: list[float], request) -> bytes | None:
    start, answer = time.perf_counter(), await request
    times.append(time.perf_counter() - start if answer else float("inf"))
    return answer


def percentile(times: list[float], share: float) -> float:
    return sorted(times)[int(share * (len(times) - 1))]


def games_in(directory: Path) -> int:
    with reading_league(directory) as store:
        return store.count()


def server_of(parent: int) -> Path:
    lists = Path(f"/proc/{parent}/task").glob("*/children")
    children = (Path("/proc", pid) for each in lists for pid in each.read_text().split())
    return next(each for each in children if b"league_site" in (each / "cmdline").read_bytes())


def main(directory: Path, entrants: int, seconds: float) -> None:
    allow_open_files(2 * entrants + 100)
    tokens, simulated = make_league(directory, entrants)
    cores, said = sorted(os.sched_getaffinity(0)), directory.with_name("said")
    os.sched_setaffinity(0, cores[:2])
    with said.open("w") as log:
        command = [BOMBER, "league", "serve", directory, "--port", "0"]
        serve = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
    os.sched_setaffinity(0, cores[2:] or cores)
    try:
        while not (address := re.search(r"viewer on \S+:(\d+)/", said.read_text())):
            assert serve.poll() is None, said.read_text()
            time.sleep(0.1)
        while games_in(directory) == simulated:
            time.sleep(0.5)
        port = int(address[1])
        practice = {"a build": asyncio.run(practise_in_build(port, tokens, seconds / 3))}
        practice["a final"] = practise_in_final(directory, port, tokens, seconds / 3)
        before = games_in(directory)
        asyncio.run((people := Class(port, seconds)).work(tokens))
        practice["the rush"] = people.practice_seconds
        server = server_of(serve.pid)
        peak_kb = int(re.search(r"VmHWM:\s*(\d+)", (server / "status").read_text())[1])
        ticks = sum(map(int, (server / "stat").read_text().rpartition(")")[2].split()[11:13]))
        os.kill(int(server.name), 9)
    finally:
        serve.kill()
        serve.wait()
    with opening_site(directory) as site:
        uploads, sent = [upload_of(site, number) for number in {*people.numbers}], zipped_bot()
    kept = [each for each in uploads if each and each.source(directory).read_bytes() == sent]
    with reading_league(directory) as store:
        results = [game.result for game in store.games(before + 1) if game.result]
    statuses = Counter(player.status for result in results for player in result.players)
    answered = [each for each in people.page_seconds if each < float("inf")]
    print(
        f"{entrants:,} entrants: {len(answered):,} of {len(people.page_seconds):,} pages answered,"
        f" with a median of {1000 * percentile(answered, 0.5):,.1f} ms;"
        f" {sum(each.state == 'in' for each in kept):,} uploads built;"
        f" the server took {ticks / os.sysconf('SC_CLK_TCK'):.1f} s of a core"
    )
    for during, times in practice.items():
        judge(f"the slowest of {len(times)} practice games in {during}, s", max(times), at_most=5)
    judge("games played meanwhile", len(results), at_least=1)
    judge("uploads with no acknowledgement", entrants - len(people.numbers), at_most=0)
    judge("uploads lost after one", len(people.numbers) - len(kept), at_most=0)
    judge("99% of acknowledgements, s", percentile(people.upload_seconds, 0.99), at_most=2)
    judge("99% of pages, ms", 1000 * percentile(people.page_seconds, 0.99), at_most=300)
    judge("the server's peak memory, MB", peak_kb * 1024 / 1e6, at_most=300)
    judge("bots that lost on time", statuses["timeout"], at_most=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--entrants", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch, "league"), options.entrants, options.seconds)
