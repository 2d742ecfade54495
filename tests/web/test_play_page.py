"""`bomber play` in Chromium: no move is doubled or lost, and each failure has its reason."""

import re
import sys

import pytest

from harness import wait_until

expect = pytest.importorskip("playwright.sync_api").expect

# Each seat in turn takes a number. Seat 0 taking 13 is a mistake in the game.
TAKING = """
from bomber import GameState
class Taking(GameState):
    may_pass = True
    def __init__(self, seats, random): self.taken = []
    def acting(self): return [len(self.taken) % 2] if len(self.taken) < 20 else []
    def view(self, seat): return f"seat {seat} after {len(self.taken)}"
    def legal_moves(self, seat): return [1, 2] if seat else [1, 2, 13]
    def play(self, actions): self.taken.append(1 / (actions.get(0) != 13))
    def scores(self): return [0, 0]
    def scene(self, seat): return f"TEXT 0 0 drawn {len(self.taken)}\\nCLICK 0 0 1 1 1"
"""
SAYING = """
from bomber import GameState
class Saying(GameState):
    def __init__(self, seats, random): self.said = []
    def acting(self): return [] if self.said[4:] else [0]
    def view(self, seat): return f"said {self.said}"
    def why_illegal(self, seat, action): return None if action.isalpha() else "letters only"
    def play(self, actions):
        self.said.append(actions[0])
        if actions[0].isupper(): self.disqualify(0, "no shouting")
    def scores(self): return [0, 0]
    def scene(self, seat): return "TEXT 0 0 hello\\nCLICK 0 0 1 1 hi"
"""
# From now on, a timer that a click sets runs out only when `runOut` is called.
HOLD_TIMERS = """() => {
  const usual = setTimeout;
  window.setTimeout = (call, ms) => {
    if (window.event?.type !== "click") return usual(call, ms);
    window.runOut = call;
    return -1;
  };
}"""


def at_turn(page, turn):
    expect(page.locator(".game")).to_have_attribute("data-turn", str(turn))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_double_click_is_one_move_and_the_past_and_a_failure_show(cut_off_page, serve, tmp_path):
    page = cut_off_page
    (tmp_path / "game.py").write_text(TAKING)
    served = serve("play", "game.py", cwd=tmp_path)
    page.goto(served.url)
    for turn, target in (2, button(page, "1")), (4, page.locator(".target")):
        target.hover()
        page.mouse.down()
        page.mouse.up()
        at_turn(page, turn)  # the bot has answered before the second click
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    button(page, "Pass").click()
    expect(page.locator(".frames pre")).to_have_text("seat 0 after 6")
    actions = [frame["acts"][0][2] for frame in served.get("games/1/chunks/0")[1::2]]
    assert (actions, page.errors) == (["1", "1", None], [])

    page.reload()
    button(page, "Back a turn").click()
    expect(page.locator(".frames pre")).to_have_text("seat 0 after 5")
    expect(page.locator(".picture")).to_have_text("drawn 5")
    expect(page.locator(".target, .moves button")).to_have_count(0)
    page.keyboard.press("Escape")
    button(page, "13").click()
    expect(page.locator(".problems pre")).to_contain_text(
        re.compile("game.py:9: .*ZeroDivisionError")
    )
    assert served.process.wait(30) == 1


