import gzip
import json
import re
from base64 import b64decode

import pytest
from contest.leagues import League, bot_text
from contest.test_rankings import STAKES
from games.external.user_games import pile

from harness import bomber

CRASHER = bot_text(says="bob-thinks").replace("while True:", "for _ in range(3):")


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    league = League(folder := tmp_path_factory.mktemp("league"))
    (folder / "ann.py").write_text(bot_text(says="ann-thinks"))
    (folder / "bob.py").write_text(CRASHER + "sys.exit('bob-gives-up')")
    (folder / "bad.c").write_text("int main() { cy_wrote_this }")
    league.ok("add", "<i>ann", "ann.py", "--build", "echo ann-builds")
    league.ok("add", "bob", "bob.py", "--no-check", "--build", "echo bob-builds")
    assert league.command("add", "cy", "bad.c").returncode == 1
    league.ok("run", "--games", 4, "--workers", 1)
    return league


def all_text(folder):
    """Of every file, with what is packed in it."""
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        data = path.read_bytes()
        yield (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
        if carried := re.search(rb'id="answers">(.*?)</script>', data):
            for answer in json.loads(carried[1]).values():
                yield gzip.decompress(b64decode(answer)).decode()


@pytest.mark.parametrize(
    ("flags", "own"),
    [
        (("--export", "out/a.html"), set()),
        (("--export", "out/a.html", "--for", "<I>ANN"), {"ann-thinks", "ann-builds"}),
        (("--export", "out", "--for", "<i>ann"), {"ann-thinks", "ann-builds"}),
        (("--export", "out", "--for", "bob"), {"bob-thinks", "bob-builds", "bob-gives-up"}),
        (("--export", "out", "--for", "cy"), {"cy_wrote_this"}),
    ],
)
def test_an_export_holds_nobody_elses_output(league, tmp_path, flags, own):
    (tmp_path / "out").mkdir()
    done = bomber("view", league.path, *flags, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    text = "\n".join(all_text(tmp_path / "out"))
    assert set(re.findall(r"(?:ann|bob)-(?:thinks|builds|gives-up)|cy_wrote_this", text)) == own


def test_an_entrants_export_opens_at_its_page_and_its_replays_verify(league, tmp_path, page):
    assert bomber("view", league.path, "--export", tmp_path, "--for", "bob").returncode == 0
    assert "new or empty" in bomber("view", league.path, "--export", tmp_path, "--for", "cy").stderr
    assert len(list(tmp_path.glob("replays/*"))) == len(list(tmp_path.glob("logs/*"))) == 4
    assert bomber("verify", tmp_path / "replays" / "000001.jsonl.gz").returncode == 0
    page.goto((tmp_path / "index.html").as_uri())
    page.get_by_text("$ echo bob-builds").wait_for()
    page.get_by_role("link", name="Losses").click()
    page.get_by_role("link", name="Watch").first.click()
    page.locator(".game[data-turn]").wait_for()
    page.keyboard.press("End")
    page.get_by_text("bob-gives-up").first.wait_for()


def test_the_leaderboard_leads_to_a_loss_and_keeps_up(league, serve, page):
    from playwright.sync_api import expect

    page.goto(serve("view", league.path).url)
    names = page.locator(".standings td.name")
    expect(names).to_have_text(["<i>ann", "bob", "cy"])
    expect(page.locator(".history polyline")).to_have_count(2)
    page.get_by_role("link", name="4 crashed").click()
    expect(page.locator(".rivals td.name")).to_have_text(["<i>ann"])
    expect(page.locator(".games tbody tr")).to_have_count(4)
    page.get_by_role("link", name="Watch").first.click()
    expect(page.locator("#trail")).to_contain_text("Game 4")
    page.locator("#trail a").click()
    league.ok("add", "dee", "random")
    expect(names).to_have_text(["<i>ann", "bob", "dee", "cy"])


def test_older_games_come_a_page_at_a_time(tmp_path, serve):
    league = League(tmp_path)
    for name in "ab":
        league.ok("add", name, "random")
    league.ok("run", "--games", 120, "--workers", 1)
    served, numbers, before = serve("view", league.path), [], 0
    while before is not None:
        found = served.get(f"results/met/{before}/0/1")
        numbers += [game["fixture"]["number"] for game in found["games"]]
        before = found["next"]
    assert numbers == list(range(120, 0, -1))
    assert served.get("entrants/2") is None


def test_a_league_by_score_shows_scores_cuts_and_its_anchor(tmp_path, serve, page):
    from playwright.sync_api import expect

    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/game.py").write_text(
        STAKES
        + "    def acting(self): return [0, 1][len(self.stakes):][:1] or [0] * (self.cards[0] < 20)"
    )
    league = League(tmp_path, "rules/game.py", "--max-turns", 3, "--seed", 1)
    for name in "base", "ann", "base":
        league.ok("add", name, "random")
    league.ok("run", "--games", 60)
    summary = league.summary()
    page.goto(serve("view", league.path).url)
    expect(page.locator(".standings td.name").last).to_have_text("base (anchor)")
    expect(page.locator(".standings th").nth(2)).to_have_text("Mean score")
    expect(page.locator(".legend")).to_contain_text(f"{summary['cut']} games were cut")
    leader = summary["standings"][0]
    score = page.locator(".standings tbody td").nth(2).inner_text().split()[0]
    assert float(score) == pytest.approx(leader["mean_score"], abs=0.1)
    page.locator(".standings td.name a").first.click()
    expect(page.locator(".tiles")).to_contain_text(f"Mean score{score}")


def test_a_game_for_one_shows_scores_and_no_wins(tmp_path, serve, page):
    league = League(tmp_path, pile(tmp_path, "seats = 1"))
    for name in "ann", "bob":
        league.ok("add", name, "random")
    league.ok("run", "--games", 2)
    page.goto(serve("view", league.path).url)
    page.locator(".ending").get_by_text(re.compile(r"^score \d+$")).first.wait_for()
    assert "Drawn" not in page.locator(".standings").inner_text()
    page.get_by_role("link", name="Watch").first.click()
    page.locator(".game[data-turn]").wait_for()
    page.keyboard.press("End")
    page.locator(".banner").get_by_text(re.compile(r"^Score \d+$")).wait_for()
    assert not page.get_by_text("winner", exact=True).count()


def test_a_failed_hand_in_hides_no_results_and_its_log_is_for_the_host(
    league, tmp_path, serve, page
):
    from playwright.sync_api import expect

    league = league.copied_to(tmp_path)
    (tmp_path / "bob.py").write_text(CRASHER)
    assert league.command("add", "bob", "bob.py", "--build", "echo no-luck; exit 1").returncode == 1
    bomber("view", league.path, "--export", tmp_path / "bob.html", "--for", "bob")
    page.goto((tmp_path / "bob.html").as_uri())
    expect(page.locator(".tiles")).to_contain_text("0\N{EN DASH}0\N{EN DASH}4")
    expect(page.locator("main")).to_contain_text("A newer version was handed in, and failed.")
    page.get_by_role("link", name="Version 2").click()
    log = page.locator("[data-key='Build log']")
    expect(log).to_contain_text("no-luck")
    expect(page.locator(".tiles .card")).to_have_count(1)
    served, place = serve("view", league.path), page.url.partition("#")[2]
    assert "no-luck" not in json.dumps(served.get(place.replace("entrant=", "entrants/")))
    page.goto(f"{served.host_url}#{place}")
    expect(log).to_contain_text("no-luck")
