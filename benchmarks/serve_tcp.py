"""What `bomber serve-tcp` can carry.

    python benchmarks/serve_tcp.py [--tables N]... [--seconds S] [-- SERVER FLAGS]

Targets: 1,200 tables of 4 clients at 200 ms a turn, with the 99th percentile of lateness under
10 ms, in under 200 MB; no table later with `search` in three seats of 20 tables than with `simple`,
taken as within 1 ms; a lockstep game at 0.7 of the turns a second of a bare Python socket loop.

Method: in the load test the server has one core and the clients another. Every client reads each
51x23 update and answers with a random step. An update's lateness is its arrival, less its place on
the 200 ms schedule of its client's most punctual update, so drift counts too. The bots of the 20
tables share a small room, where they search in every turn. In the lockstep test
server and client share one core; the bare loop sends one recorded update and reads a line.
"""

import argparse
import multiprocessing
import os
import random
import select
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import psutil
from measuring import BOMBER, judge, median_rounds, pin_to_one_core

TURN_SECONDS = 0.2
LOCKSTEP_TURNS = 10_000
STEPS = (b"up\n", b"down\n", b"left\n", b"right\n")
# The client is walled off, so the game goes on, and the bots are close enough to search every turn.
CROWDED_MAP = """\
###########
#1#2.....3#
###.#.#.#.#
###...4...#
###########"""


@contextmanager
def server(*flags: str) -> Iterator[tuple[psutil.Popen, tuple[str, int]]]:
    command = [BOMBER, "serve-tcp", "--port", "0", "--max-turns", "0", "--seed", "1", *flags]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        port = next(line for line in process.stderr if line.startswith(b"listening"))
        with subprocess.Popen(["cat"], stdin=process.stderr, stdout=subprocess.DEVNULL):
            try:
                yield process, ("127.0.0.1", int(port.rpartition(b":")[2]))
            finally:
                process.terminate()


def lateness_ms(address: tuple[str, int], tables: int, seats: int, seconds: float) -> list[float]:
    """Of every update after the tables have filled, sorted."""
    offsets: dict[int, list[float]] = {}
    turns: dict[int, int] = {}
    buffer = bytearray(1 << 17)
    with ExitStack() as sockets, select.epoll() as waiter:
        clients: dict[int, socket.socket] = {}

        def serve_clients(until: float, record: bool) -> None:
            while (left := until - time.monotonic()) > 0:
                for fd, _ in waiter.poll(left):
                    size = clients[fd].recv_into(buffer)
                    arrival = time.monotonic()
                    if buffer.startswith(b'{"Turn":'):
                        turns[fd] = int(buffer[8 : buffer.index(b",")])
                    if buffer[size - 1] == ord("\n"):
                        clients[fd].send(random.choice(STEPS))
                        if record:
                            offsets[fd].append(arrival - turns[fd] * TURN_SECONDS)

        for _ in range(tables):
            for _ in range(seats):
                client = sockets.enter_context(socket.create_connection(address))
                clients[client.fileno()], offsets[client.fileno()] = client, []
                waiter.register(client, select.EPOLLIN)
            serve_clients(time.monotonic() + random.uniform(0.001, 0.004), record=False)
        serve_clients(time.monotonic() + 1, record=False)
        serve_clients(time.monotonic() + seconds, record=True)
    return sorted((offset - min(own)) * 1000 for own in offsets.values() for offset in own)


def under_load(players: str, tables: int, seconds: float, flags: list[str]) -> tuple[float, float]:
    """The 99th percentile of lateness, and the server's megabytes."""
    *others, last = sorted(os.sched_getaffinity(0))
    limit = "--max-connections", str(4 * tables)
    with server("--players", players, *limit, *flags) as (process, address):
        process.cpu_affinity([last])
        os.sched_setaffinity(0, others)
        started = time.monotonic()
        late = lateness_ms(address, tables, players.count("tcp"), seconds)
        busy = sum(process.cpu_times()[:2]) / (time.monotonic() - started)
        megabytes = process.memory_info().rss / 1e6
    os.sched_setaffinity(0, [*others, last])
    print(f"{tables} tables of {players}: {len(late):,} updates, server at {busy:.0%} of its core")
    return late[len(late) * 99 // 100], megabytes


def load_test(tables: int, seconds: float, flags: list[str]) -> None:
    late, megabytes = under_load("tcp,tcp,tcp,tcp", tables, seconds, flags)
    judge("  99th percentile of lateness, ms", late, at_most=10)
    judge("  MB", megabytes, at_most=200)


def search_test(seconds: float) -> None:
    with tempfile.NamedTemporaryFile("w") as board:
        print(CROWDED_MAP, file=board, flush=True)
        simple, search = (
            under_load(f"tcp,{bot},{bot},{bot}", 20, seconds, ["--map", board.name])[0]
            for bot in ("simple", "search")
        )
    judge(f"  99th percentile, ms: {search:.2f} less {simple:.2f}", search - simple, at_most=1)


def read_update(client: socket.socket) -> bytes:
    update = client.recv(1 << 16)
    while not update.endswith(b"\n\n"):
        update += client.recv(1 << 16)
    return update


def lockstep_rate(address: tuple[str, int]) -> float:
    with socket.create_connection(address) as client:
        start = time.perf_counter()
        for _ in range(LOCKSTEP_TURNS):
            read_update(client)
            client.send(random.choice(STEPS))
        return LOCKSTEP_TURNS / (time.perf_counter() - start)


def bare_loop(listener: socket.socket, update: bytes) -> None:
    client, _ = listener.accept()
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for _ in range(LOCKSTEP_TURNS):
        client.sendall(update)
        client.recv(4096)


def lockstep_test() -> None:
    pin_to_one_core()
    flags = "--players", "tcp,idle", "--lockstep", "--turn-ms", "9000"
    with server(*flags) as (_, address), socket.create_connection(address) as client:
        update = read_update(client)

    def ours() -> float:
        with server(*flags) as (_, address):
            return lockstep_rate(address)

    def bare() -> float:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            multiprocessing.get_context("fork").Process(
                target=bare_loop, args=(listener, update)
            ).start()
            return lockstep_rate(listener.getsockname())

    rates = median_rounds({"bomber": ours, "bare loop": bare}, 15)
    for name, rate in rates.items():
        print(f"{name:10} {rate:8,.0f} lockstep turns/s")
    judge("bomber / bare loop", rates["bomber"] / rates["bare loop"], at_least=0.7)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, action="append", help="default: 1200; 0 skips")
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("flags", nargs="*")
    options = parser.parse_args()
    for tables in filter(None, options.tables or [1200]):
        load_test(tables, options.seconds, options.flags)
    search_test(options.seconds)
    lockstep_test()


if __name__ == "__main__":
    main()
