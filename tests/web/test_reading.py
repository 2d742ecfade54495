"""The page can be read on any screen and by keyboard, and keeps the reader's place."""

import json
import re
import sys

import pytest

from harness import bomber, start_bomber, wait_until

expect = pytest.importorskip("playwright.sync_api").expect

PHONE, SIDEWAYS = {"width": 390, "height": 760}, {"width": 844, "height": 390}
LONG = "a-very-long-name-that-two-bots-have-in-common-version-"
TALKER = """
import sys
for line in sys.stdin:
    if line.startswith("LEGAL"): move = line.split()[-1]
    if line.startswith("STOP turn"):
        if int(move) % 2: print("thinking\\nhard\\nabout it", file=sys.stderr, flush=True)
        print(f"START action\\n{move}\\nSTOP action", flush=True)
"""
# The names whose box is too small for them, or off the screen.
CUT_NAMES = """name => [...document.querySelectorAll("main *")]
  .filter(node => [...node.childNodes].some(child => child.data?.includes(name)))
  .flatMap(node => [node, node.parentElement, node.parentElement.parentElement])
  .filter(node => node.scrollWidth > node.clientWidth + 1 && !node.matches(".scroll"))
  .map(node => node.outerHTML)"""


def tournament(folder, bots, **settings):
    lines = [f"{key} = {json.dumps(value)}" for key, value in {"game": "u3t", **settings}.items()]
    for name, bot in bots.items():
        lines += "[[entrants]]", f"name = {json.dumps(name)}", f"bot = {json.dumps(bot)}"
    (folder / "t.toml").write_text("\n".join(lines))
    run = bomber("tournament", folder / "t.toml", "--workers", 1, "--out", folder / "run")
    assert run.returncode == 0, run.stderr
    return folder / "run"


def test_long_names_and_reasons_are_whole_on_a_phone_and_byes_are_shown(page, serve, tmp_path):
    bots = {f"{LONG}1": "random", f"{LONG}2": "random", f"{LONG}3": "frames:sh -c 'exit 3'"}
    url = serve("view", tournament(tmp_path, bots, format="swiss", rounds=3, games=2)).url
    page.set_viewport_size(PHONE)
    page.goto(url)
    expect(page.locator(".standings th", has_text="Byes")).to_have_count(1)
    expect(page.locator(".troubles")).to_contain_text("exited with code 3")
    expect(page.locator(".games")).to_contain_text("exited with code 3")
    for place, ready in ("#", ".games"), ("#game=1&turn=99", ".seats"):
        page.goto(url + place)
        expect(page.locator(ready)).to_contain_text(LONG)
        assert page.evaluate(CUT_NAMES, LONG) == []
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_cross_table_of_twelve_fits_and_back_returns_to_the_same_game(page, serve, tmp_path):
    run = tournament(tmp_path, {f"bot-{n}": "random" for n in range(12)}, games=2)
    page.goto(serve("view", run).url)
    expect(page.locator(".cross th")).to_have_count(14)
    assert page.locator(".cross").evaluate("t => t.offsetWidth <= t.parentElement.clientWidth")
    for rows in 100, 132:
        page.get_by_text("More games").click()
        expect(page.locator(".games tbody tr")).to_have_count(rows)
    link = page.locator("a[href='#game=121']")
    link.scroll_into_view_if_needed()
    top = link.bounding_box()["y"]
    link.click()
    expect(page.locator(".game")).to_be_visible()
    page.go_back()
    expect(link).to_be_focused()
    assert link.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_updates_keep_the_scroll_of_a_table_and_the_focus_on_a_name(page, serve, tmp_path):
    flags = "--games", 1_000_000, "--workers", 1, "--replays", "none", "--out", tmp_path / "run"
    page.set_viewport_size(PHONE)
    with start_bomber("match", "u3t", "search", "random", "--nodes", 2000, *flags) as run:
        try:
            wait_until((tmp_path / "run/results.sqlite-wal").exists)
            page.goto(serve("view", tmp_path / "run").url)
            name, box = (
                page.locator(".standings a", has_text="random"),
                page.locator(".scroll").first,
            )
            name.focus()
            box.evaluate("box => box.scrollLeft = 120")
            games = page.locator(".tiles b").first
            expect(games).not_to_have_text(games.inner_text())
            expect(name).to_be_focused()
            assert box.evaluate("box => box.scrollLeft") == 120
        finally:
            run.terminate()
            run.communicate()


