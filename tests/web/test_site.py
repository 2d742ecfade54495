"""A league's site: who gets what, and what one client can cost the others."""

import io
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import threading
import time
import zipfile
from contextlib import ExitStack, suppress

import pytest
from contest.leagues import SHELL_BOT
from web.served_leagues import FORM, UPGRADE, ServedLeague, answer_on, form, free_port

from bomber.contest.site.database import opening_site
from bomber.contest.site.uploads import add_upload
from bomber.contest.store.opening import editing_league, reading_league
from bomber.web.http.threads import MOST_WAITING
from bomber.web.latest import Latest
from bomber.web.league_site import requests
from bomber.web.league_site.routes import routes
from harness import ENV, bomber, linux_only, wait_until

pytestmark = linux_only

MARKUP = "<img src=x onerror=alert(1)>"
PEOPLE = "ann", "bob", "cy", "dee", "eve", "fay", "gus", "hal", "ivy", MARKUP


def write_bot(folder, name, build="true"):
    """It leaves a secret in its file, in its build's log and on its stderr, and seeks ours."""
    folder.mkdir()
    prying = "grep -asho id-o[f]- $(cat where)/site.sqlite*"
    speaking = f"echo stderr-$(echo of)-{name} $PWD/x $({prying}) >&2\nwhile read last"
    speaking = f"echo FACT note fact-$(echo of)-{name} $PWD/x >&2\n{speaking}"
    (folder / "bot.sh").write_text(SHELL_BOT.replace("while read last", speaking))
    (folder / "where").write_text(f"{folder.parent}/league".replace("/", "//"))  # unlike a leak
    (folder / "notes").write_text(f"file-of-{name}")
    (folder / "make.sh").write_text(f"echo build-$(echo of)-{name} $PWD/x $({prying})\n{build}\n")
    (folder / "bot.toml").write_text(
        'build = "sh make.sh"\nrun = "sh bot.sh"\nprotocol = "codingame"\n'
    )
    return folder


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Uploads 1 and 3 are ann's, and so is practice game 1. Then the run is stopped."""
    site = ServedLeague(folder := tmp_path_factory.mktemp("site"))
    site.enrol(*PEOPLE)
    with site.serve():

        def submit(who, *how):
            bot = write_bot(folder / f"{who}{len(how)}", who, *how)
            return bomber("submit", f"{site.url}#token={site.tokens[who]}", bot)

        site.passed, _ = submit("ann"), submit("bob")
        site.ask("ann", "api/practice", {"rivals": ["bob"]}).json()
        site.until("ann", "api/practice/1/state", lambda game: game["state"] == "done")
        site.until(None, "api/overview", lambda overview: overview["summary"]["games"] > 3)
        site.failed = submit("ann", "false")
        with (
            editing_league(site.path) as store,
            opening_site(site.path) as database,
            store.transaction(),  # so that it holds no lock when it stops
            database.transaction(),
        ):
            site.process.send_signal(signal.SIGSTOP)
            os.waitpid(site.process.pid, os.WUNTRACED)
        yield site


def unfinished(site):
    return list(site.path.glob("uploads/.part-*"))


def kept(site):
    return sorted(site.path.glob("uploads/*/*"))


LINE = {"rules": "standard", "start": None, "moves": []}
ALL, PLAYERS, OWN, HOST = (
    (200, 200, 200, 200, 200),
    (401, 200, 200, 404, 200),
    (401, 200, 404, 404, 200),
    (401, 403, 403, 403, 200),
)
READERS = "visitor", "ann", "bob", "cy", "host"  # bob is ann's rival, and cy has played no game
# Each request, with its body and the status that each reader gets.
WALK = [
    *((path, None, ALL) for path in ("", "assets/main.js", "api/home", "api/overview")),
    *((f"api/{path}", None, ALL) for path in ("me", "opponents", "results/lost/0/0/by/0/0")),
    *(
        (f"api/results/{path}", None, ALL)
        for path in ("all/0", "void/0", "cut/0", "faulted/0/0", "met/0/0/1")
    ),
    *((f"api/entrants/{number}", None, ALL) for number in range(3)),
    *((f"api/report/{number}", None, ALL) for number in range(3)),
    *((f"api/games/1{part}", None, ALL) for part in ("", "/chunks/0", "/analysis/1")),
    *((f"api/games/1/{part}", None, PLAYERS) for part in ("replay", "log")),
    *((f"api/uploads/{part}", None, OWN) for part in ("1", "1/file", "3", "3/file")),
    *((f"api/practice/1{p}", None, OWN) for p in ("", "/state", "/chunks/0", "/replay", "/log")),
    ("api/practice/1/analysis/1", None, OWN),
    ("api/uploads/999", None, (401, 404, 404, 404, 404)),
    *((f"api/{path}", None, ALL) for path in ("welcome", "starters/0")),
    ("api/host", None, HOST),
    ("api/analyst/search", None, (404, 101, 101, 101, 101)),
    ("api/analyst", {"type": "show", **LINE}, (404, 200, 200, 200, 200)),
    ("api/sign-in", b"", (401, 200, 200, 200, 200)),
    ("api/sign-out", b"", ALL),
    ("hand-in", form(("file", "bot.txt", b"text")), (401, 200, 200, 200, 403)),
    ("api/uploads/1/again", b"", (401, 200, 404, 404, 403)),
    ("api/practice", {"rivals": ["ann"]}, (401, 200, 200, 422, 403)),
    ("api/host/deadline", {"time": None}, HOST),
    ("api/host/retire", "nobody", (401, 403, 403, 403, 422)),
    ("api/host/people/9/renew", b"", HOST),
]


