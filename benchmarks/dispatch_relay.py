"""The yardstick of dispatch.py: a relay that waits on its pipes and does nothing else."""

import os
import select
import subprocess
import sys
from pathlib import Path


def main() -> None:
    lines = Path(sys.argv[1]).read_text().splitlines()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    programs = [subprocess.Popen(line.split(), **pipes) for line in lines]
    ends = []
    for program in programs:
        waiter = select.poll()
        waiter.register(program.stdout, select.POLLIN)
        ends.append((program.stdin.fileno(), program.stdout.fileno(), waiter.poll))
    (to_engine, from_engine, wait_for_engine), *bots = ends
    os.write(to_engine, b"START players\n%d\nSTOP players\n" % len(bots))
    turn = 0
    while True:
        turn += 1
        for seat, (to_bot, from_bot, wait_for_bot) in enumerate(bots, 1):
            wait_for_engine(1000)
            if not (frame := os.read(from_engine, 65536)):
                return
            os.write(to_bot, b"START turn\n%b\nSTOP turn\n" % frame.split(b"\n")[-3])
            wait_for_bot(1000)
            action = os.read(from_bot, 65536).split(b"\n")[1]
            label = b"action %d %d" % (turn, seat)
            os.write(to_engine, b"START %b\n%b\nSTOP %b\n" % (label, action, label))


if __name__ == "__main__":
    main()
