"""The exports, a live page and the analysis board, in Firefox and in WebKit."""

import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from harness import bomber, wait_until

webdriver = pytest.importorskip("selenium.webdriver")

COLOURS = """const canvas = document.querySelector("canvas");
const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
return new Set(new Uint32Array(data.buffer)).size;"""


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


@pytest.fixture(params=[firefox, webkit])
def other(request):
    with ExitStack() as cleanup:
        yield cleanup.enter_context(request.param(cleanup))


def shows(browser, selector, text):
    script = "return [...document.querySelectorAll(arguments[0])].map(n => n.textContent).join('|')"
    wait_until(lambda: text in browser.execute_script(script, selector))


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