def own_page(site, path=""):
    extra = FORM if path == "hand-in" else UPGRADE if path.endswith("search") else {}
    return {"Origin": site.url.rstrip("/"), **extra}


def text_of(answer):
    if not answer.body.startswith(b"PK"):
        return f"{answer.headers}{answer.body.decode(errors='replace')}"
    with zipfile.ZipFile(io.BytesIO(answer.body)) as archive:
        return f"{answer.headers}{[*map(archive.read, archive.namelist())]}"


def test_the_walk_has_every_route():
    paths = [f"/{path}" for path, _, _ in WALK]
    for route in routes():
        assert any(map(route.regex.match, paths)), f"add {route.regex.pattern} to WALK"


def test_each_reader_gets_its_own_secrets_and_no_others(site):
    with reading_league(site.path) as store:
        of_league, of_game = store.plan.secret.key, str(next(store.games()).fixture.seed)
    secrets = [f"{kind}-of-{who}" for kind in ("stderr", "build", "file") for who in ("ann", "bob")]
    secrets += "id-of-", str(site.folder), of_league, of_game, *site.tokens.values()
    expected = {
        "visitor": set(),
        "ann": {"stderr-of-ann", "build-of-ann", "file-of-ann", of_game},
        "bob": {"stderr-of-bob", "build-of-bob", of_game},
        "cy": set(),
        "host": {*secrets} - {"file-of-bob", of_league, *site.tokens.values()},
    }
    for place, who in enumerate(READERS):
        seen = {}
        for path, body, statuses in WALK:
            answer = site.ask(who, path, body, own_page(site, path))
            assert answer.status == statuses[place], (who, path, answer.body)
            if path == "api/sign-in":
                del answer.headers["Set-Cookie"]
            if path and answer.status != 101 and not path.startswith("assets"):
                kinds = "application/json", "application/octet-stream", "text/plain"
                assert answer.headers.get_content_type() in kinds
                assert answer.headers["X-Content-Type-Options"] == "nosniff"
                assert answer.headers["Cache-Control"] == "no-store"
            text = text_of(answer)
            seen |= {secret: path for secret in secrets if secret in text}
        assert seen.keys() == expected[who], (who, seen)


def test_a_report_has_a_bots_facts_for_its_owner_and_the_games_for_the_host(site):
    found = {who: site.ask(who, "api/report/0").json()["parts"] for who in READERS}
    sources = {who: {part["source"] for part in parts} for who, parts in found.items()}
    assert sources.pop("host") == {"seat", "game", "bot"}
    assert sources.pop("ann") == {"seat", "bot"}
    assert list(sources.values()) == [{"seat"}] * 3
    assert found["ann"][1]["rows"][0]["group"].startswith("fact-of-ann")


def cookie_of(site, who):
    return site.ask(who, "api/sign-in", b"").headers["Set-Cookie"]


def test_another_origin_cannot_act_with_a_persons_cookie(site):
    before = kept(site)
    for who in "ann", "host":
        cookie = {"Cookie": cookie_of(site, who).partition(";")[0]}
        assert site.ask(None, "api/me", None, cookie).json()["role"] != "visitor"
        for path, body, _ in WALK:
            headers = own_page(site, path) | cookie
            origins = "http://rival.test", "null", f"http://127.0.0.1:{site.port + 1}"
            for origin in origins if body is not None or "Upgrade" in headers else ():
                assert site.ask(None, path, body, headers | {"Origin": origin}).status == 403, path
            del headers["Origin"]
            if body is not None:
                assert site.ask(None, path, body, headers).status == 403, path
                assert site.ask(None, path, None, headers).status == 405, path
    assert kept(site) == before


