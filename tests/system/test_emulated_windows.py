"""What Windows refuses or answers differently, played by patches, so that these run anywhere."""

import importlib.util
import os
import runpy
import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace

import pytest
from contest.leagues import League, zipped

from bomber.entries.intake import take
from bomber.errors import HostError
from bomber.match.blame import start_fault
from bomber.system import disks, windows
from bomber.system.resources import allow_open_files
from harness import ENV, ROOT, start_bomber

ACCESS_DENIED, IN_USE = 5, 32


@pytest.fixture
def scanner(monkeypatch):
    """It holds each `bot.py` open until bomber has paused so many times, its `pauses`."""
    scanner = SimpleNamespace(pauses=0)

    def sleep(seconds):
        scanner.pauses -= 1

    def refusing(real, winerror):
        def call(path, *rest, **options):
            is_held = Path(path).name == "bot.py" or any(Path(path).glob("**/bot.py"))
            if scanner.pauses > 0 and is_held:
                error = PermissionError(13, "Access is denied")
                error.winerror = winerror
                raise error
            return real(path, *rest, **options)

        return call

    monkeypatch.setattr(disks, "time", SimpleNamespace(sleep=sleep))
    for name, winerror in ("rename", ACCESS_DENIED), ("replace", ACCESS_DENIED), ("unlink", IN_USE):
        monkeypatch.setattr(os, name, refusing(getattr(os, name), winerror))
    return scanner


@pytest.mark.parametrize("wrapper", ["", "mine/", "mine/main/"])
def test_a_hand_in_is_taken_however_long_a_virus_scan_lasts(tmp_path, scanner, wrapper):
    scanner.pauses = 10**6
    archive = zipped(tmp_path / "a.zip", {f"{wrapper}bot.py": "new", f"{wrapper}lib/a.py": ""})
    take(archive, entry := tmp_path / "entry")
    assert sorted(os.listdir(entry)) == ["bot.py", "lib"]
    assert (entry / "bot.py").read_text() == "new"


def test_a_hand_in_replaces_one_that_is_being_scanned(tmp_path, scanner):
    take(zipped(tmp_path / "a.zip", {"mine/bot.py": "old"}), entry := tmp_path / "entry")
    scanner.pauses = 3
    take(zipped(tmp_path / "a.zip", {"mine/main.py": "new"}), entry)
    assert os.listdir(entry) == ["main.py"]
    assert sorted(os.listdir(tmp_path)) == ["a.zip", "entry"]


def test_a_rename_waits_for_a_scan_but_not_for_ever(tmp_path, scanner):
    (old := tmp_path / "bot.py").touch()
    scanner.pauses = 10**6
    with pytest.raises(PermissionError):
        disks.rename(old, tmp_path / "new.py")
    scanner.pauses = 3
    disks.rename(old, tmp_path / "new.py")
    assert os.listdir(tmp_path) == ["new.py"]


def patched(folder, code):
    """An environment in which Python first runs `code`."""
    (folder / "sitecustomize.py").write_text(code)
    return {**ENV, "PYTHONPATH": str(folder)}


ALL_WRITABLE = """
import os, bomber.system.disks as disks
os.access, disks.IS_UNIX = lambda *_, **__: True, False
"""


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
def test_a_read_only_league_opens_though_every_folder_is_called_writable(tmp_path):
    league = League(tmp_path, "u3t", "--no-sandbox")
    league.ok("add", "ann", "random")
    with closing(sqlite3.connect(league.path / "results.sqlite")) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    read_only = "bwrap", "--dev-bind", "/", "/", "--ro-bind", league.path, league.path
    done = subprocess.run(
        [*read_only, sys.executable, "-m", "bomber", "league", "show", league.path],
        env=patched(tmp_path, ALL_WRITABLE),
        capture_output=True,
        text=True,
    )
    assert "ann" in done.stdout, done.stderr


SMALL_SELECT = """
import select, selectors, sys
real = select.select
def small(readers, writers, *rest):
    if max(len(readers), len(writers)) > 512:
        raise ValueError("too many file descriptors in select()")
    return real(readers, writers, *rest)
select.select = small  # on Windows too, where conda's Python takes more
if sys.platform != "win32":
    selectors.SelectSelector._select = staticmethod(small)
    selectors.DefaultSelector = selectors.SelectSelector
"""


