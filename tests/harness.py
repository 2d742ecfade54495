"""Runs the installed command as a user would, and finds the reference data."""

import ctypes
import json
import os
import re
import shlex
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
# An idle Dask process would look at itself a hundred times a second.
ENV["DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED"] = "False"
ENV["DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL"] = "1s"
_USUAL_ENV = ENV.copy()  # a test may patch the other
# These may differ in a fork.
_READ_LATE = {"PATH", "HOME", "NO_COLOR", "TERM", "TMPDIR", "OMP_NUM_THREADS"}
DASK_MODULES = "dask.__main__", "distributed.cli.dask_scheduler", "distributed.cli.dask_worker"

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
    if fresh:
        return subprocess.Popen(command, env=env, **options)
    return start_script(command, env, DASK_MODULES if "--scheduler" in command else (), **options)


def start_script(command, env, modules, **options):
    """Start a Python script: if that makes no difference, in a fork that has `modules` too."""
    changed = {name for name, _ in env.items() ^ _USUAL_ENV.items()}
    if sys.platform == "linux" and changed <= _READ_LATE and options.keys() <= ForkedPopen.OPTIONS:
        return ForkedPopen(_fork_server(*modules), command, env, **options)
    return subprocess.Popen(command, env=env, **options)


@cache
def _fork_server(*modules):
    return ForkServer(_USUAL_ENV, *modules)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def shell_blocks(page):
    """The commands of a page that are meant to be typed as they stand."""
    return re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def follow(commands, cwd):
    """Run a page's commands as `sh -e` would, and give their output.

    A line that only runs `bomber` takes the short way of `bomber()`, and has one worker.
    """
    said = ""
    for command, _ in re.findall(r"(.*<<'END'\n(.*\n)*?END\n|.+\n)", commands.replace("\\\n", "")):
        words = ["sh"] if "<<" in command else shlex.split(command, comments=True)
        if words[:1] == ["cd"]:
            cwd = cwd.joinpath(*words[1:])
            continue
        if words[:1] == ["bomber"] and not re.search(r"[|&;<>$*`]", command):
            has_workers = re.match(r"bomber (match|tournament|league run) ", command)
            done = bomber(*words[1:], *(("--workers", 1) if has_workers else ()), cwd=cwd)
        else:
            shell = "sh", "-ec", command
            done = subprocess.run(shell, cwd=cwd, env=ENV, capture_output=True, text=True)
        assert done.returncode == 0, command + done.stdout + done.stderr
        said += done.stdout
    return said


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
