"""Starts `bomber` or `dask` without paying for imports, which are most of a short command's time.

A server imports the commands once, and forks for each. The fork runs the installed script, and
is handed to the process that asked for it: so it has its own pid, streams, signals and exit code,
and `Popen` treats it as any other child. It needs Linux, to hand the child over.
"""

import atexit
import ctypes
import gc
import json
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from importlib import import_module

_PR_SET_CHILD_SUBREAPER = 36
_PACKAGES = "bomber.cli", "bomber.games.external.engine", "bomber.games.external.codingame"
# Many commands load these late.
_LATE = (
    *("importlib.metadata", "tornado.websocket", "tornado.platform.asyncio", "encodings.utf_8_sig"),
    *("bomber.system.sandbox.trial", "bomber.system.sandbox.scratch", "bomber.games.u3t.seats"),
    *("bomber.web.entrant_export", "bomber.web.http.server"),
    *("bomber.games.external.python.process", "bomber.games.u3t.checks"),
)


class ForkServer:
    """Imports bomber's commands and `modules`, in the environment `env`."""

    def __init__(self, env, *modules):
        self._lock = threading.Lock()
        self._line, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            command = sys.executable, "-P", __file__, *modules
            self._process = subprocess.Popen(command, stdin=theirs, env=env, cwd="/")
        atexit.register(self.close)
        assert self._line.recv(16) == b"ready", "the fork server could not import the commands"

    def start(self, arguments, cwd, env, streams):
        """The pid of a new child of this process."""
        prctl = ctypes.CDLL(None).prctl
        with self._lock:
            prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
            try:
                socket.send_fds(self._line, [json.dumps([arguments, cwd, env]).encode()], streams)
                return int(self._line.recv(16))
            finally:
                prctl(_PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)

    def close(self):
        self._line.close()
        self._process.kill()
        self._process.wait()


class ForkedPopen(subprocess.Popen):
    """It heeds only the options in `OPTIONS`."""

    OPTIONS = frozenset(("cwd", "stdin", "stdout", "stderr", "text", "encoding", "bufsize"))

    def __init__(self, server, command, env, **options):
        self._server, self._env = server, env
        self._cwd = os.path.abspath(options.get("cwd") or ".")
        super().__init__(command, **options)

    def _execute_child(self, command, *rest):
        pipes = rest[9:15]
        stdin, _, _, stdout, _, stderr = pipes
        streams = [own if fd == -1 else fd for own, fd in enumerate((stdin, stdout, stderr))]
        self.pid = self._server.start(command, self._cwd, self._env, streams)
        self._child_created = True
        self._close_pipe_fds(*pipes)


def _serve(modules):
    gc.disable()
    for package in _PACKAGES:
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            import_module(module.name)
    for name in *_LATE, *modules:
        import_module(name)
    tempfile.tempdir = None  # or a fork would not heed its own TMPDIR
    gc.freeze()  # or a collection in a fork would copy every page
    gc.enable()
    line = socket.socket(fileno=0)
    line.send(b"ready")
    while True:
        order, streams, _, _ = socket.recv_fds(line, 1 << 20, 3)
        if not order:
            return
        if not (pid := _fork_orphan()):
            line.detach()
            _become(*json.loads(order), streams)
            _exit(_run(sys.argv[0]))
        for fd in streams:
            os.close(fd)
        line.send(b"%d" % pid)


def _fork_orphan():
    """Like `os.fork`, but the child goes to the nearest ancestor that adopts orphans."""
    reader, writer = os.pipe()
    if go_between := os.fork():
        os.close(writer)
        os.waitpid(go_between, 0)
        with open(reader, "rb", buffering=0) as told:
            return int(told.read(16))
    if pid := os.fork():
        os.write(writer, b"%d" % pid)
        os._exit(0)
    os.close(reader)
    os.close(writer)
    return 0


def _become(arguments, cwd, env, streams):
    sys.argv[:] = arguments
    sys.path.insert(0, os.path.dirname(arguments[0]))
    os.chdir(cwd)
    for name in os.environ.keys() - env.keys():
        del os.environ[name]
    os.environ.update(env)
    for own, (name, fd) in enumerate(zip(("stdin", "stdout", "stderr"), streams, strict=True)):
        os.dup2(fd, own)
        os.close(fd)
        old = getattr(sys, name)
        manner = {"encoding": old.encoding, "errors": old.errors, "newline": "\n"}
        buffering = 1 if name == "stderr" else -1
        new = open(own, old.mode, buffering, closefd=False, **manner)  # noqa: SIM115
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)


def _run(script):
    """The exit code, or minus the signal to die of."""
    try:
        with open(script) as file:
            code = compile(file.read(), script, "exec")
        exec(code, {"__name__": "__main__", "__file__": script})
    except SystemExit as end:
        if end.code is None or isinstance(end.code, int):
            return (end.code or 0) & 0xFF
        print(end.code, file=sys.stderr)
    except BaseException as error:
        sys.excepthook(*sys.exc_info())
        return -signal.SIGINT if isinstance(error, KeyboardInterrupt) else 1
    else:
        return 0
    return 1


def _exit(status):
    """All that Python does at its end, but for freeing the modules, which is slow in a fork."""
    try:
        threading._shutdown()
        atexit._run_exitfuncs()
        for stream in sys.stdout, sys.stderr:
            if not stream.closed:
                stream.flush()
    except BaseException:
        status = 120
        sys.excepthook(*sys.exc_info())
    finally:
        if status < 0:
            signal.signal(-status, signal.SIG_DFL)
            signal.raise_signal(-status)
        os._exit(status)


if __name__ == "__main__":
    _serve(sys.argv[1:])
