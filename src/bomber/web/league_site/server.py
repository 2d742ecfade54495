"""The web server's own process. Apart from the run, it cannot delay a bot's clock."""

import gc
import os
import socket
import ssl
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Lock, Thread

import msgspec

from bomber.errors import InputError
from bomber.system.cores import give_way, keep_to_last_core
from bomber.system.workers import given_listener, start_own_server

_PAUSE_SECONDS = 1.0  # before a server that has died is started again
_PARTING_SECONDS = 3.0
_SWITCH_SECONDS = 0.0005  # a request needs Python's lock many times, also beside a fit or a replay


class Serving(msgspec.Struct, frozen=True):
    directory: str
    host: str  # the name by which the socket was bound
    url: str
    certificate: str | None
    key: str | None

    def tls(self) -> ssl.SSLContext | None:
        if not self.certificate:
            return None
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(self.certificate, self.key, password="")
        except OSError as error:
            is_unread = isinstance(error, ssl.SSLError)
            why = "not a certificate and its own key, in PEM with no password"
            raise InputError(f"--cert, --key: {why if is_unread else error.strerror}") from None
        return context


@contextmanager
def serving_site(
    serving: Serving, listener: socket.socket, say: Callable[[str], None]
) -> Iterator[None]:
    """Keep a server running. It ends with its input, and so with this process."""
    is_over, lock = Event(), Lock()

    def start() -> subprocess.Popen[bytes]:
        process = start_own_server(__name__, listener)
        assert process.stdin
        with suppress(OSError):
            process.stdin.write(msgspec.json.encode(serving) + b"\n")
            process.stdin.flush()
        return process

    process = start()

    def keep_running() -> None:
        nonlocal process
        while True:
            code = process.wait()
            if is_over.wait(_PAUSE_SECONDS):
                return
            with lock, suppress(OSError):
                if not is_over.is_set():
                    say(f"warning: the web server ended with code {code}, and is started again")
                    _stop(process)
                    process = start()

    Thread(target=keep_running, daemon=True).start()
    try:
        yield
    finally:
        with lock:
            is_over.set()
            _stop(process)


def _stop(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin
    assert process.stdout
    with suppress(OSError):
        process.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(_PARTING_SECONDS)
    process.kill()
    process.stdout.close()


def main() -> None:
    from bomber.web.http.server import serving_routes
    from bomber.web.http.threads import SharedThreads
    from bomber.web.league_site.access import SiteAccess
    from bomber.web.league_site.receiving import clear_unfinished
    from bomber.web.league_site.routes import routes

    listener = given_listener()
    serving = msgspec.json.decode(sys.stdin.buffer.readline(), type=Serving)
    directory = Path(serving.directory)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # nobody reads the pipe, and a game may print
    keep_to_last_core()  # so that no crowd can take a second core from the games
    clear_unfinished(directory)
    access = SiteAccess(directory, listener, serving.host, serving.url)
    give_way()
    gc.freeze()  # or each full collection would go through all that is imported
    sys.setswitchinterval(_SWITCH_SECONDS)
    with serving_routes(access.folder, access, routes(), SharedThreads(), listener, serving.tls()):
        sys.stdin.buffer.read()
    os._exit(0)  # Python would wait for every thread's work