def test_another_host_name_gets_nothing(site):
    foreign = {"Host": f"rival.test:{site.port}", "Origin": f"http://rival.test:{site.port}"}
    for path, body, _ in WALK:
        assert site.ask("host", path, body, own_page(site, path) | foreign).status == 403, path


def test_a_token_is_in_no_file_log_or_referrer(site):
    assert {"HttpOnly", "SameSite=Lax"} <= {*cookie_of(site, "ann").split("; ")}
    page = site.ask(None, f"?token={site.tokens['ann']}")
    assert page.headers["Referrer-Policy"] == "same-origin"
    assert "script-src 'self';" in page.headers["Content-Security-Policy"]
    assert site.ask(None, f"api/me?token={site.tokens['ann']}").json()["role"] == "visitor"
    stored = b"".join(path.read_bytes() for path in site.path.rglob("*") if path.is_file())
    said = site.said().replace(f"#token={site.tokens['host']}", "", 1) + site.passed.stderr
    assert b"id-of-ann" in stored
    for token in site.tokens.values():
        assert token.encode() not in stored
        assert token not in said


def test_a_renewed_token_and_a_person_who_has_left_are_shut_out_at_once(site):
    cookie = {"Cookie": cookie_of(site, "gus").partition(";")[0]}
    link = site.ask("host", "api/host/people/7/renew", b"").json()
    assert site.ask(None, "api/me", None, cookie).json()["role"] == "visitor"
    assert site.hand_in("gus").status == 401
    site.tokens["gus"] = link.partition("#token=")[2]
    assert site.hand_in("gus").status == 200
    site.enrol(*(name for name in PEOPLE if name != "gus"))
    assert site.hand_in("gus").status == 401


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("../../results.sqlite", "results.sqlite"),
        ("..", "bot"),
        ("<b>;a=1\u2028é.html", "_b__a_1_é.html"),
        ("é" * 300 + ".py", "é" * 57 + ".py"),
    ],
)
def test_an_upload_comes_back_as_a_download_whatever_its_name(site, given, stored):
    upload = site.hand_in(MARKUP, b"<script>", given).json()
    assert (upload["entrant"], upload["name"]) == (MARKUP, stored)
    assert stored in [path.name for path in kept(site)]
    answer = site.ask("host", f"api/uploads/{upload['number']}/file")
    assert answer.body == b"<script>"
    assert answer.headers["Content-Type"] == "application/octet-stream"
    header = answer.headers["Content-Disposition"]
    assert re.fullmatch(r"attachment; filename\*=UTF-8''[\w%.]+", header, re.ASCII)


