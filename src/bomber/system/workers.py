"""bomber's own worker processes. They need no guard or job, since each ends with its stdin."""

import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from bomber.system.installation import own_command
from bomber.system.signals import SignalExit

if sys.platform == "win32":
    import _winapi
    import msvcrt
    from multiprocessing.connection import PipeConnection as Connection
    from multiprocessing.connection import wait

    MOST_WORKERS = 61  # that one wait can cover
else:
    from multiprocessing.connection import Connection

    MOST_WORKERS = sys.maxsize


def given_connection() -> "Connection[Any, Any]":
    """In a worker, the end of a `multiprocessing.Pipe` that `start_own_module` was given."""
    return Connection(int(sys.argv[1]))


def readable(connections: Collection["Connection[Any, Any]"]) -> list["Connection[Any, Any]"]:
    """Waits until some can be read. On Unix, multiprocessing's `wait` would slow quick games."""
    if sys.platform == "win32":
        ready = wait(connections)
        return [each for each in connections if each in ready]
    poller, by_fd = select.poll(), {each.fileno(): each for each in connections}
    for fd in by_fd:
        poller.register(fd, select.POLLIN)
    return [by_fd[fd] for fd, _ in poller.poll()]


def start_own_module(
    module: str,
    fd: int,
    environment: Mapping[str, str] | None = None,
    stdout: int = subprocess.DEVNULL,
) -> subprocess.Popen[bytes]:
    """Start a worker that inherits `fd`, whose number is its argument. It hears no Ctrl-C."""
    command = [*own_command(module), str(fd)]
    if sys.platform == "win32":
        os.set_handle_inheritable(fd, True)
        # As multiprocessing does: an environment's python.exe would start another process.
        return subprocess.Popen(
            [getattr(sys, "_base_executable", sys.executable), *command[1:]],
            stdin=subprocess.PIPE,
            stdout=stdout,
            env={**(environment or os.environ), "__PYVENV_LAUNCHER__": sys.executable},
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": [fd]}),
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
        )
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=stdout,
        env=environment,
        pass_fds=[fd],
        start_new_session=True,
    )


def start_own_server(module: str, listener: socket.socket) -> subprocess.Popen[bytes]:
    """Start a worker that gets `listener` from `given_listener`, and has a pipe for stdout."""
    process = start_own_module(module, listener.fileno(), stdout=subprocess.PIPE)
    if sys.platform == "win32":  # an inherited handle need not work as a socket
        assert process.stdin
        process.stdin.write(listener.share(process.pid).hex().encode() + b"\n")
    return process


def given_listener() -> socket.socket:
    """In a worker, the socket that `start_own_server` was given. Call it before reading stdin."""
    if sys.platform == "win32":
        return socket.fromshare(bytes.fromhex(sys.stdin.buffer.readline().decode()))
    return socket.socket(fileno=int(sys.argv[1]))


def exit_when_stdin_ends(grace: float) -> None:
    """Make a worker exit when its parent dismisses it or is killed, which ends its stdin."""

    def on_signal(number: int, frame: object) -> None:
        raise SignalExit

    def watch() -> None:
        if sys.platform == "win32":
            # A read that waits would hold up any library that looks at stdin as it loads.
            with suppress(OSError):
                while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(0))[0]:
                    time.sleep(0.02)
            signal.raise_signal(signal.SIGINT)  # the only one that ends a wait
        else:
            os.read(0, 1)
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
        # A search in the core hears no signal until it returns.
        time.sleep(grace)
        os._exit(1)

    signal.signal(signal.SIGINT if sys.platform == "win32" else signal.SIGTERM, on_signal)
    threading.Thread(target=watch, daemon=True).start()
