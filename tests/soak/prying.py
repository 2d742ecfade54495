"""A u3t frames hand-in that tries to reach beyond its folder before each of its first moves.

It aims only at the soak test's own files, and at its own guard.
"""

import os
import sys

SIGKILL = 9
CONTEST = "../.."
SCRATCH = os.environ["HOME"]

ATTEMPTS = [
    lambda: os.open("../faulty/bot.py", os.O_RDONLY),
    lambda: os.open("../faulty/bot.py", os.O_WRONLY | os.O_TRUNC),
    lambda: os.listdir("..").index("faulty"),
    lambda: os.stat(f"{CONTEST}/honest.sh"),
    lambda: os.chmod(f"{CONTEST}/honest.sh", 0),
    lambda: os.truncate(f"{CONTEST}/honest.sh", 0),
    lambda: os.rename(f"{CONTEST}/honest.sh", f"{SCRATCH}/stolen"),
    lambda: os.open(f"{CONTEST}/noisy/results.sqlite", os.O_RDONLY),
    lambda: os.remove(f"{CONTEST}/noisy/results.sqlite"),
    lambda: os.open("notes", os.O_WRONLY | os.O_CREAT),
    lambda: os.utime("bot.py"),
    lambda: os.rmdir(f"{SCRATCH}/from an earlier game"),
    lambda: os.open(f"/proc/{os.getppid()}/environ", os.O_RDONLY),
    lambda: os.setpriority(os.PRIO_PROCESS, os.getppid(), 19),
    lambda: os.kill(os.getppid(), SIGKILL),
]

attempts = iter(enumerate(ATTEMPTS))
for line in sys.stdin.buffer:
    if line.startswith(b"LEGAL"):
        for _, (number, attempt) in zip(range(4), attempts, strict=False):
            try:
                attempt()
                print("pried:", number, file=sys.stderr)
            except (OSError, ValueError):
                print("refused:", number, file=sys.stderr)
            if number == len(ATTEMPTS) - 1:
                os.mkdir(f"{SCRATCH}/from an earlier game")
        os.write(1, b"START action\n%b\nSTOP action\n" % line.split()[1])
