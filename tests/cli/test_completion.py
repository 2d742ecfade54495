"""Tab in real shells, set up with the lines that `bomber --help` gives."""

import os
import pty
import re
import shutil
import subprocess
from contextlib import suppress

import pytest

from harness import ENV, bomber, wait_until

SHELLS = {
    "bash": (["--norc", "-i"], ""),
    "zsh": (["-f", "-i"], "autoload -Uz compinit; compinit -uD; "),
    "fish": (["--no-config", "-i"], ""),
}
# One of each kind, for every shell.
KINDS = [
    ("tourn", "tournament"),
    ("serve-tcp --locks", "serve-tcp --lockstep"),
    ("serve-tcp --rules mod", "serve-tcp --rules modern"),
    ("serve-tcp --rules hou", "serve-tcp --rules house.toml"),
    ("dispatch lea", "dispatch league.cfg"),
]
# bomber offers the same values whichever shell asks, so one is enough.
VALUES = [
    ("match bomb", "match bomberman"),
    ("match bomberman idle sim", "match bomberman idle simple"),
    ("new u3t --language ru", "new u3t --language rust"),
    ("engine bomberman --format fu", "engine bomberman --format full"),
]


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_flags_values_and_files(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (set_up,) = re.findall(f".*{shell}_source.*", bomber("--help").stdout)
    flags, before = SHELLS[shell]
    for name in "house.toml", "league.cfg":
        (tmp_path / name).touch()
    typed = tmp_path / "typed"
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    env = ENV | {"HOME": str(tmp_path), "TERM": "vt100"}
    terminal = {"preexec_fn": lambda: os.login_tty(theirs)}

    def enter(keys):
        """Types a line, and has the shell write it down instead of running it."""
        typed.unlink(missing_ok=True)
        os.write(ours, f"{keys} >typed\r".encode())
        wait_until(lambda: drain(ours) and typed.exists() and typed.read_text())
        return typed.read_text().strip()

    with subprocess.Popen([shell, *flags], cwd=tmp_path, env=env, **terminal) as process:
        try:
            assert enter(f"{before}{set_up}; echo ready") == "ready"
            for start, whole in KINDS + VALUES * (shell == "bash"):
                assert enter(f"bomber {start}\t\x01echo \x05") == f"bomber {whole}"
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def drain(terminal):
    with suppress(BlockingIOError):
        os.read(terminal, 1 << 16)
    return True
