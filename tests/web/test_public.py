"""What a visitor is served, and what an export holds."""

import json
import re
import shutil
import sys
from urllib.parse import urlsplit

import pytest
from contest.leagues import League, bot_text
from contest.test_store import edit
from web.test_league_page import all_text

from bomber.web.stored import ContestSite
from harness import bomber, wait_until

SEED = 2**63 - 25
PRIVATE = r"ann-thinks|bob-gives-up|gave no answer|old class|\"seed\":\"?\d"
ROUTES = (
    *(
        "home",
        "overview",
        "results/all/0",
        "results/faulted/0/1",
        "results/scored/0/1/by/0/0",
        "games/1/analysis/1",
    ),
    *(f"entrants/{number}" for number in range(4)),
    *(f"games/{number}{part}" for number in range(1, 7) for part in ("", "/chunks/0")),
)


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """It has been moved since its games were played."""
    (folder := tmp_path_factory.mktemp("public") / "old class, 3b").mkdir()
    league = League(folder)
    (folder / "ann.py").write_text(bot_text(says="ann-thinks"))
    (folder / "bob/ai").mkdir(parents=True)
    (folder / "bob/ai/plan.py").write_text("import json\njson.loads('bob-gives-up')")
    (folder / "bob/bot.py").write_text(bot_text().replace("while True:", "import ai.plan\nif 1:"))
    (folder / "cy.py").write_text("pass")
    league.ok("add", "ann", "ann.py", "--no-check")
    league.ok("add", "bob", "bob", "--no-check")
    assert league.command("add", "cy", "cy.py").returncode == 1
    league.ok("run", "--games", 2, "--workers", 1)
    league.path = league.path.rename(folder.with_name("moved"))
    return league


@pytest.fixture(scope="module")
def crash(tmp_path_factory):
    """A match in which a bot, named by its absolute path, crashes."""
    (folder := tmp_path_factory.mktemp("crash") / "old class").mkdir()
    (folder / "bob.py").write_text("raise ValueError('bob-gives-up')")
    bot = f"frames:'{sys.executable}' '{folder / 'bob.py'}'"
    done = bomber(
        "match", "u3t", bot, "random", "--games", 2, "--workers", 1, "--out", folder / "run"
    )
    assert done.returncode == 0, done.stderr
    return folder / "run"


def sign_in(served):
    with served.open(f"/?{urlsplit(served.host_url).query}") as response:
        assert (response.status, response.headers["Location"]) == (303, "./")
        return {"Cookie": response.headers["Set-Cookie"].partition(";")[0]}


def secrets_in(served, **headers):
    texts = []
    for route in ROUTES:
        with served.open(f"/api/{route}", **headers) as response:
            texts.append(response.read().decode())
    for route in "overview", "games/1":
        with served.follow(route, **headers) as events:
            texts.append(json.dumps(next(events, None), separators=(",", ":")))
    return {
        found[:6] if "seed" in found else found for found in re.findall(PRIVATE, "".join(texts))
    }


def test_only_the_hosts_link_shows_a_leagues_secrets(league, serve):
    served = serve("view", league.path)
    host = sign_in(served)
    everything = {"ann-thinks", "gave no answer", "bob-gives-up", "old class", '"seed"'}
    assert secrets_in(served, **host) == everything
    assert secrets_in(served) == set()
    assert secrets_in(served, Cookie=host["Cookie"][:-1]) == set()
    assert served.get("games/1")["about"]["marks"][0]["text"] == "crashed"
    for key in "wrong", "", "%ff%C3%A9":
        with served.open(f"/?host={key}") as response:
            assert (response.status, response.headers["Set-Cookie"]) == (403, None)


@pytest.mark.parametrize("part", [".", "replays/000001.jsonl"])
def test_the_hosts_own_match_is_whole_only_on_loopback(crash, serve, part):
    everything = {"bob-gives-up", "old class", '"seed"'}
    assert secrets_in(serve("view", crash / part)) == everything
    served = serve("view", crash / part, "--host", "0.0.0.0")
    assert secrets_in(served, **sign_in(served)) == everything
    assert secrets_in(served) == set()
    assert "bob.py" in served.get("games/1")["about"]["players"][0]


def test_a_folder_turns_public_when_a_league_takes_its_place(league, crash, serve, tmp_path):
    served = serve("view", shutil.copytree(crash, tmp_path / "run"))
    assert served.get("home")["left_out"] is None
    shutil.rmtree(tmp_path / "run")
    assert served.get("home")["page"] == "waiting"
    shutil.copytree(league.path, tmp_path / "run")
    assert served.get("overview")["format"] == "league"
    assert secrets_in(served) == set()
    (tmp_path / "run/replays/000002.jsonl").write_text("damaged")
    for headers, names_it in ({}, False), (sign_in(served), True):
        with served.open("/api/games/2", **headers) as response:
            assert (response.status, str(tmp_path) in response.read().decode()) == (422, names_it)


def test_bots_with_folders_are_public_on_loopback_except_in_a_match(crash, serve, tmp_path):
    run = shutil.copytree(crash, tmp_path / "run")
    edit(run, "UPDATE run SET plan = json_set(plan, '$.entrants[0].cwd', 'bob')")
    assert not ContestSite(run).has_hand_ins
    edit(run, "UPDATE run SET plan = json_set(plan, '$.format.name', 'round-robin')")
    served = serve("view", run)
    assert secrets_in(served) == set()
    assert len(served.get("results/all/1")["games"]) == 2


