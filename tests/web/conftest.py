import http.client
import json
import shutil
import socket
import sys
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import pytest

from harness import bomber, start_bomber, wait_until

QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

MAP = "#########\n#1..B..2#\n#.......#\n#...X...#\n#########\n"

# Each seat's frame holds a secret. The game cannot end until a file `gate` lies beside it.
ENGINE = """
import os, sys, time
def skip():
    while not sys.stdin.readline().startswith("STOP"): pass
def frame(label, body): print(f"START {label}\\n{body}\\nSTOP {label}", flush=True)
skip()
frame("settings", "NONE")
for turn in 1, 2, 3:
    while turn == 3 and not os.path.exists(sys.path[0] + "/gate"): time.sleep(0.01)
    for seat in 1, 2:
        frame(f"turn {turn} {seat}", "WINNER 2" if turn == 3 else f"card-{turn}-{seat} <b>bold</b>")
        skip()
"""
BOT = """
import sys
for line in sys.stdin:
    if line.startswith("STOP turn"):
        print("</script><img src=x onerror=alert(1)>", file=sys.stderr, flush=True)
        print("START action\\n<i>wager</i>\\nSTOP action", flush=True)
"""


UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}
TEXT_FRAME = b"\x81"
EMPTY_MESSAGE = TEXT_FRAME + b"\x80" + bytes(4)  # a client's has a mask


def events(line, stream):
    with suppress(ConnectionResetError):  # the server ended with our last request unread
        while stream.read(1) == TEXT_FRAME:
            [size] = stream.read(1)
            if size >= 126:
                size = int.from_bytes(stream.read(2 if size == 126 else 8))
            news = json.loads(stream.read(size))["news"]
            with suppress(ConnectionError):
                line.sendall(EMPTY_MESSAGE)
            if news is not None:
                yield news


class Served:
    """A running command that serves the page."""

    def __init__(self, *arguments, **options):
        self.process = start_bomber(*arguments, **options)
        self.said = []
        while not (line := self.process.stderr.readline()).startswith("viewer on "):
            assert line, f"it ended, saying {self.said}"
            self.said.append(line)
        self.url = line.split()[-1]
        self.address = urlsplit(self.url).hostname, urlsplit(self.url).port
        if arguments[0] == "view":
            self.host_url = self.process.stderr.readline().split()[-1]

    def open(self, path, body=None, **headers):
        connection = http.client.HTTPConnection(*self.address, timeout=30)
        connection.request(
            "POST" if body else "GET", path, body, {"Connection": "close", **headers}
        )
        return connection.getresponse()

    def get(self, path):
        with self.open(f"/api/{path}") as response:
            return json.load(response) if response.status == 200 else None

    @contextmanager
    def follow(self, path, **headers):
        """The events of the page's WebSocket. As on the page, taking one asks for the next."""
        headers |= {"Host": urlsplit(self.url).netloc, **UPGRADE}
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        with socket.create_connection(self.address, 30) as line, line.makefile("rb") as stream:
            line.sendall(f"GET /api/{path}/feed HTTP/1.1\r\n{head}\r\n".encode())
            assert stream.readline().split()[1] == b"101"
            http.client.parse_headers(stream)
            yield events(line, stream)

    def watch_to_the_end(self):
        """Lets the game of a `--view-wait` begin, and gives its last event."""
        wait_until(lambda: self.get("games/1"))
        with self.follow("games/1") as events:
            next(events)
            self.open("/api/home").close()
            *_, last = events
        return last

    def command(self, **command):
        with self.open("/api/play", json.dumps(command), Origin=self.url[:-1]) as response:
            return response.status, response.read().decode()

    def stop(self):
        self.process.terminate()
        return self.process.communicate(timeout=30)


@pytest.fixture
def serve():
    running = []

    def start(*arguments, **options):
        running.append(Served(*arguments, **options))
        return running[-1]

    yield start
    complaints = [served.stop()[1] for served in running if not served.process.stderr.closed]
    assert not any("Traceback" in text for text in complaints), complaints


@pytest.fixture(scope="session")
def replay(tmp_path_factory):
    """A game of Bomberman in which nobody dies for 100 turns."""
    path = tmp_path_factory.mktemp("replay") / "game.jsonl"
    flags = "--players", "simple,simple", "--seed", 1, "--games", 1, "--max-turns", 100
    assert bomber("serve-tcp", *flags, "--replay", path).returncode == 0
    return path


@pytest.fixture
def card_game(tmp_path):
    (tmp_path / "engine.py").write_text(ENGINE)
    (tmp_path / "<u>bot.py").write_text(BOT)
    lines = [
        f"'{sys.executable}' '{tmp_path / name}'"
        for name in ("engine.py", "<u>bot.py", "<u>bot.py")
    ]
    (tmp_path / "game.cfg").write_text("\n".join(lines))
    return "dispatch", tmp_path / "game.cfg", "--timeout-ms", 0


@pytest.fixture(scope="session")
def browser():
    # The first is the same engine without its windows, and opens a page with less work.
    if not (chromium := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        pytest.skip("neither chromium nor chromium-headless-shell is on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_FLAGS)


@pytest.fixture(scope="session")
def tab(browser):
    """One for all tests, since a new one costs more than most of them."""
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    tab, errors = browser.new_context().new_page(), []
    tab.errors = errors
    tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
    tab.on("pageerror", lambda error: errors.append(error.stack))
    return tab


def leave(page):
    for other in page.context.pages[1:]:
        other.close()
    page.unroute_all(behavior="ignoreErrors")
    page.context.clear_cookies()
    if page.url != "about:blank":
        page.evaluate("try { localStorage.clear(); sessionStorage.clear() } catch {}")
        page.goto("about:blank")


@pytest.fixture
def page(tab, serve):
    """Fails its test on any console error. It is left before the servers end."""
    tab.errors.clear()
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.emulate_media(reduced_motion="no-preference")
    tab.mouse.move(0, 0)
    yield tab
    leave(tab)
    assert not tab.errors


@pytest.fixture
def cut_off_page(page):
    """A page that is meant to lose its server, which the browser reports."""
    yield page
    leave(page)
    expected = "Failed to load resource", "WebSocket connection to"
    page.errors[:] = [error for error in page.errors if not error.startswith(expected)]


@pytest.fixture
def table(serve, tmp_path):
    """Starts a lockstep server with `--view`, and seats one client."""
    (tmp_path / "map.txt").write_text(MAP)
    with ExitStack() as sockets:

        def start(*flags):
            usual = "--players", "tcp,idle", "--lockstep", "--turn-ms", 0, "--seed", 987654321
            served = serve(
                "serve-tcp", "--port", 0, "--map", "map.txt", *usual, "--view", *flags, cwd=tmp_path
            )
            port = int(served.process.stderr.readline().rpartition(":")[2])
            served.connect = lambda: sockets.enter_context(
                socket.create_connection(("127.0.0.1", port))
            )
            return served, served.connect()

        yield start


@pytest.fixture(scope="session")
def u3t_replay(tmp_path_factory):
    """Four opening moves, then a search against random moves."""
    folder = tmp_path_factory.mktemp("u3t")
    flags = "--nodes", 50, "--games", 2, "--seed", 1, "--workers", 1, "--out", folder
    assert bomber("match", "u3t", "search", "random", *flags).returncode == 0
    return folder / "replays/000001.jsonl"