def test_a_folder_from_the_page_becomes_a_zip(site):
    body = form(("files", "bot/a.py", b"1"), ("files", "bot/lib/b.py", b""))
    number = site.ask("cy", "hand-in", body, FORM).json()["number"]
    with zipfile.ZipFile(io.BytesIO(site.ask("cy", f"api/uploads/{number}/file").body)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files == {"bot/a.py": b"1", "bot/lib/b.py": b""}


FILE = "file", "a.py", b"text"
MALFORMED = {
    "no form": (b"text", {"Content-Type": "text/plain"}, 415),
    "no body": (b"", FORM, 400),
    "no boundary": (b"text" * 100, FORM, 400),
    "no end": (form(FILE)[:-12], FORM, 400),
    "no end of a folder": (form(("files", "a", b"text"))[:-12], FORM, 400),
    "no file": (b"--cut--\r\n", FORM, 400),
    "another field": (form(("bot", "a.py", b"text")), FORM, 400),
    "two files": (form(FILE, FILE), FORM, 400),
    "one path twice": (form(*[("files", "a", b"")] * 2), FORM, 400),
    "long names": (form(*(("files", f"{n:3000}", b"") for n in range(400))), FORM, 413),
}


@pytest.mark.parametrize("fault", MALFORMED)
def test_a_malformed_upload_is_refused_and_leaves_nothing(site, fault):
    body, headers, status = MALFORMED[fault]
    before, answer = kept(site), site.ask("cy", "hand-in", body, headers)
    assert (answer.status, answer.headers.get_content_type()) == (status, "text/plain")
    assert answer.body
    assert kept(site) == before


@pytest.mark.parametrize("body", [b"{", b"\xff", b'{"x":' + b"[" * 60_000, b'{"rivals":[]}'])
def test_a_malformed_request_is_refused(site, body):
    assert site.ask("ann", "api/practice", body).status == 422


def test_a_refusal_comes_before_the_body_and_reaches_one_who_sends_on(site):
    too_long = {"Content-Length": requests.UPLOAD_BYTES + 1, "Expect": "100-continue"}
    with site.begin("cy", "POST /hand-in", FORM | too_long) as line:
        assert line.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 413"
        assert b"64 MB" in answer_on(line).body
    assert site.hand_in("nobody", bytes(20 << 20)).status == 401


def test_an_upload_of_untold_size_streams_to_the_disk_up_to_the_limit(site):
    def chunk(data):
        return b"%x\r\n%b\r\n" % (len(data), data)

    before, megabyte = kept(site), chunk(bytes(1 << 20))
    start = chunk(form(FILE)[:-12]) + 2 * megabyte
    with site.begin("cy", "POST /hand-in", FORM | {"Transfer-Encoding": "chunked"}, start) as line:
        wait_until(lambda: any(path.stat().st_size > 1 << 20 for path in {*kept(site)} - {*before}))
        for _ in range(80):
            line.sendall(megabyte)
        assert answer_on(line).status == 413
    assert kept(site) == before


def test_stalled_uploads_lock_nobody_out_and_leave_nothing(site):
    with ExitStack() as stack:
        stalled, headers = [], FORM | {"Content-Length": 9999}
        for count in range(1, 5):
            line = site.begin("dee", "POST /hand-in", headers, form(FILE)[:-12])
            stalled.append(stack.enter_context(line))
            wait_until(lambda count=count: len(unfinished(site)) == count)
        assert site.hand_in("dee").status == 200
        assert answer_on(stalled[0]).status == 429
    wait_until(lambda: not unfinished(site))
    assert len(site.ask("dee", "api/me").json()["own"]["uploads"]) == 1


def test_uploads_that_come_together_cannot_pass_the_hourly_limit(site):
    with opening_site(site.path) as database, database.transaction():
        for _ in range(requests.UPLOADS_AN_HOUR - 1):
            add_upload(database, "eve", "eve", time.time(), "a", "uploads/none", 1)
    body, count = form(FILE), len(kept(site))
    headers = FORM | {"Content-Length": len(body)}
    lines = [site.begin("eve", "POST /hand-in", headers, body[:-12]) for _ in range(4)]
    wait_until(lambda: len(unfinished(site)) == 4)
    for line in lines:
        line.sendall(body[-12:])
    assert sorted(answer_on(line).status for line in lines) == [200, 429, 429, 429]
    assert len(kept(site)) == count + 1
    done = bomber("submit", site.url, site.folder / "ann0", "--token", site.tokens["eve"])
    assert (done.returncode, "30 hand-ins an hour" in done.stderr) == (2, True)


def test_an_upload_counts_by_its_last_byte(site):
    body, before = form(FILE), kept(site)
    headers = FORM | {"Content-Length": len(body)}
    try:
        with site.begin("fay", "POST /hand-in", headers, body[:-12]) as line:
            wait_until(lambda: unfinished(site))
            site.ask("host", "api/host/deadline", {"time": time.time()}).json()
            line.sendall(body[-12:])
            assert b"deadline has passed" in answer_on(line).body
        assert kept(site) == before
        done = bomber("submit", site.url, site.folder / "ann0", "--token", site.tokens["fay"])
        assert (done.returncode, "deadline has passed" in done.stderr) == (2, True)
        site.ask("host", "api/host/deadline", {"time": time.time() + 999, "entrant": "fay"}).json()
        began = time.time()
        assert began < site.hand_in("fay").json()["arrived"] < time.time()
    finally:
        site.ask("host", "api/host/deadline", {"time": None})


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is absent")
def test_curl_hands_in_and_is_told_why_not(site):
    def curl(who, size):
        with (path := site.folder / "bot.zip").open("wb") as file:
            file.truncate(size)
        header = f"Authorization: Bearer {site.tokens[who]}"
        command = "curl", "-q", "--noproxy", "*", "-H", header, "-F", f"file=@{path}"
        return subprocess.check_output([*command, "-s", f"{site.url}/hand-in"], text=True)

    assert json.loads(curl("hal", 2 << 20))["size"] == 2 << 20
    assert curl("hal", 200 << 20) == "It is larger than the limit of 64 MB.\n"
    assert curl("host", 900 << 10).startswith("This is for entrants.")


def test_submit_says_by_its_exit_code_how_it_went(site):
    assert (site.passed.returncode, site.passed.stdout) == (0, "ann: version 1 is in\n")
    assert (site.failed.returncode, site.failed.stdout) == (1, "ann: version 2 failed\n")
    assert site.failed.stderr.count("build-of-ann") == 1
    with (large := site.folder / "large.bin").open("wb") as file:
        file.truncate(requests.UPLOAD_BYTES + 1)
    bot, token, nowhere = site.folder / "ann0", site.tokens["hal"], free_port()
    for url, path, given, code, words in [
        (site.url, bot, "twrong", 2, "no entrant with this token"),
        (site.url, large, token, 2, "limit of 64 MB"),
        (site.url, "absent", token, 2, "no such file"),
        (f"{site.url}elsewhere", bot, token, 2, "no such page"),
        (f"http://127.0.0.1:{nowhere}/", bot, token, 1, "refused"),
    ]:
        done = bomber("submit", url, path, "--token", given)
        assert (done.returncode, words in done.stderr) == (code, True), done.stderr


def test_submit_sends_no_token_to_a_proxy_without_tls(site):
    proxy = {"http_proxy": f"http://127.0.0.1:{free_port()}", "no_proxy": "", "NO_PROXY": ""}
    done = bomber("submit", site.url, site.folder / "ann0", env=ENV | proxy | {"BOMBER_TOKEN": "t"})
    assert "no entrant with this token" in done.stderr


def test_a_slow_replay_holds_up_only_its_own_reader(site):
    (path := site.path / "replays/000002.jsonl").unlink()
    os.mkfifo(path)
    with ExitStack() as stack:
        for _ in range(40):
            stack.enter_context(site.begin(None, "GET /api/games/2"))
        with open(wait_until(lambda: writer_of(path)), "wb"):
            for who, page in (None, "api/overview"), ("cy", "api/games/3"), ("cy", "api/me"):
                assert site.ask(who, page).status == 200
            assert site.hand_in("cy").status == 200
            for _ in range(MOST_WAITING):  # those that are given up leave the queue
                site.begin(None, "GET /api/games/2").close()
            assert site.ask(None, "api/me").status == 200
            last = stack.enter_context(site.begin(None, "GET /api/games/3"))
            assert site.ask(None, "api/me").status == 200
            path.unlink()
        assert answer_on(last).status == 200
    for part in "", "/replay":
        assert b"kept no more" in site.ask("ann", f"api/games/2{part}").body


def writer_of(pipe):
    with suppress(OSError):  # it has no reader yet
        return os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)