def test_a_live_page_beyond_loopback_gives_no_reason_and_no_path(serve, card_game, tmp_path):
    (tmp_path / "<u>bot.py").write_text("raise SystemExit('bob-gives-up')")
    (tmp_path / "gate").touch()
    endings = {}
    for host in "127.0.0.1", "0.0.0.0":
        flags = "--view", "--view-host", host, "--view-wait"
        last = serve(*card_game, *flags).watch_to_the_end()
        assert last["about"]["ending"]
        endings[host] = json.dumps(last)
    for private in "bob-gives-up", str(tmp_path):
        assert [host for host, text in endings.items() if private in text] == ["127.0.0.1"]


@pytest.mark.parametrize(("host", "is_shown"), [("127.0.0.1", True), ("0.0.0.0", False)])
def test_play_beyond_loopback_keeps_an_opponents_output_for_the_hosts_replay(
    serve, tmp_path, host, is_shown
):
    bot = "frames:sh -c 'echo bob-$0 >&2' gives-up"
    served = serve("play", "u3t", bot, "--seat", 2, "--host", host, "--replay", tmp_path / "r")
    wait_until(lambda: served.get("games/1")["about"]["ending"])
    for route in "games/1", "games/1/chunks/0", "replay":
        with served.open(f"/api/{route}") as response:
            assert (response.status, b"bob-gives-up" in response.read()) == (200, is_shown)
    served.stop()
    assert "bob-gives-up" in (tmp_path / "r").read_text()


def test_the_page_says_that_it_is_public_until_the_hosts_link_is_opened(league, serve, page):
    from playwright.sync_api import expect

    served = serve("view", league.path)
    page.goto(served.url)
    expect(page.locator("header")).to_contain_text("Public view")
    page.get_by_role("link", name="Watch").first.click()
    expect(page.locator(".game")).to_have_attribute("data-turn", "0")
    expect(page.locator(".remarks")).to_have_text("bob: crashed")
    page.goto(f"{served.host_url}#game=1")
    expect(page.locator(".remarks")).to_contain_text("JSONDecodeError")
    expect(page.locator("#left-out")).to_be_hidden()
    assert "host=" not in page.url
    [cookie] = page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")


def test_a_seed_of_63_bits_is_shown_exactly(serve, page, tmp_path):
    flags = "--players", "idle,idle", "--seed", SEED, "--games", 1, "--max-turns", 2
    assert bomber("serve-tcp", *flags, "--replay", tmp_path / "game.jsonl").returncode == 0
    page.goto(serve("view", tmp_path / "game.jsonl").url)
    page.get_by_text(f"seed {SEED}", exact=True).wait_for()


def test_an_entrants_traceback_is_relative_to_its_folder_and_it_can_rerun(league, tmp_path):
    assert bomber("view", league.path, "--export", tmp_path, "--for", "bob").returncode == 0
    assert re.search(r'File "ai.plan\.py", line 2', (tmp_path / "logs/000001.log").read_text())
    text = "\n".join(each for each in all_text(tmp_path) if "<!doctype" not in each)
    assert "decoder.py" in text
    assert not re.search(rf"ann-thinks|old class|entries|{re.escape(sys.base_prefix)}/", text)
    bot = f"codingame:'{sys.executable}' '{league.folder / 'ann.py'}'"
    done = bomber("rerun", tmp_path / "replays/000001.jsonl.gz", bot, "--seat", 1)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("flags", "kept"), [((), set()), (("--with-logs",), {"bob-gives-up"})])
def test_a_replays_export_has_logs_only_if_asked_and_never_a_path(crash, tmp_path, flags, kept):
    replay = crash / "replays/000001.jsonl"
    assert bomber("view", replay, "--export", tmp_path / "a.html", *flags).returncode == 0
    found = re.findall("bob-gives-up|class/", "".join([*all_text(tmp_path)][1:]))
    assert set(found) == kept


def test_an_export_keeps_no_path_of_the_game_and_no_refused_answer(tmp_path):
    (folder := tmp_path / "old class").mkdir()
    assert bomber("new", "game", folder / "nim").returncode == 0
    league = League(tmp_path, folder / "nim/game.py")
    (tmp_path / "dee.py").write_text(
        "import sys\nfor line in sys.stdin:\n    if line.startswith('STOP turn'):\n"
        "        print('START action\\ndee-debugs\\nSTOP action', flush=True)"
    )
    league.ok("add", "ann", "random")
    league.ok("add", "dee", "dee.py", "--no-check")
    league.ok("run", "--games", 2, "--workers", 1)
    whole = (league.path / "replays/000001.jsonl").read_text()
    assert "dee-debugs" in whole
    assert "old class" in json.dumps(json.loads(whole.partition("\n")[0])["game"])
    league.ok("add", "ann", "random")
    out = tmp_path / "out"
    assert bomber("view", league.path, "--export", out, "--for", "ann").returncode == 0
    text = "".join([*all_text(out), league.ok("show", "--csv").stdout])
    assert not re.search("dee-debugs|old class", text)
    assert bomber("verify", out / "replays/000001.jsonl.gz").returncode == 0


def test_with_logs_is_refused_for_a_run(crash, tmp_path):
    done = bomber("view", crash, "--export", tmp_path / "a.html", "--with-logs")
    assert (done.returncode, "one replay" in done.stderr) == (2, True)
