"""How fast the viewer opens and seeks, and what spectators cost a game.

    python benchmarks/viewer.py [replay] [spectators] [--seconds S]

Targets: a 3,000-turn 51x23 replay opens within a second and seeks within 50 ms; one ten times as
long takes at most ten times as long; 100 spectators do not change a game's lateness, which is read
as at most 1 ms more at the 99th percentile.

Method: the replay is of four built-in `simple` bots, walled apart so that the game lasts.
Opening runs from the start of `bomber view` until Chromium, which is already running, has drawn the
last turn. A seek runs, inside the page, from the slider's input until that turn is drawn, for turns
that have not been fetched. Lateness is that of benchmarks/serve_tcp.py, at 10 tables of 4 clients;
rounds without `--view` alternate with rounds in which 100 spectators follow the tables, a tenth of
them never reading. There the server has one core, and the clients, the viewer and the spectators
share the others.
"""

import argparse
import multiprocessing
import os
import random
import selectors
import shutil
import socket
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from measuring import BOMBER, judge, median_rounds
from playwright.sync_api import Page, Playwright, sync_playwright
from serve_tcp import lateness_ms, server

TURNS = 3000
TABLES = 10
SPECTATORS = 100
QUIET_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

# What the page sends to open its WebSocket, and to ask for each next event.
HANDSHAKE = (
    "GET /api/games/{}/feed HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
    "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
NEXT = b"\x81\x84\0\0\0\0next"

SEEK = """turn => new Promise(resolve => {
  const [game, slider] = [".game", "[type=range]"].map(name => document.querySelector(name));
  const start = performance.now();
  const watcher = new MutationObserver(() => {
    game.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1); // waits for the paint
    watcher.disconnect();
    resolve(performance.now() - start);
  });
  watcher.observe(game, { attributeFilter: ["data-turn"] });
  slider.value = turn;
  slider.dispatchEvent(new Event("input"));
})"""


def write_replay(folder: Path, turns: int) -> Path:
    def cell(x: int, y: int) -> str:
        if x in (0, 25, 50) or y in (0, 11, 22) or x % 2 == y % 2 == 0:
            return "#"
        if min(x, 50 - x) + min(y, 22 - y) == 2:
            return str(1 + (x > 25) + 2 * (y > 11))
        return "R" if min(x, 50 - x) + min(y, 22 - y) > 5 and (x * 7 + y * 3) % 5 < 3 else "."

    rows = ("".join(cell(x, y) for x in range(51)) for y in range(23))
    (folder / "map.txt").write_text("\n".join(rows))
    flags = f"--map map.txt --seed 1 --games 1 --max-turns {turns} --replay {turns}.jsonl.gz"
    command = [BOMBER, "serve-tcp", "--players", "simple,simple,simple,simple", *flags.split()]
    played = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    assert f"after {turns} turns" in played.stdout, played.stdout
    return folder / f"{turns}.jsonl.gz"


def new_page(playwright: Playwright) -> Page:
    chromium = shutil.which("chromium") or shutil.which("chromium-headless-shell")
    return playwright.chromium.launch(executable_path=chromium, args=QUIET_FLAGS).new_page()


def open_and_seek(page: Page, replay: Path, turns: int, seeks: list[float]) -> float:
    page.goto("about:blank")
    start = time.perf_counter()
    with subprocess.Popen([BOMBER, "view", replay, "--no-open"], stderr=subprocess.PIPE) as view:
        try:
            page.goto(f"{view.stderr.readline().split()[-1].decode()}#turn={turns}")
            page.wait_for_function(f"() => document.querySelector('[data-turn=\"{turns}\"]')")
            seconds = time.perf_counter() - start
            seeks += [page.evaluate(SEEK, t) for t in random.sample(range(31, turns - 64, 32), 20)]
        finally:
            view.terminate()
    return seconds


def replay_test() -> None:
    seeks: dict[int, list[float]] = {TURNS: [], 10 * TURNS: []}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = new_page(playwright)
        runs = {
            str(turns): partial(open_and_seek, page, write_replay(Path(folder), turns), turns, ms)
            for turns, ms in seeks.items()
        }
        short, long = median_rounds(runs, 3).values()
    judge(f"open {TURNS:,} turns, s", short, at_most=1)
    judge(f"open {10 * TURNS:,} turns ({long:.2f} s), times as long", long / short, at_most=10)
    for turns, ms in seeks.items():
        judge(f"seek in {turns:,} turns, 95th percentile, ms", percentile(ms, 95), at_most=50)


def percentile(values: list[float], rank: int) -> float:
    return sorted(values)[len(values) * rank // 100]


def spectate(port: int, events) -> None:
    time.sleep(0.5)  # until the tables have filled
    waiter, spectators = selectors.DefaultSelector(), []
    for number in range(SPECTATORS):
        spectators.append(spectator := socket.create_connection(("127.0.0.1", port)))
        spectator.sendall(HANDSHAKE.format(number % TABLES + 1).encode())
        if number >= SPECTATORS // 10:
            waiter.register(spectator, selectors.EVENT_READ)
    while True:
        for key, _ in waiter.select():
            data = key.fileobj.recv(1 << 16)
            events.value += data.count(b'"news":{')
            if b'"news":' in data:
                key.fileobj.sendall(NEXT)


def lateness(seconds: float, watched: bool) -> float:
    *others, last = sorted(os.sched_getaffinity(0))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ("--view", "--no-open", "--view-port", str(port)) if watched else ()
    forking = multiprocessing.get_context("fork")
    events = forking.Value("q", lock=False)
    audience = forking.Process(target=spectate, args=(port, events), daemon=True)
    os.sched_setaffinity(0, others)
    with server("--players", "tcp,tcp,tcp,tcp", *flags) as (process, address):
        for thread in process.threads():
            os.sched_setaffinity(thread.id, [last])
        if watched:
            time.sleep(1)  # for the viewer's start
            audience.start()
        late = lateness_ms(address, TABLES, 4, seconds)
        if watched:
            audience.terminate()
            assert events.value > SPECTATORS * seconds, "the spectators were shown too little"
    os.sched_setaffinity(0, [*others, last])
    return percentile(late, 99)


def spectator_test(seconds: float) -> None:
    runs = {str(watched): partial(lateness, seconds, watched) for watched in (False, True)}
    alone, watched = median_rounds(runs, 3).values()
    print(f"99th percentile of lateness: {alone:.2f} ms alone, {watched:.2f} ms with spectators")
    judge(f"added by {SPECTATORS} spectators, ms", watched - alone, at_most=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=["replay", "spectators"])
    parser.add_argument("--seconds", type=float, default=5)
    arguments = parser.parse_args()
    tests = {"replay": replay_test, "spectators": partial(spectator_test, arguments.seconds)}
    for part in arguments.parts:
        tests[part]()
