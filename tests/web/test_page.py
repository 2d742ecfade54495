"""The page, in Chromium."""

import json
import re
import socket

import pytest

from harness import bomber

expect = pytest.importorskip("playwright.sync_api").expect


def at_turn(page, turn):
    expect(page.locator(".game")).to_have_attribute("data-turn", str(turn))


def picture(page):
    return page.locator(".board canvas").evaluate("canvas => canvas.toDataURL()")


def test_a_replay_is_scrubbed_stepped_played_and_linked(page, serve, replay):
    page.emulate_media(reduced_motion="reduce")
    page.goto(serve("view", replay).url + "#turn=70")
    at_turn(page, 70)
    linked = picture(page)
    page.get_by_label("Turn", exact=True).fill("31")
    at_turn(page, 31)
    assert picture(page) != linked
    for key, turn in ("ArrowRight", 32), ("Shift+ArrowRight", 42), ("Home", 0), ("End", 100):
        page.keyboard.press(key)
        at_turn(page, turn)
    expect(page.locator(".banner")).to_have_text("Draw")
    page.get_by_label("Turn", exact=True).fill("70")
    expect(page).to_have_url(re.compile("#turn=70$"))
    assert picture(page) == linked
    page.get_by_label("Speed").select_option("16")
    page.keyboard.press(" ")
    at_turn(page, 100)


def test_an_export_needs_nothing_else_and_keeps_bots_text_as_text(page, card_game, tmp_path):
    (tmp_path / "gate").touch()
    assert bomber(*card_game, "--replay", tmp_path / "game.jsonl").stdout == "2\n"
    export = "--export", tmp_path / "a.html", "--with-logs"
    assert bomber("view", tmp_path / "game.jsonl", *export).returncode == 0
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "a.html").as_uri() + "#turn=2")
    expect(page.locator(".frames pre").nth(1)).to_have_text("card-2-2 <b>bold</b>")
    expect(page.locator(".action").first).to_have_text("<i>wager</i>")
    expect(page.locator(".seat .name").first).to_contain_text("<u>bot.py")
    expect(page.locator(".log").first).to_contain_text("</script><img src=x onerror=alert(1)>")
    assert page.locator("main img, main u, pre b").count() == 0
    assert [url for url in requests if not url.startswith("data:")] == [page.url.split("#")[0]]


def test_a_live_table_is_watched_to_its_end(page, serve):
    flags = "--players", "tcp,idle", "--lockstep", "--turn-ms", 0, "--max-turns", 3
    served = serve("serve-tcp", "--port", 0, *flags, "--view")
    port = int(served.process.stderr.readline().rpartition(":")[2])
    page.goto(served.url)
    expect(page.locator("main")).to_contain_text("No game yet")
    with socket.create_connection(("127.0.0.1", port)) as client:
        page.get_by_text("Table 1").click()
        at_turn(page, 0)
        client.sendall(b"bomb\n")
        at_turn(page, 1)
        expect(page.locator(".action").first).to_have_text("hidden")
        client.sendall(b"\n\n")
        expect(page.locator(".banner")).to_have_text("Draw")
    page.get_by_label("Turn", exact=True).fill("1")
    expect(page.locator(".action").first).to_contain_text("bomb")


def test_a_whole_u3t_game_is_played_with_undo_and_hint_and_saved(page, serve, tmp_path):
    page.goto(serve("play", "u3t", "--level", 2, "--seed", 1).url)
    page.click("[data-move='55']")
    at_turn(page, 2)
    page.get_by_role("button", name="Undo").click()
    at_turn(page, 0)
    page.get_by_role("button", name="Hint").click()
    expect(page.locator(".cell.best")).to_have_count(1)
    turn = 0
    while not page.locator(".banner").is_visible():
        page.locator(".cell:enabled").first.dispatch_event("click")
        turn += 2
        page.wait_for_selector(f".game[data-turn='{turn}'], .banner:visible")
    # The engine comes to the last position only after it has searched all the others.
    expect(page.locator(".score")).to_have_text(re.compile("won|Draw"), timeout=90_000)
    with page.expect_download() as download:
        page.get_by_text("Save replay").click()
    verdict = json.loads(bomber("verify", download.value.path(), "--json").stdout)
    assert verdict["complete"]
    assert verdict["turns"] == page.locator(".moves button").count()


def test_bomberman_is_played_by_touch_on_a_phone(page, serve):
    page.set_viewport_size({"width": 390, "height": 760})
    page.goto(serve("play", "bomberman", "idle", "--turn-ms", 10).url)
    expect(page.locator(".banner")).to_have_text("Move to play")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_label("bomb", exact=True).click()
    expect(page.locator(".banner")).to_have_text("idle wins")
    expect(page.locator(".events")).to_contain_text("You were killed by your own bomb")
    page.keyboard.press("n")
    at_turn(page, 0)


def test_standings_lead_to_each_game_and_can_be_exported(page, serve, tmp_path):
    run = tmp_path / "run"
    flags = "--nodes", 500, "--games", 6, "--sprt", "0,5", "--workers", 1, "--json"
    played = bomber("match", "u3t", "search", "random", *flags, "--out", run)
    summary = json.loads(played.stdout.splitlines()[-1])
    record = "\N{EN DASH}".join(str(summary[key]) for key in ("wins", "draws", "losses"))
    page.goto(serve("view", run).url)
    expect(page.locator(".versus small").first).to_have_text(record)
    expect(page.locator(".games tbody tr")).to_have_count(6)
    page.get_by_text("Watch").nth(1).click()
    expect(page.locator(".seat .name")).to_have_text(["random", "search"])
    expect(page.locator(".score")).to_have_text(re.compile(r"\d\.\d\d"))
    bomber("view", run, "--export", tmp_path / "run.html")
    page.goto((tmp_path / "run.html").as_uri())
    expect(page.locator(".tiles")).to_contain_text(record)
    expect(page.locator(".llr polyline")).to_have_count(1)


def test_a_python_game_shows_each_seats_view_as_text(page, serve, tmp_path):
    assert bomber("new", "game", tmp_path).returncode == 0
    game = tmp_path / "game.py"
    game.write_text(game.read_text().replace("Connect Four", "<i>Four</i>").replace("YOU", "<b>"))
    flags = "--games", 2, "--workers", 1, "--out", tmp_path / "out"
    assert bomber("match", game, "random", "random", *flags).returncode == 0
    game.unlink()
    page.goto(serve("view", tmp_path / "out").url)
    page.get_by_text("Watch").first.click()
    at_turn(page, 0)
    expect(page.get_by_text("<i>Four</i>")).to_be_visible()
    expect(page.locator(".frames pre")).to_have_text(
        [re.compile("<b> X.LEGAL 1 2", re.S), re.compile("<b> O.$", re.S)]
    )
    page.keyboard.press("End")
    expect(page.locator(".banner")).to_be_visible()
    expect(page.locator(".frames pre").first).not_to_contain_text("LEGAL")