def test_answers_that_nobody_reads_do_not_pile_up(site):
    (site.path / "logs/000004.log").write_text("x" * (size := 20 << 20))
    with ExitStack() as stack:
        lines = []
        for _ in range(4):
            lines.append(stack.enter_context(site.begin("host", "GET /api/games/4/log")))
            lines[-1].recv(1, socket.MSG_PEEK)
        assert len(answer_on(lines[-1]).body) > size
        lines[0].settimeout(10)
        assert sum(map(len, iter(lambda: lines[0].recv(1 << 20), b""))) < size


def test_the_server_and_its_engine_keep_to_one_core(site):
    order = json.dumps(LINE | {"lines": 1}).encode()
    with site.begin("ann", "GET /api/analyst/search", UPGRADE | own_page(site)) as line:
        assert answer_on(line).status == 101
        line.sendall(bytes([0x81, 0x80 + len(order), 0, 0, 0, 0]) + order)
        assert line.recv(1) == b"\x81"
        threads = os.listdir(f"/proc/{site.server_pid()}/task")
    cores = set()
    for thread in threads:
        with suppress(ProcessLookupError):
            cores |= os.sched_getaffinity(int(thread))
    assert len(cores) == 1


def test_a_baseline_is_not_its_namesakes(site):
    site.ok("add", "base", "random", "--baseline")
    with opening_site(site.path) as database:
        database.execute("UPDATE people SET entrant = 'Base' WHERE name = 'hal'")
    site.until("hal", "api/opponents", lambda found: found[0]["is_baseline"])
    assert site.ask("hal", "api/me").json()["own"]["versions"] == []


def test_nobody_waits_for_a_slow_reading_once_there_is_an_earlier_one():
    may_end, values = threading.Semaphore(1), iter(range(1, 99))
    latest = Latest(lambda: may_end.acquire(timeout=30) and next(values), patience=0.01)
    assert [latest.get() for _ in range(3)] == [1, 1, 1]
    may_end.release()
    wait_until(lambda: latest.get() == 2)
