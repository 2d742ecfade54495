"""A u3t frames bot that commits one fault on its third turn. Its first turn decides which."""

import _thread
import os
import sys
import time
import zlib

SIGKILL, SIGSTOP = 9, 19


def answer(text):
    os.write(1, b"START action\n%b\nSTOP action\n" % text)


def fork(count, work):
    for _ in range(count):
        if not os.fork():
            work()
            os._exit(0)


def spin():
    while True:
        pass


def flood(fd, data):
    while True:
        os.write(fd, data)


def leak_threads():
    _thread.stack_size(1 << 18)
    for _ in range(150):
        _thread.start_new_thread(time.sleep, (99,))
    time.sleep(99)


FAULTS = [
    lambda: 1 / 0,
    lambda: sys.exit(0),
    lambda: os.kill(os.getpid(), 11),
    lambda: os.close(1),
    lambda: time.sleep(99),
    lambda: os.kill(os.getpid(), SIGSTOP),
    lambda: answer(b"00"),
    lambda: answer(b"\xff"),
    lambda: answer(b"x" * 1_000_000),
    lambda: os.write(1, b"START action\n11\nSTOP action\n" * 2),
    lambda: os.write(1, b"START move\n"),
    lambda: flood(1, b"x" * 65536),
    lambda: fork(1, lambda: flood(1, b"chatter\n" * 500)),
    lambda: fork(1, lambda: flood(2, b"noise\n" * 9999)),
    lambda: fork(8, spin),
    lambda: (fork(60, lambda: time.sleep(99)), time.sleep(99)),
    leak_threads,
    lambda: bytearray(1 << 30),
    lambda: fork(1, lambda: (os.setsid(), time.sleep(99))),
    lambda: os.kill(os.getppid(), SIGKILL),
    lambda: os.kill(os.getppid(), SIGSTOP),
]

seen = turn = 0
for line in sys.stdin.buffer:
    if not turn:
        seen = zlib.crc32(line, seen)
    if line.startswith(b"LEGAL"):
        turn += 1
        if turn == 3:
            FAULTS[(seen + int(sys.argv[1])) % len(FAULTS)]()
        answer(line.split()[1])
