"""A real `league serve`, and the ways in which people talk to it."""

import gzip
import http.client
import json
import re
import socket
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from contest.leagues import League

from harness import json_lines, start_bomber, wait_until

FORM = {"Content-Type": "multipart/form-data; boundary=cut"}
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def form(*parts):
    """Each part is a field, a file's name and its bytes."""
    head = '--cut\r\nContent-Disposition: form-data; name="{}"; filename="{}"\r\n\r\n'
    body = b"".join(head.format(*names).encode() + data + b"\r\n" for *names, data in parts)
    return body + b"--cut--\r\n"


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        assert self.status == 200, self.body
        return json.loads(self.body)


def answer_of(response):
    body = b"" if response.status == 101 else response.read()
    is_packed = body.startswith(b"\x1f\x8b")
    return Answer(response.status, response.headers, gzip.decompress(body) if is_packed else body)


def answer_on(line):
    with closing(http.client.HTTPResponse(line)) as response:
        response.begin()
        return answer_of(response)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class ServedLeague(League):
    """A person's id is `id-of-` and their name."""

    tls = None  # a client's context

    def enrol(self, *names):
        rows = "".join(f"{name},id-of-{name}\n" for name in names)
        (self.folder / "roster.csv").write_text(f"name,id\n{rows}")
        links = json_lines(self.ok("enrol", "roster.csv", "--json").stdout)
        self.tokens = getattr(self, "tokens", {}) | {row["name"]: row["token"] for row in links}

    def serve(self, *flags, start=start_bomber):
        path = self.folder / "said"
        with path.open("w") as said:
            arguments = "league", "serve", self.path, "--workers", 1, "--port", 0, *flags
            self.process = start(*arguments, stdin=None, stdout=said, stderr=said)
        wait_until(lambda: "#token=" in self.said() or self.process.poll() is not None, 100)
        self.url = re.search(r"viewer on (\S+)", self.said())[1]
        self.link, token = re.search(r"(\S+)#token=(\w+)", self.said()).groups()
        self.tokens = getattr(self, "tokens", {}) | {"host": token}
        self.port = urlsplit(self.url).port
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        assert "Traceback" not in self.said()

    def said(self):
        return (self.folder / "said").read_text()

    def server_pid(self, parent=None):
        """Of the web server's own process."""
        for children in Path(f"/proc/{parent or self.process.pid}/task").glob("*/children"):
            for pid in children.read_text().split():
                if b"league_site" in Path(f"/proc/{pid}/cmdline").read_bytes():
                    return int(pid)
        return None

    def bearer(self, who):
        return {"Authorization": f"Bearer {self.tokens[who]}"} if who in self.tokens else {}

    def ask(self, who, path, body=None, headers=(), method=None):
        """With a body, it is a POST. Any body but bytes is sent as JSON."""
        if self.tls:
            line = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=self.tls)
        else:
            line = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        method = method or ("GET" if body is None else "POST")
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        with closing(line):
            line.request(method, f"/{path}", data, self.bearer(who) | dict(headers))
            return answer_of(line.getresponse())

    def hand_in(self, who, data=b"text", name="bot.txt"):
        return self.ask(who, "hand-in", form(("file", name, data)), FORM)

    def begin(self, who, request, headers=(), body=b""):
        """A socket on which this much has been sent."""
        headers = {"Host": f"127.0.0.1:{self.port}"} | self.bearer(who) | dict(headers)
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        line = socket.create_connection(("127.0.0.1", self.port), 60)
        line.sendall(f"{request} HTTP/1.1\r\n{head}\r\n".encode() + body)
        return line

    def until(self, who, path, condition):
        def look():
            time.sleep(0.1)
            return condition(answer := self.ask(who, path).json()) and answer

        return wait_until(look, 100)