def test_the_viewer_serves_more_connections_than_select_takes(tmp_path):
    allow_open_files(2000)
    replay = ROOT / "tests/replay/version-1/u3t.jsonl"
    with ExitStack() as stack:
        viewer = stack.enter_context(
            start_bomber("view", replay, env=patched(tmp_path, SMALL_SELECT))
        )
        stack.callback(viewer.kill)
        port = int(viewer.stderr.readline().rpartition(":")[2].strip("/\n"))
        browsers = [HTTPConnection("127.0.0.1", port, timeout=30) for _ in range(600)]
        for browser in browsers:
            stack.enter_context(closing(browser)).connect()
        for browser in browsers[::-30]:  # the last first, so that all have been accepted
            browser.request("GET", "/api/home")
            assert browser.getresponse().status == 200


class Network:
    """Windows' table of drive letters. None stands for a local disk."""

    def __init__(self, drives, error=0):
        self.drives, self.error = drives, error

    def WNetGetConnection(self, drive, name, size):
        name.value = self.drives.get(drive) or ""
        return 0 if name.value else 2250

    def WNetAddConnection2(self, pointer, password, user, flags):
        resource = pointer._obj
        if resource.drive in self.drives or self.error:
            return self.error or 85
        self.drives[resource.drive] = resource.share
        return 0


@pytest.fixture
def lettering(monkeypatch):
    """Gives `with_drive_letter` as it works on a `Network`."""

    def load(network):
        with monkeypatch.context() as patch:
            patch.setattr(windows, "calls", network, raising=False)
            path = Path(windows.__file__).with_name("drives.py")
            patch.setattr(sys, "platform", "win32")
            return runpy.run_path(str(path))["with_drive_letter"]

    return load


def test_a_share_gets_one_drive_letter_and_only_if_it_has_none(lettering):
    drives = {"Z:": None, "H:": r"\\School\Homes\al", "G:": r"\\school\home"}
    with_drive_letter = lettering(Network(drives))
    assert with_drive_letter(r"C:\league") == r"C:\league"
    assert with_drive_letter(r"\\school\homes\al\my league") == r"H:\my league"
    assert len(drives) == 3
    assert with_drive_letter(r"\\school\homes\alice\league") == r"Y:\alice\league"
    assert with_drive_letter(r"\\school\homes") == "Y:\\"
    assert list(drives.items())[3:] == [("Y:", r"\\school\homes")]


@pytest.mark.parametrize(("error", "why"), [(85, "none is free"), (53, "error 53")])
def test_a_share_that_gets_no_letter_is_the_hosts_failure(lettering, error, why):
    with pytest.raises(OSError, match=why) as refusal:
        lettering(Network({}, error))(r"\\school\homes\al")
    with pytest.raises(HostError, match="cmd needs a drive letter"):
        start_fault(refusal.value, "cmd")


BUILD = """
import runpy, subprocess, sys, sysconfig, types
import setuptools
sys.modules["Cython.Build"] = types.SimpleNamespace(cythonize=lambda modules, **_: modules)
sysconfig.get_platform = lambda: "PLATFORM"
subprocess.run = lambda command, **_: sys.exit(command[command.index("-target") + 1])
runpy.run_path("setup.py")
"""


@pytest.mark.skipif(not importlib.util.find_spec("setuptools"), reason="it is not installed")
@pytest.mark.parametrize(
    ("platform", "said"),
    [("win-amd64", "x86_64-windows"), ("win-arm64", "aarch64-windows"), ("win32", "64-bit Python")],
)
def test_the_core_is_built_for_the_processor_of_its_python(tmp_path, platform, said):
    (tmp_path / "libs").mkdir()
    (tmp_path / "libs/python312.lib").touch()
    words = "build_ext", "--build-lib", tmp_path, "--build-temp", tmp_path
    done = subprocess.run(
        [sys.executable, "-c", BUILD.replace("PLATFORM", platform), *words],
        cwd=ROOT,
        env={**ENV, "BOMBER_WINDOWS_PYTHON": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert said in done.stderr
