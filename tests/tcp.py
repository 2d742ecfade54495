"""A real `bomber serve-tcp`, and clients on real sockets."""

import json
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from harness import json_lines, start_bomber, wait_until

ARENA = "#########\n#1......#\n#.......#\n#......2#\n#########\n"
LOCKSTEP = ("--lockstep", "--turn-ms", 60_000)


class Client:
    def __init__(self, address, receive_buffer=None):
        self.socket = socket.socket(socket.AF_INET6 if ":" in address[0] else socket.AF_INET)
        self.socket.settimeout(30)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.connect(address)
        self.stream = self.socket.makefile("rb")

    def read(self):
        """The next update, or None at the end of the stream."""
        if not (line := self.stream.readline()):
            return None
        assert self.stream.readline() == b"\n"
        return json.loads(line)

    def read_all(self):
        return list(iter(self.read, None))

    def send(self, data):
        self.socket.sendall(data)

    def play(self, line):
        self.send(line + b"\n")
        return self.read()

    def close(self):
        self.stream.close()
        self.socket.close()


class Server(ExitStack):
    """`board` is a map's text; None plays on a generated one."""

    def __init__(self, players, *flags, board=ARENA, **options):
        super().__init__()
        folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        if board:
            (folder / "map").write_text(board)
            flags = ("--map", folder / "map", *flags)
        self._log = folder / "log"
        with self._log.open("w") as log:
            arguments = "serve-tcp", "--port", 0, "--players", players, "--json", *flags
            self.process = start_bomber(*arguments, stdin=subprocess.DEVNULL, stderr=log, **options)
        self.enter_context(self.process)
        self.callback(self.process.kill)
        self.wait_for("\n")
        host, _, port = self.log.split("\n")[0].removeprefix("listening on ").rpartition(":")
        self.address = host.strip("[]"), int(port)

    @property
    def log(self):
        return self._log.read_text()

    def wait_for(self, text, times=1):
        wait_until(lambda: self.log.count(text) >= times)

    def connect(self, **options):
        client = Client(self.address, **options)
        self.callback(client.close)
        return client

    def results(self, exit_code=0):
        output = self.process.communicate(timeout=60)[0]
        assert self.process.returncode == exit_code, self.log
        assert "Traceback" not in self.log
        return json_lines(output)

    def statuses(self):
        (result,) = self.results()
        return [player["status"] for player in result["players"]]