def test_a_run_whose_every_game_failed_shows_why_with_the_replays(page, serve, tmp_path):
    bots = "frames:cat", "frames:cat"
    command = "match", "engine:sh -c 'echo oops >&2; exit 4'", *bots, "--games", 2, "--workers", 1
    assert bomber(*command, "--out", tmp_path).returncode == 1
    page.goto(serve("view", tmp_path).url)
    expect(page.locator("main")).to_contain_text("given up: every game failed")
    expect(page.locator(".games:visible tbody tr")).to_have_text([re.compile("code 4")] * 2)
    page.get_by_text("Watch").first.click()
    expect(page.locator(".log")).to_contain_text("oops")
    bomber("view", tmp_path, "--export", tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator("main")).to_contain_text("given up")
    expect(page.locator("main")).not_to_contain_text("oops")


def test_stepping_moves_nothing_and_each_control_keeps_its_keys(page, serve, tmp_path):
    (tmp_path / "talker.py").write_text(TALKER)
    bots = {"bot [v2] crash": f"frames:'{sys.executable}' talker.py", "other": "random"}
    page.goto(serve("view", tournament(tmp_path, bots, games=2)).url + "#game=1")
    expect(page.locator(".moves .opening")).to_have_count(4)
    expect(page.locator(".moves .number").nth(2)).to_have_text("3.")
    game, tops, logs = page.locator(".game"), set(), set()
    for turn in range(1, 17):
        page.keyboard.press("ArrowRight")
        expect(game).to_have_attribute("data-turn", str(turn))
        tops.add(page.locator(".moves").bounding_box()["y"])
        logs.update(page.locator(".log .said").all_inner_texts())
    assert (len(tops), logs) == (1, {"thinking", "hard", "about it"})

    move = page.locator(".moves button").nth(2)
    move.press("Enter")
    expect(game).to_have_attribute("data-turn", "3")
    expect(move).to_be_focused()
    page.get_by_label("On a turn").press(" ")
    expect(game).to_have_attribute("data-turn", "4")
    page.get_by_label("Speed").press("ArrowDown")
    expect(page.get_by_label("Speed")).to_have_value("2")
    expect(page.get_by_label("Speed")).to_be_focused()


@pytest.mark.parametrize("screen", [PHONE, SIDEWAYS])
def test_a_phone_shows_the_board_and_every_button_together(page, serve, screen):
    page.set_viewport_size(screen)
    page.goto(serve("play", "bomberman").url)
    for part in page.locator(".board canvas"), *map(page.locator(".pad button").nth, range(5)):
        expect(part).to_be_in_viewport(ratio=1)
    boxes = [button.bounding_box() for button in page.locator(".pad button").all()]
    assert len({(box["x"], box["y"]) for box in boxes}) == 5


def test_the_verdict_covers_nothing_and_choices_outlast_a_reload(page, serve, replay):
    page.emulate_media(reduced_motion="reduce")
    page.goto(serve("view", replay).url + "#turn=100")
    canvas = page.locator(".board canvas")
    expect(page.locator(".banner")).to_be_visible()
    board, banner = canvas.bounding_box(), page.locator(".banner").bounding_box()
    assert banner["x"] >= board["x"] + board["width"]
    with_blasts = canvas.evaluate("canvas => canvas.toDataURL()")
    page.keyboard.press("b")
    assert canvas.evaluate("canvas => canvas.toDataURL()") != with_blasts
    page.get_by_label("Light or dark").click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.get_by_label("Show where blasts will reach")).not_to_be_checked()
