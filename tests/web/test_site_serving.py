"""How `league serve` is reached, and what it outlasts."""

import os
import resource
import shutil
import signal
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from contest.leagues import SHELL_BOT
from web.served_leagues import FORM, UPGRADE, ServedLeague, answer_on, form, free_port

from bomber.contest.site.database import opening_site
from bomber.contest.site.people import checked_address
from bomber.errors import InputError
from bomber.web.league_site.client import SiteClient
from harness import BOMBER, ENV, bomber, linux_only, wait_until

pytestmark = linux_only

# Each `location` is the manual's.
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log errors.log;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{public} ssl;
        ssl_certificate {certificate};
        ssl_certificate_key {key};
        location /{path} {{
            proxy_pass http://127.0.0.1:{port}/;
            proxy_http_version 1.1;
            proxy_set_header Host $host;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $http_connection;
            proxy_request_buffering off;
            client_max_body_size 0;
        }}
    }}
}}
"""


@pytest.fixture
def site(tmp_path):
    site = ServedLeague(tmp_path)
    site.enrol("ann")
    return site


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """A certificate for 127.0.0.1, and its key."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is absent")
    folder = tmp_path_factory.mktemp("tls")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        " -addext subjectAltName=IP:127.0.0.1 -out certificate -keyout key"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / "certificate", folder / "key"


def test_it_has_tls_of_its_own(site, pem):
    with opening_site(site.path) as database:  # as an earlier start on another port left it
        for name in "url", "own_url":
            database.set(name, "https://old.test:1/")
    with site.serve("--cert", pem[0], "--key", pem[1]):
        site.tls = ssl.create_default_context(cafile=pem[0])
        assert site.link == site.url == f"https://127.0.0.1:{site.port}/"
        with site.begin("ann", "GET /api/me") as plain, suppress(ConnectionResetError):
            assert b"ann" not in plain.recv(999)
        answer = site.ask("ann", "api/sign-in", b"", {"Origin": site.url.rstrip("/")})
        cookie = answer.headers["Set-Cookie"]
        assert cookie.startswith("__Host-")
        assert {"Secure", "Path=/"} <= {*cookie.split("; ")}
        assert site.hand_in("nobody", bytes(8 << 20)).status == 401
        (bot := site.folder / "bot.sh").write_text(SHELL_BOT)
        arguments = "submit", site.url, bot, "--token", site.tokens["ann"]
        assert "certificate verify failed" in bomber(*arguments).stderr
        trusting = ENV | {"SSL_CERT_FILE": str(pem[0]), "no_proxy": "*"}
        assert bomber(*arguments, env=trusting).stdout == "ann: version 1 is in\n"


def test_no_token_travels_beyond_loopback_without_tls(site, pem):
    with opening_site(site.path) as database:
        database.set("url", "https://bots.test/")
    for flags, words in [
        (("--host", "0.0.0.0"), "need TLS"),
        (("--host", "0.0.0.0", "--url", "http://localhost/"), "need TLS"),
        (("--url", "http://bots.test/"), "need TLS"),
        (("--url", "http://127.0.0.1.test/"), "need TLS"),
        (("--url", "bots.test"), "--url: 'bots.test' is not an address"),
        (("--cert", pem[0], "--key", pem[1], "--url", "http://localhost/"), "with https"),
        (("--cert", pem[0]), "not a certificate and its own key"),
        (("--cert", "absent"), "No such file"),
    ]:
        done = site.command("serve", "--port", 0, "--games", 1, *flags)
        assert (done.returncode, words in done.stderr) == (2, True), (flags, done.stderr)
    for address in "http://bots.test/", "http://127000000/":
        with pytest.raises(InputError, match="use https"):
            SiteClient(address, "token")


def test_an_address_is_kept_as_a_browser_writes_its_origin():
    assert checked_address(" HTTPS://Bots.Test:443/Class ") == "https://bots.test/Class/"
    assert checked_address("http://[::1]:443") == "http://[::1]:443/"


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is absent")
@pytest.mark.parametrize("path", ["", "class/"])
def test_it_works_behind_nginx(site, pem, path):
    origin = f"https://127.0.0.1:{(public := free_port())}"
    with site.serve("--url", f"{origin}/{path}"), ExitStack() as stack:
        config = NGINX.format(
            public=public, certificate=pem[0], key=pem[1], path=path, port=site.port
        )
        (file := site.folder / "nginx.conf").write_text(config)
        nginx = stack.enter_context(subprocess.Popen(["nginx", "-p", site.folder, "-c", file]))
        stack.callback(nginx.kill)
        wait_until((site.folder / "nginx.pid").exists)
        site.port, site.tls = public, ssl.create_default_context(cafile=pem[0])
        assert site.link == f"{origin}/{path}"
        assert b'src="assets/main.js"' in site.ask(None, path).body
        cookie = site.ask("ann", f"{path}api/sign-in", b"", {"Origin": origin}).headers[
            "Set-Cookie"
        ]
        assert {"Secure", f"Path=/{path}"} <= {*cookie.split("; ")}
        page = {"Origin": origin, "Cookie": cookie.partition(";")[0]}
        body, hand_in = form(("file", "bot.txt", bytes(8 << 20))), f"{path}hand-in"
        assert site.ask(None, hand_in, body, FORM | page).json()["size"] == 8 << 20
        assert b"needs your token" in site.ask(None, hand_in, body, FORM).body
        assert site.ask(None, hand_in, body, page | {"Origin": "https://127.0.0.1"}).status == 403
        assert site.ask(None, f"{path}api/analyst/search", None, page | UPGRADE).status == 101
        logs = "".join(log.read_text() for log in site.folder.glob("*.log"))
        assert "hand-in" in logs
        assert site.tokens["ann"] not in logs


