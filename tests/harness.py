"""Runs the installed command as a user would, and finds the reference data."""

import ctypes
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

BIN = Path(sys.executable).parent
BOMBER = str(BIN / "bomber")
ROOT = Path(__file__).parent.parent

# The first would hide every missing flush, and the others the size of a test's terminal.
MISLEADING = "PYTHONUNBUFFERED", "COLUMNS", "LINES"
ENV = {name: value for name, value in os.environ.items() if name not in MISLEADING}
ENV["PATH"] = f"{BIN}{os.pathsep}{ENV['PATH']}"

IS_WINDOWS = sys.platform == "win32"
unix_only = pytest.mark.skipif(IS_WINDOWS, reason="it needs Unix's signals, scripts or devices")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can confine a bot")

# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def is_wine():
    return IS_WINDOWS and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")


def bomber(*arguments, timeout=100, **options):
    """Run `bomber` to its end."""
    options = {"env": ENV, "capture_output": True, "text": True, **options}
    return subprocess.run([BOMBER, *map(str, arguments)], timeout=timeout, **options)


def start_bomber(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    options = {"env": ENV, "text": True, **pipes, **options}
    return subprocess.Popen([BOMBER, *map(str, arguments)], **options)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def shell_blocks(page):
    """The commands of a page that are meant to be typed as they stand."""
    return re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def reference_file(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the reference data ../shared/data/{name} is absent")
    return path


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the awaited condition never came true"
        time.sleep(0.01)
    return value
