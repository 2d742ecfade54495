"""The exports, a live page, the analysis board and a league's site, in Firefox and in WebKit."""

import os
import shutil
import subprocess
from contextlib import ExitStack, suppress

import pytest
from contest.leagues import SHELL_BOT, League

from harness import bomber, json_lines, linux_only, wait_until

pytestmark = pytest.mark.skipif(
    not os.environ.get("OTHER_BROWSERS"), reason="`make browsers` runs it"
)
webdriver = pytest.importorskip("selenium.webdriver")
errors = pytest.importorskip("selenium.common.exceptions")

COLOURS = """const canvas = document.querySelector("canvas");
const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
return new Set(new Uint32Array(data.buffer)).size;"""
OUTLINE = 'return parseFloat(getComputedStyle(document.querySelector("circle.pale")).strokeWidth)'
DRAWN = """
from bomber import GameState

class Drawn(GameState):
    def __init__(self, seats, random): self.is_over = False
    def acting(self): return [] if self.is_over else [0]
    def view(self, seat): return "GO"
    def legal_moves(self, seat): return [1]
    def play(self, actions): self.is_over = True
    def scores(self): return [1, 0]
    def scene(self, seat): return "ROW xo\\nPIECE o white"
"""


def programs(*names):
    found = [next(filter(None, map(shutil.which, name.split("|"))), None) for name in names]
    if not all(found):
        pytest.skip(f"it needs {' and '.join(names)} on PATH")
    return found


def firefox(_cleanup):
    options = webdriver.FirefoxOptions()
    options.binary_location, driver = programs("firefox-esr|firefox", "geckodriver")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # so that it asks nothing of its makers
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def webkit(cleanup):
    driver, xvfb = programs("WebKitWebDriver", "Xvfb")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    screen = cleanup.enter_context(
        subprocess.Popen([xvfb, "-displayfd", "1", "-nolisten", "tcp"], **pipes)
    )
    cleanup.callback(screen.terminate)
    env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
    service = webdriver.WebKitGTKService(driver, env=env)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(scope="module", params=[firefox, webkit])
def other(request):
    with ExitStack() as cleanup:
        yield cleanup.enter_context(request.param(cleanup))


def shows(browser, selector, text):
    script = "return [...document.querySelectorAll(arguments[0])].map(n => n.textContent).join('|')"
    wait_until(lambda: text in browser.execute_script(script, selector))


def click(browser, text):
    """Clicks the first link or button with these words. The page may redraw or load meanwhile."""

    def attempt():
        gone = errors.StaleElementReferenceException, errors.NoSuchFrameException
        with suppress(errors.NoSuchElementException, *gone):
            path = f"//*[self::a[@href] or self::button][normalize-space()='{text}']"
            browser.find_element("xpath", path).click()
            return True
        return False

    wait_until(attempt)


def press(browser, *keys):
    webdriver.ActionChains(browser).send_keys(*keys).perform()


def test_every_kind_of_page_works(other, serve, table, replay, u3t_replay, tmp_path):
    for name, source in ("a", replay), ("b", u3t_replay), ("c", u3t_replay.parents[1]):
        assert bomber("view", source, "--export", tmp_path / f"{name}.html").returncode == 0
    other.get((tmp_path / "a.html").as_uri())
    shows(other, ".counter", "0 / 100")
    press(other, webdriver.Keys.END)
    shows(other, ".banner", "Draw")
    assert other.execute_script(COLOURS) > 20
    other.get((tmp_path / "b.html").as_uri() + "#turn=99")
    shows(other, ".score", "X won")
    other.get((tmp_path / "c.html").as_uri())
    shows(other, ".standings .name", "search|random")

    (tmp_path / "game.py").write_text(DRAWN)
    flags = "--games", 1, "--workers", 1, "--out", "run"
    bomber("match", "game.py", "random", "random", *flags, cwd=tmp_path)
    bomber("view", "run/replays/000001.jsonl", "--export", "d.html", cwd=tmp_path)
    other.get((tmp_path / "d.html").as_uri())
    shows(other, ".picture", "x")
    assert other.execute_script(OUTLINE) < 0.1

    served, client = table()
    wait_until(lambda: served.get("games/1"))
    other.get(served.url + "#game=1")
    shows(other, ".status", "● live")
    client.sendall(b"bomb\n" + b"\n" * 30)
    shows(other, ".events", "tcp was killed by its own bomb")
    served.stop()
    shows(other, "#trouble", "No connection")

    other.get(serve("analyse").url)
    shows(other, ".progress", "depth")
    press(other, "5", "5", "5", "1")
    shows(other, ".moves button", "55|51")
    other.get("about:blank")  # or it would go on asking at that port


@linux_only
def test_a_leagues_site_and_its_exports_work(other, serve, tmp_path):
    league = League(tmp_path)
    league.ok("add", "dice", "random", "--baseline")
    (tmp_path / "class.csv").write_text("name\nAnn\n")
    [ann] = json_lines(league.ok("enrol", "class.csv", "--json").stdout)
    (tmp_path / "bot.sh").write_text(SHELL_BOT)
    (tmp_path / "broken.py").write_text("(")
    site = serve("league", "serve", league.path, "--port", 0, "--workers", 1)
    hosts_link = site.process.stderr.readline().split()[-1]

    other.get(site.url)
    click(other, "Sign in")
    wait_until(lambda: other.find_elements("css selector", "main input"))[0].send_keys(
        ann["token"], webdriver.Keys.ENTER
    )
    click(other, "My bot")
    for name, end in ("bot.sh", "Version 1passed"), ("broken.py", "SyntaxError"):
        shows(other, "fieldset:enabled", "Choose a file")
        other.find_element("css selector", "input[multiple]").send_keys(str(tmp_path / name))
        shows(other, "[data-key='Latest hand-in']", end)
    click(other, "Play")
    shows(other, ".seat .name", "Ann")

    other.get(hosts_link)
    click(other, "Build fails \N{MIDDLE DOT} 1")
    click(other, "Change")
    shows(other, "dialog[open]", "Deadline")
    click(other, "Close")
    click(other, "Log")
    shows(other, "[data-key='Build log']", "SyntaxError")
    click(other, "Sign out")
    shows(other, ".menu", "Sign in")
    click(other, "Standings")
    click(other, "Ann")
    click(other, "Watch")
    shows(other, ".counter", "0 / ")
    site.stop()

    for name, flags in ("all", ()), ("ann", ("--for", "Ann")):
        path = tmp_path / f"{name}.html"
        assert bomber("view", league.path, "--export", path, *flags).returncode == 0
    other.get((tmp_path / "all.html").as_uri())
    click(other, "Ann")
    shows(other, ".rivals .name", "dice")
    other.get((tmp_path / "ann.html").as_uri())
    click(other, "Watch")
    shows(other, ".counter", "0 / ")