def test_a_refused_text_stays_and_a_bot_that_cannot_start_says_why(cut_off_page, serve, tmp_path):
    page = cut_off_page
    (tmp_path / "game.py").write_text(SAYING)
    page.goto(
        serve("play", "game.py", f"frames:{sys.executable} -Sc 'import absent'", cwd=tmp_path).url
    )
    expect(page.locator(".problems pre")).to_contain_text("No module named 'absent'")
    field = page.get_by_label("Your move")
    for text, why in ("", "type a move first"), ("a1", "letters only"):
        field.fill(text)
        field.press("Enter")
        expect(page.locator("#notice")).to_have_text(why)
        expect(field).to_have_value(text)
    expect(button(page, "Pass")).to_have_count(0)
    field.fill("ab")
    page.reload()
    expect(field).to_have_value("ab")
    sent = []
    page.on("request", lambda request: sent.append(request.post_data or ""))
    field.evaluate("({ form }) => { form.requestSubmit(); form.requestSubmit(); }")
    expect(page.locator(".frames pre")).to_have_text("said ['ab']")
    expect(field).to_have_value("")
    page.locator(".picture .target").click()
    expect(page.locator(".frames pre")).to_have_text("said ['ab', 'hi']")
    assert sum('"ab"' in body for body in sent) == 1

    field.fill("AB")
    field.press("Enter")
    expect(page.locator(".refusal .bad")).to_have_text("Not played: no shouting")
    expect(field).to_have_value("AB")
    expect(field).to_be_focused()
    button(page, "Play “AB” anyway").click()
    expect(page.locator(".moves")).to_contain_text("The game is over")
    expect(page.locator(".refusal")).to_be_hidden()


def test_u3t_drops_a_stray_digit_and_gives_no_game_up_unasked(page, serve):
    page.goto(serve("play", "u3t", "--level", 2).url)
    at_turn(page, 0)
    page.get_by_label("Level").select_option("1")
    expect(page.locator(".seat .name").last).to_have_text("level 1")
    for key in "3", "Escape", "5", "5":
        page.keyboard.press(key)
    at_turn(page, 2)
    moves = page.locator(".moves button")
    played = moves.all_inner_texts()
    assert played[0] == "55"
    page.keyboard.press("u")
    at_turn(page, 0)
    page.keyboard.press("y")
    expect(moves).to_have_text(played)

    page.get_by_label("Level").select_option("2")
    expect(page.get_by_text("Next game:")).to_be_visible()
    page.evaluate(HOLD_TIMERS)
    button(page, "New game").click()
    page.evaluate("runOut()")
    button(page, "New game").dblclick()
    expect(moves).to_have_text(played)
    button(page, "Give up?").click()
    expect(page.locator(".seat .name").last).to_have_text("level 2")
    expect(page.get_by_text("Next game:")).to_be_hidden()
    expect(page.get_by_text("Save last game")).to_be_visible()


def test_a_double_click_in_u3t_is_one_move(page, serve):
    page.goto(serve("play", "u3t", "random").url)
    at_turn(page, 0)
    held = []
    page.route("**/api/play", lambda route: route.fallback() if held else held.append(route))
    page.dblclick("[data-move='55']")  # both clicks come while the cell is still free
    wait_until(lambda: page.title() and held)  # routes are heard only during a call
    held[0].fallback()
    at_turn(page, 2)
    page.keyboard.press("u")  # which is sent after any second move
    at_turn(page, 0)
    assert not page.errors


def test_bomberman_pauses_when_left_and_the_dead_may_skip_to_the_result(page, serve, tmp_path):
    (tmp_path / "teams.toml").write_text("teams = true\nfuse = 2")
    flags = "--rules", tmp_path / "teams.toml", "--turn-ms", 100, "--seed", 1
    served = serve("play", "bomberman", "idle", "idle", "idle", *flags)
    page.goto(served.url)
    expect(page.locator(".teams")).to_have_text("Your team12against34")
    page.keyboard.press("ArrowUp")
    wait_until(lambda: served.get("games/1")["about"]["turns"])
    page.reload()
    expect(page.locator(".banner")).to_have_text("Paused. Move to go on")
    page.keyboard.press(" ")
    button(page, "Skip to the result").click()
    expect(page.locator(".status")).to_contain_text("Draw at the turn limit")


def test_an_openspiel_action_shows_by_its_name(page, serve):
    pytest.importorskip("pyspiel")
    page.goto(serve("play", "openspiel:kuhn_poker").url)
    button(page, "Bet").click()
    at_turn(page, 2)
    expect(page.locator(".seat .action")).to_have_text(re.compile("Bet|Pass"))
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".seat .action")).to_have_text("Bet")
