"""A replay's page shows each thing in the turn in which it happened, and all of it."""

import sys

import pytest

from harness import bomber
from programs import GOOD, write_config

expect = pytest.importorskip("playwright.sync_api").expect

GAME = """
from bomber import GameState

class Many(GameState):
    seats = 14
    def __init__(self, seats, random): self.turn = 0
    def acting(self): return [self.turn % 3] if self.turn < 9 else []
    def view(self, seat): return "[Round 1][Pot: 2][Money: 99 99] " * 4 + "the end"
    def legal_moves(self, seat): return [1]
    def play(self, actions): self.turn += 1
    def scores(self): return [0.0004 * seat for seat in range(14)]
    def scene(self, seat):
        lines = [f"CIRCLE {seat} 0 0.4 {seat}" for seat in range(1, 15)]
        for y, colour in enumerate(["white", "black", "yellow", "#000080", "14"], 1):
            lines += f"RECT 0 {y} 4 1 {colour}", f"TEXT 0.2 {y} on it"
        return "\\n".join([*lines, "ROW \\u2764\\ufe0fx"])
"""
TALKER = """
import sys
moves = iter(["1", "zz"])
for line in sys.stdin:
    if line.startswith("STOP turn"):
        print(*(f"line {n}" for n in range(20)), sep="\\n", file=sys.stderr, flush=True)
        print(f"START action\\n{next(moves)}\\nSTOP action", flush=True)
"""
# From 0 to 255: how far each text is from its ground, and each shape or its outline from the page.
CONTRASTS = """() => {
  const level = (colour) => {
    const [red, green, blue, alpha = 1] = (colour.match(/[\\d.]+/g) ?? [0, 0, 0, 0]).map(Number);
    return alpha ? 0.3 * red + 0.59 * green + 0.11 * blue : null;
  };
  const page = level(getComputedStyle(document.querySelector(".drawing")).backgroundColor);
  return [...document.querySelectorAll(".picture > rect")].flatMap((rect) => {
    const { fill, stroke } = getComputedStyle(rect);
    const text = level(getComputedStyle(rect.nextSibling).fill);
    return [text - level(fill), (level(stroke) ?? level(fill)) - page].map(Math.abs);
  });
}"""


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    (folder / "game.py").write_text(GAME)
    (folder / "bot.py").write_text(TALKER)
    bots = f"frames:'{sys.executable}' bot.py", *["random"] * 13
    bomber("match", "game.py", *bots, "--games", 1, "--workers", 1, "--out", "run", cwd=folder)
    flags = "--export", "page.html", "--with-logs"
    assert bomber("view", "run/replays/000001.jsonl", *flags, cwd=folder).returncode == 0
    return (folder / "page.html").as_uri()


def test_an_illegal_move_is_told_in_its_turn_and_a_long_log_unfolds(many, page):
    page.goto(many)
    page.locator(".events button").click()
    expect(page.locator(".game")).to_have_attribute("data-turn", "4")
    expect(page.locator(".seat .action").first).to_have_text("zz")
    expect(page.locator(".log")).to_contain_text("illegal: 'zz'")
    is_whole = "log => log.scrollHeight <= log.clientHeight"
    assert not page.locator(".log").evaluate(is_whole)
    page.get_by_role("button", name="Show all").click()
    assert page.locator(".log").evaluate(is_whole)


def test_an_engines_refusal_is_told_in_the_turn_of_the_move(tmp_path, serve):
    engine = """
    frame(); send('settings')
    for turn in 1, 2, 3:
        for seat in 1, 2:
            send(f'turn {turn} {seat}', 1); frame()
        if turn == 1: send('fault 2', 'no such move')
    send('result', 'SCORES 1 0')
    """
    config = write_config(tmp_path, GOOD, GOOD, engine=engine)
    bomber("dispatch", config, "--replay", "game.jsonl", cwd=tmp_path)
    [mark] = serve("view", tmp_path / "game.jsonl").get("games/1")["about"]["marks"]
    assert (mark["turn"], mark["seat"], mark["status"]) == (1, 2, "illegal")


def test_every_colour_shows_and_no_two_seats_share_one(many, page):
    page.goto(many)
    discs = page.locator(".picture circle")
    expect(discs).to_have_count(14)
    assert len(set(discs.evaluate_all("all => all.map(c => getComputedStyle(c).fill)"))) == 14
    expect(page.locator(".picture .cell")).to_have_count(2)
    for theme in "light", "dark":
        page.evaluate("theme => { document.documentElement.dataset.theme = theme }", theme)
        assert min(page.evaluate(CONTRASTS)) > 35


def test_a_phone_shows_long_lines_whole_and_small_scores(many, page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(many + "#turn=9")
    expect(page.locator(".seat .kit").nth(1)).to_have_text("score 0.0004")
    assert page.locator(".frames pre").first.evaluate("pre => pre.scrollWidth <= pre.clientWidth")


def test_the_turn_of_a_death_keeps_its_action_and_time(table, page):
    served, client = table()
    client.sendall(b"bomb\n" + b"up\n" * 30)
    page.goto(served.url)
    page.get_by_text("Table 1").click()
    page.locator(".events button").first.click()
    seat = page.locator(".seat").first
    expect(seat.locator(".cause")).to_contain_text("its own bomb")
    expect(seat.locator(".action")).to_contain_text("up")
    expect(seat.locator(".meter")).to_be_visible()
