"""Scenes in the page, and a person in a game that has no board of its own there."""

import json
import sys

import pytest

from harness import bomber, wait_until
from programs import GOOD, write_config

expect = pytest.importorskip("playwright.sync_api").expect

SCENES = """
frame(); send('settings')
send('scene', 'ROW X.#', 'PIECE X 2', 'TEXT 0 1 <script>alert(1)</script>', 'CARD 0 2 first')
send('turn 1 1', 1); frame()
while not os.path.exists('gate'): time.sleep(0.01)
send('scene', 'CARD 0 2 last'); send('result', 'SCORES 2.5')
"""


@pytest.fixture
def starters(tmp_path):
    for kind in "game", "engine":
        assert bomber("new", kind, tmp_path / kind).returncode == 0
    return tmp_path


def test_an_export_draws_each_turns_scene_and_keeps_its_text_text(tmp_path, page):
    (tmp_path / "gate").touch()
    bomber("dispatch", write_config(tmp_path, GOOD, engine=SCENES), "--replay", "r", cwd=tmp_path)
    assert bomber("view", "r", "--export", "page.html", cwd=tmp_path).returncode == 0
    page.goto((tmp_path / "page.html").as_uri())
    expect(page.locator(".picture text")).to_have_text(["<script>alert(1)</script>", "first"])
    expect(page.locator(".picture circle")).to_have_attribute("fill", "#ff6f9f")
    page.keyboard.press("End")
    expect(page.locator(".picture text")).to_have_text(["last"])
    expect(page.locator(".seat")).to_contain_text("score 2.5")


def test_a_live_game_shows_its_scene_though_its_frames_are_secret(tmp_path, serve, page):
    served = serve("dispatch", write_config(tmp_path, GOOD, engine=SCENES), "--view", cwd=tmp_path)
    page.goto(served.url)
    expect(page.locator(".picture")).to_contain_text("first")
    expect(page.locator(".frames")).to_be_hidden()
    (tmp_path / "gate").touch()
    expect(page.locator(".picture")).to_contain_text("last")


def test_a_person_plays_a_python_game_by_clicks_and_buttons(starters, serve, page):
    page.goto(serve("play", starters / "game/game.py", "--seed", 1).url)
    expect(page.locator(".picture circle")).to_have_count(2)
    page.locator(".picture .target").nth(6).click()
    expect(page.locator(".picture circle")).to_have_count(4)
    page.get_by_role("button", name="1", exact=True).click()
    expect(page.locator(".picture circle")).to_have_count(6)


def test_a_person_sees_only_their_own_seat_until_the_game_is_over(starters, serve):
    bot = "frames:sh -c 'echo my-secret-plan >&2; exec \"$0\" bot.py' " + sys.executable
    served = serve("play", f"engine:{sys.executable} engine.py", bot, cwd=starters / "engine")

    def own_view():
        return served.get("games/1")["controls"]["own_view"]

    for card in range(1, 10):
        wait_until(lambda card=card: own_view()["is_asked"] and own_view()["legal"][0] == str(card))
        faces = [shape[3] for shape in own_view()["picture"] if shape[0] == "CARD"]
        assert faces.count("?") == 10 - card
        chunk = served.get("games/1/chunks/0")
        assert chunk[-1]["picture"] == own_view()["picture"]
        assert [shape[-1] for shape in chunk[0]["picture"]].count("?") == 9
        told = json.dumps([chunk, served.get("games/1")["about"]])
        assert [word for word in ("LEGAL", 'my-secret-plan"') if word in told] == []
        assert all(len(frame["views"]) == 1 for frame in chunk)
        assert served.open("/api/replay").status == 404
        press = {"type": "press", "turn": served.get("games/1")["controls"]["turn"]}
        assert served.command(**press, action="0") == (422, "'0' is not a legal move")
        assert served.command(**press, action=str(card))[0] == 200
    ending = wait_until(lambda: served.get("games/1")["about"]["ending"])
    assert [player["moves"] for player in ending["players"]] == [9, 9]
    (starters / "saved").write_bytes(served.open("/api/replay").read())
    assert bomber("verify", starters / "saved").returncode == 0


def test_a_turn_that_lists_no_moves_takes_typed_ones(tmp_path, serve, page):
    config = write_config(tmp_path, GOOD)
    engine, bot = config.read_text().splitlines()
    page.goto(serve("play", f"engine:{engine}", f"frames:{bot}", cwd=tmp_path).url)
    page.get_by_label("Your move").fill("north 3")
    page.keyboard.press("Enter")
    wait_until(lambda: (tmp_path / "heard").read_text().startswith("1 north 3\n"))


def test_a_turn_that_is_handed_out_early_comes_with_its_scene(tmp_path, serve):
    engine = """
    frame(); send('settings')
    for seat in 1, 2:
        send(f'scene {seat}', f'TEXT 0 0 for {seat}'); send(f'turn 1 {seat}', 'LEGAL a')
    time.sleep(99)
    """
    engine, bot = write_config(tmp_path, "time.sleep(99)", engine=engine).read_text().splitlines()
    served = serve("play", f"engine:{engine}", f"frames:{bot}", "--seat", 2)
    wait_until(lambda: served.get("games/1")["controls"]["own_view"]["is_asked"])
    assert served.get("games/1")["controls"]["own_view"]["picture"] == [["TEXT", 0, 0, "for 2"]]
