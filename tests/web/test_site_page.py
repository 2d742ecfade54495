"""A league's site, as its people meet it."""

import gzip
import io
import re
import sys
import zipfile

import pytest
from contest.leagues import League

from harness import bomber, json_lines, linux_only

pytestmark = linux_only

MARKUP = "<img src=x onerror=alert(1)>"
TEAM = "<b>Engines</b>"
PHONE = {"width": 360, "height": 740}

# It sleeps so that the league's endless games cost little, and fails once after each `trap`.
GAME = """
import os, time
from bomber import GameState

class Bids(GameState):
    def __init__(self, seats, random): self.bids = []
    def acting(self): return [0, 1][len(self.bids):][:1]
    def view(self, seat): return "BID"
    def legal_moves(self, seat): return range(9)
    def play(self, actions): self.bids += actions.values()
    def scores(self):
        time.sleep(0.5)
        if os.path.exists({trap!r}):
            os.remove({trap!r})
            raise ValueError("trapped")
        return self.bids
"""
DROP = """([name, size]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["(".repeat(size)], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def test_a_term_on_a_phone(tmp_path, serve, cut_off_page):
    from playwright.sync_api import expect

    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/game.py").write_text(GAME.format(trap=str(tmp_path / "trap")))
    league, page = League(tmp_path, "rules/game.py", "--move-ms", 20_000), cut_off_page
    league.ok("add", "dice", "random", "--baseline")
    (league.path / "rules.md").write_text(f"# Bids\n\nBid `high`.\n\n- {MARKUP}\n")
    others = "".join(f"Student {number},\n" for number in range(60))
    (tmp_path / "class.csv").write_text(f"name,team\n{MARKUP},{TEAM}\n{others}")
    token = json_lines(league.ok("enrol", "class.csv", "--json").stdout)[0]["token"]
    site = serve("league", "serve", league.path, "--port", 0, "--workers", 1)
    hosts_link = site.process.stderr.readline().split()[-1]
    page.set_viewport_size(PHONE)
    page.on("dialog", lambda dialog: dialog.accept())
    main, latest = page.locator("main"), page.locator("[data-key='Latest hand-in']")

    def sees(text, where=main):
        expect(where).to_contain_text(text)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert not page.locator("main img").count()

    def link(name, where=page):
        return where.get_by_role("link", name=name).first

    def button(name):
        return page.get_by_role("button", name=name, exact=True).first

    # A first visit, and the starter handed back as it is.
    page.goto(f"{site.url}#token={token}")
    sees(MARKUP, page.locator(".prose li").first)
    sees("Time for a move20 s")
    sees(MARKUP, page.locator("header"))
    assert page.url == f"{site.url}#rules"
    (zipped := tmp_path / "starter.zip").write_bytes(downloaded(page, link("Python")))
    link("My bot").click()
    page.locator("input[multiple]").set_input_files(zipped)
    sees("Version 1passed", latest)
    assert downloaded(page, link("starter.zip")) == zipped.read_bytes()

    # A folder, without what is made anew; then practice, with its stderr and its files.
    zipfile.ZipFile(zipped).extractall(tmp_path)
    bot = (folder := tmp_path / "starter") / "bot.py"
    saying = f"return print({MARKUP!r}, file=sys.stderr) or random"
    bot.write_text(bot.read_text().replace("return random", saying))
    (folder / "Cargo.toml").touch()
    (folder / "bot.toml").write_text('run = "python bot.py"')
    for name in ".git", "target", "data":
        (folder / name).mkdir()
        (folder / name / "file").touch()
    page.locator("input[webkitdirectory]").set_input_files(folder)
    sees("Version 2passed", latest)
    sent = zipfile.ZipFile(io.BytesIO(downloaded(page, link("hand-in.zip")))).namelist()
    assert [name for name in sent if name.endswith("/file")] == ["starter/data/file"]
    expect(page.locator("optgroup[label=Baselines] :checked")).to_have_text("dice")
    button("Play").click()
    page.locator(".game[data-turn]").wait_for()
    page.keyboard.press("ArrowRight")
    sees(MARKUP)
    assert MARKUP.encode() in gzip.decompress(downloaded(page, link("Replay")))
    assert MARKUP.encode() in downloaded(page, button("Log"))

    # Going back, one that is too large, and one that fails.
    link("My bot").click()
    button("Go back to it").click()
    sees(re.compile("Version 3passed.*starter.zip"), latest)
    page.evaluate(DROP, ["large.py", 64 << 20])
    sees("over the limit of 64 MB")
    page.evaluate(DROP, ["broken.py", 1])
    sees(re.compile("Version 4failed.*SyntaxError", re.S), latest)
    sees("Version 3playing")

    # The host finds who is missing, whose build fails, and why a game was void.
    (tmp_path / "trap").touch()
    page.goto(hosts_link)
    rows = page.locator("[data-key=Entrants] li")
    button("Nothing handed in · 60").click()
    expect(rows).to_have_count(50)
    page.get_by_label("Find a name").fill("student 59")
    expect(rows).to_have_count(1)
    page.get_by_label("Find a name").fill("")
    button("Build fails · 1").click()
    link("Log", rows).click()
    sees("SyntaxError", page.locator("[data-key='Build log']"))
    page.go_back()
    link("see why").click()
    sees("trapped")
    expect(page.locator(".games tbody tr")).to_have_count(1)
    page.go_back()

    # A deadline, an extension that has run out too, a new link, and retirement.
    button("Change").click()
    page.get_by_label("Deadline, in").fill("2020-01-02T03:04")
    button("Set").click()
    sees("DeadlinePassed")
    button("Close").click()
    button(f"Manage {TEAM}").click()
    page.get_by_label("Extension, in").fill("2020-02-03T04:05")
    button("Set").click()
    sees("until Feb 3", rows)
    button("Retire").click()
    sees("Retired · 1")
    button("Renew link").click()
    new_link = page.get_by_label("New link").input_value()
    button("Close").click()
    button("Sign out").click()
    link("Sign in").click()
    for text, then in (token, "does not work"), (new_link, "The deadline has passed"):
        page.get_by_label("Link or token").fill(text)
        page.keyboard.press("Enter")
        sees(then)
    sees(re.compile(r"RetiredVersion 3.*Feb 3, 2020, 4:05"))
    expect(button("Choose a folder")).to_be_hidden()


@pytest.mark.parametrize("game", ["bomberman", "u3t"])
def test_no_built_in_starter_holds_a_path_of_the_hosts(game):
    from bomber.games.registry import find_game, game_part

    starters = game_part(found := find_game(game), "introduction", found).starters
    assert len(starters) == 5
    for files in starters.values():
        assert "bot.toml" in files
        assert not [name for name, text in files.items() if sys.prefix in text]


def test_the_hosts_starter_leaves_out_links_and_litter(tmp_path, serve):
    league = League(tmp_path)
    (league.path / "starter/.git").mkdir(parents=True)
    for name in "starter/bot.py", "starter/.git/config", "secret":
        (league.path / name).write_text(name)
    (league.path / "starter/linked").symlink_to(league.path / "secret")
    site = serve("league", "serve", league.path, "--port", 0, "--workers", 1)
    assert site.get("welcome")["starters"] == ["starter"]
    with site.open("/api/starters/0") as answer:
        assert zipfile.ZipFile(io.BytesIO(answer.read())).namelist() == ["starter/bot.py"]
    assert site.get("starters/1") is None


def test_an_export_carries_none_of_the_sites_code(replay, tmp_path):
    assert bomber("view", replay, "--export", tmp_path / "game.html").returncode == 0
    modules = re.findall(r'"(\w+)\.js":', (tmp_path / "game.html").read_text())
    assert "main" in modules
    assert not [name for name in modules if name.startswith("site")]