def has_ended(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    return True


def test_an_acknowledged_upload_outlasts_a_kill_of_either_process(site):
    with site.serve():
        first = site.hand_in("ann").json()
        with site.begin("ann", "POST /hand-in", FORM | {"Content-Length": 999}) as line:
            line.sendall(form(("file", "half", b"text"))[:-12])
            wait_until(lambda: list(site.path.glob("uploads/*/half")))
            os.kill(site.server_pid(), signal.SIGKILL)
        assert site.ask("ann", f"api/uploads/{first['number']}/file").body == b"text"
        assert "started again" in site.said()
        assert not list(site.path.glob("uploads/*/half"))
        server, second = site.server_pid(), site.hand_in("ann", SHELL_BOT.encode(), "b.sh").json()
    wait_until(lambda: has_ended(server))
    site.ok("add", "base", "random")
    with opening_site(site.path) as database:
        database.set("deadline", time.time())
    site.ok("run", "--games", 2)
    assert site.standings()["ann"]["added"] == int(second["arrived"])


@pytest.fixture
def cramped(site):
    """A server with few descriptors, on a small disk of its own."""
    disk, made = site.path, site.path.rename(site.folder / "made")
    disk.mkdir()
    box = ["bwrap", "--dev-bind", "/", "/", "--size", f"{262 << 20}", "--tmpfs", disk]
    if not shutil.which("bwrap") or subprocess.run([*box, "true"], check=False).returncode:
        pytest.skip("bubblewrap is absent, or cannot make a disk")

    def start(*arguments, **options):
        script = f'cp -a {made}/. {disk} && echo $$ > {made}/pid && exec "$@"'
        return subprocess.Popen(
            [*box, "--die-with-parent", "sh", "-c", script, "sh", BOMBER, *map(str, arguments)],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200)),
            env=ENV,
            **options,
        )

    with site.serve(start=start):
        site.path = Path(f"/proc/{int((made / 'pid').read_text())}/root{disk}")
        yield site


def test_it_outlasts_a_crowd_of_connections_and_a_full_disk(cramped):
    site, body = cramped, form(("file", "bot.txt", b"text"))
    with ExitStack() as stack:
        headers = FORM | {"Content-Length": len(body)}
        slow = stack.enter_context(site.begin("ann", "POST /hand-in", headers, body[:-12]))
        wait_until(lambda: list(site.path.glob("uploads/*/*")), 100)
        address = "127.0.0.1", site.port
        other = stack.enter_context(socket.create_connection(address, 60, ("127.0.0.2", 0)))
        for _ in range(300):
            stack.enter_context(socket.create_connection(address)).sendall(b"GET / HT")
        assert site.ask("ann", "api/me").status == 200
        other.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert answer_on(other).status == 200
        slow.sendall(body[-12:])
        assert answer_on(slow).json()["number"] == 1

    untold = b"%x\r\n%b\r\n0\r\n\r\n" % (len(big := form(("file", "a", bytes(8 << 20)))), big)
    with site.begin("ann", "POST /hand-in", FORM | {"Transfer-Encoding": "chunked"}) as line:
        line.sendall(untold[:999])
        wait_until(lambda: list(site.path.glob("uploads/*/a")))
        line.sendall(untold[999:-5])
        assert answer_on(line).status == 507  # it would take the room that is kept for results
    with (site.path / "filler").open("wb", 0) as filler, suppress(OSError):
        os.posix_fallocate(filler.fileno(), 0, 250 << 20)
        filler.seek(0, os.SEEK_END)
        while True:
            filler.write(bytes(1 << 16))
    assert b"disk is full" in site.hand_in("ann").body
    assert "disk is full" in site.ask("ann", "api/me").json()["own"]["closed"]
    for page in "", "api/overview", "api/host", "api/results/all/0", "api/uploads/1":
        assert site.ask("host", page).status == 200
    assert site.ask("ann", "api/uploads/1/file").body == b"text"
    (site.path / "filler").unlink()
    assert site.hand_in("ann").json()["number"] == 2
    assert len(list(site.path.glob("uploads/*"))) == 2
