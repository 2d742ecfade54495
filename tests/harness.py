"""Runs the installed command as a user would, and finds the reference data."""

import ctypes
import json
import os
import re
import signal
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import pytest
from fork_server import ForkedPopen, ForkServer

BIN = Path(sys.executable).parent
BOMBER = str(BIN / "bomber")
ROOT = Path(__file__).parent.parent

# The first would hide every missing flush, and the others the size of a test's terminal.
MISLEADING = "PYTHONUNBUFFERED", "COLUMNS", "LINES"
ENV = {name: value for name, value in os.environ.items() if name not in MISLEADING}
ENV["PATH"] = f"{BIN}{os.pathsep}{ENV['PATH']}"
_USUAL_ENV = ENV.copy()  # a test may patch the other

IS_WINDOWS = sys.platform == "win32"
unix_only = pytest.mark.skipif(IS_WINDOWS, reason="it needs Unix's signals, scripts or devices")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can confine a bot")

# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def is_wine():
    return IS_WINDOWS and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")


def bomber(*arguments, timeout=100, input=None, **options):
    """Run `bomber` to its end."""
    options.setdefault("stdin", None if input is None else subprocess.PIPE)
    with start_bomber(*arguments, **options) as process:
        try:
            output = process.communicate(input, timeout)
        except BaseException:
            process.kill()
            raise
    return subprocess.CompletedProcess(process.args, process.returncode, *output)


def start_bomber(*arguments, fresh=False, env=ENV, **options):
    """Unless it is `fresh`, it may be a fork of a Python that has imported every command.

    Ask for a fresh one to test what is imported, how Python ends, or that hashes do not matter.
    """
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command, options = [BOMBER, *map(str, arguments)], {"text": True, **pipes, **options}
    is_usual = env == _USUAL_ENV and options.keys() <= ForkedPopen.OPTIONS
    if is_usual and not fresh and sys.platform == "linux":
        return ForkedPopen(_fork_server(), command, **options)
    return subprocess.Popen(command, env=env, **options)


@cache
def _fork_server():
    return ForkServer(BOMBER, _USUAL_ENV)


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
