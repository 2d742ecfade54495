"""The analysis board, in Chromium."""

import re
from contextlib import contextmanager

import pytest

from harness import bomber, json_lines

expect = pytest.importorskip("playwright.sync_api").expect


def at_ply(page, ply):
    expect(page.locator(".analysis")).to_have_attribute("data-ply", str(ply))


def game_text(page):
    return page.get_by_label("Game", exact=True)


def test_variations_are_tried_promoted_deleted_and_kept_over_a_reload(page, serve):
    page.goto(serve("analyse", "--moves", "55 51 15").url)
    at_ply(page, 3)
    page.keyboard.press("e")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("1995")
    page.click("[data-move='59']")
    expect(game_text(page)).to_have_value("1. 55 51 2. 15 (2. 19 95 3. 59)")
    page.keyboard.type("11")
    expect(page.locator("#notice")).to_have_text("the move must be in board 9")
    page.errors.pop()  # the browser's report of that refusal
    page.get_by_role("button", name="Make main").click()
    expect(game_text(page)).to_have_value("1. 55 51 2. 19 (2. 15) 2... 95 3. 59")
    expect(page).to_have_url(re.compile(r"%282\.\+15%29"))
    page.reload()
    at_ply(page, 5)
    page.keyboard.press("e")
    for key in "ArrowLeft", "ArrowLeft", "ArrowDown", "Delete":
        page.keyboard.press(key)
    expect(game_text(page)).to_have_value("1. 55 51 2. 19 95 3. 59")
    at_ply(page, 2)
    game_text(page).fill("11")
    game_text(page).press("Enter")
    at_ply(page, 1)
    page.keyboard.type("uu")
    expect(game_text(page)).to_have_value("1. 55 51 2. 19 (2. 15) 2... 95 3. 59")


def test_nothing_typed_or_played_is_lost(page, serve):
    page.goto(serve("analyse", "--moves", "55, 51,", "--moves", "15.").url)
    at_ply(page, 3)
    for _ in range(6):
        page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Copy game")).to_be_focused()
    for key in "e", "Delete", "3", "Escape", "1", "9", "3", "Backspace", "9", "5":
        page.keyboard.press(key)
    expect(game_text(page)).to_have_value("1. 55 51 2. 19 95")
    page.keyboard.type("uuu")
    expect(game_text(page)).to_have_value("1. 55 51 2. 15")
    page.keyboard.type("yyy")
    expect(game_text(page)).to_have_value("1. 55 51 2. 19 95")

    game_text(page).fill("[11, 12]")
    page.click("[data-move='59']")
    at_ply(page, 5)
    expect(page).to_have_url(re.compile(r"95\.59"))
    page.reload()
    expect(game_text(page)).to_have_value("[11, 12]")
    page.get_by_label("Scoring").select_option("codingame")
    expect(game_text(page)).to_have_value('[Rules "codingame"]\n1. 11 12')
    page.keyboard.type("eu")
    expect(game_text(page)).to_have_value("1. 55 51 2. 19 95 3. 59")


def test_several_lines_deepen_and_can_be_played(page, serve):
    page.goto(serve("analyse").url)
    expect(page.locator(".engine-line")).to_have_count(3)
    progress = page.locator(".progress")
    expect(progress).not_to_have_text(progress.inner_text())
    page.get_by_label("Lines").select_option("5")
    expect(page.locator(".engine-line")).to_have_count(5)
    expect(page.locator(".cell.candidate")).to_have_count(4)
    page.locator(".steps").first.locator("button").nth(2).dispatch_event("click")
    at_ply(page, 3)


def test_a_bad_list_names_its_first_bad_move_and_loses_nothing(cut_off_page, serve):
    page = cut_off_page
    page.goto(serve("analyse", "--moves", "55").url)
    at_ply(page, 1)
    page.keyboard.press("e")
    game_text(page).fill("11, 12\n25 77 99")
    game_text(page).press("Enter")
    expect(page.locator(".game-text .bad")).to_have_text("move 4 (77): the move must be in board 5")
    expect(game_text(page)).to_have_value("11, 12\n25 77 99")
    expect(page.locator(".moves button")).to_have_text(["55"])


def test_remarks_outlast_loading_an_edit_and_a_reload(cut_off_page, serve):
    page = cut_off_page
    page.goto(serve("analyse").url)
    at_ply(page, 0)
    page.keyboard.press("e")
    text = '[Engine "mine"]\n{Club} 1. 55?! (1. 11 # or {this}\n) 1... 51 {<b>forced</b>}'
    game_text(page).fill(text)
    game_text(page).press("Enter")
    expect(page.locator(".remarks")).to_have_text("<b>forced</b>")
    expect(game_text(page)).not_to_be_focused()
    page.keyboard.type("15")
    page.wait_for_url(re.compile("at=55.51.15"))
    page.reload()
    expect(game_text(page)).to_have_value(f"{text} 2. 15")


def test_a_position_is_set_up_by_hand(cut_off_page, serve):
    page = cut_off_page
    page.goto(serve("analyse").url)
    at_ply(page, 0)
    page.get_by_text("Set up a position").click()
    for move in "55", "51":
        page.click(f"[data-move='{move}']")
    page.get_by_text("Done", exact=True).click()
    expect(page.locator(".editor .bad")).to_contain_text("X has 2 marks and O has 0")
    page.get_by_role("button", name="Clear").click()
    page.click("[data-move='11']")
    page.dblclick("[data-move='99']")  # in the editor both clicks count
    page.get_by_text("Done", exact=True).click()
    expect(page.locator(".editor .bad")).to_contain_text("was sent to board 1 and did not play")
    page.get_by_role("button", name="Cancel").click()
    page.get_by_text("Set up a position").click()
    for move in "55", "51":
        page.click(f"[data-move='{move}']")
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Put back").click()
    page.click("[data-move='51']")
    page.get_by_text("Done", exact=True).click()
    at_ply(page, 2)
    page.keyboard.type("15")
    position = "." * 30 + "O" + "." * 9 + "X" + "." * 40 + "1"
    expect(game_text(page)).to_have_value(f'[Position "{position}"]\n2. 15')


def test_a_replay_leads_to_the_board_whose_review_is_the_commands(page, serve, tmp_path):
    flags = "--nodes", 50, "--games", 1, "--seed", 1, "--max-turns", 16, "--workers", 1
    bomber("match", "u3t", "search", "random", *flags, "--out", tmp_path)
    u3t_replay = tmp_path / "replays/000001.jsonl"
    moves = json_lines(bomber("analyse", u3t_replay, "--json").stdout)
    flagged = [move for move in moves if move["judgement"] and not move["opening"]]
    assert flagged
    page.goto(serve("view", u3t_replay).url + "#turn=10")
    page.get_by_role("link", name="Analyse").click()
    at_ply(page, 14)
    page.keyboard.press("e")
    page.get_by_text("Review the game").click()
    wanted = [re.compile(f"{m['move']}.* {m['judgement']}: {m['best']} was") for m in flagged]
    expect(page.locator(".review button")).to_have_text(wanted, timeout=90_000)
    for side in "XO":
        expect(page.locator(f".tallies .{side}")).to_be_in_viewport()
    page.locator(".review button").first.click()
    at_ply(page, flagged[0]["ply"])


def click_cell(page, move, **how):
    """As a person does, who does not wait until the cell looks enabled."""
    page.click(f"[data-move='{move}']", force=True, **how)


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click(force=True)


@pytest.fixture
def slow_server(page):
    """Within it, the analyst's answers are held back."""
    holds = []
    # A route that is added later may miss the page's next request.
    page.route(
        "**/api/analyst", lambda route: holds[0].append(route) if holds else route.fallback()
    )

    @contextmanager
    def hold():
        holds.append([])
        with page.expect_request("**/api/analyst"):
            yield
        for route in holds.pop():
            route.fallback()

    return hold


def test_clicks_that_outrun_the_server_are_all_played(page, serve, slow_server):
    page.goto(serve("analyse", "--moves", "11 12 21 15 51 18").url)
    at_ply(page, 6)
    page.keyboard.press("e")
    expect(page.locator(".owner.O")).to_be_visible()
    with slow_server():
        page.keyboard.press("Home")
        for move in "19", "91":  # neither is legal in the position on show, whose board 1 is won
            click_cell(page, move)
        page.hover("[data-move='15']", force=True)
        page.mouse.down()  # on a mark, which is gone before the release
        at_ply(page, 6)
    at_ply(page, 2)
    page.mouse.up()
    expect(game_text(page)).to_have_value(re.compile(r"\(1\. 19 91 2\. 15\)"))


def test_buttons_that_outrun_the_server_wait_their_turn(page, serve, slow_server):
    page.goto(serve("analyse").url)
    at_ply(page, 0)
    page.keyboard.press("e")
    with slow_server():
        page.keyboard.type("55")
        for name in "Undo", "Redo", "Back a move":
            click_button(page, name)
        page.keyboard.type("1119")
        for name in "Make main", "Delete":
            click_button(page, name)
        page.get_by_label("Scoring").select_option("codingame")
    expect(game_text(page)).to_have_value('[Rules "codingame"]\n1. 11 (1. 55)')
    with slow_server():
        page.keyboard.type("15")
        click_button(page, "Set up a position")
        click_cell(page, "59")
    expect(page.locator(".cell .mark")).to_have_count(3)
    page.get_by_label("The board to play in").select_option("9")
    with slow_server():
        click_button(page, "Done")
        click_cell(page, "95")
    expect(game_text(page)).to_have_value(re.compile(r'X\.*9"\]\n2\.\.\. 95$'))


def test_space_and_the_review_wait_for_a_move_on_its_way(page, serve, slow_server):
    page.goto(serve("analyse").url)
    at_ply(page, 0)
    with slow_server():
        page.keyboard.type("55 ")
        click_button(page, "Review the game")
    expect(game_text(page)).to_have_value(re.compile(r"^1\. 55 5\d$"))
    page.keyboard.press("e")
    expect(page.locator(".tallies .O")).to_be_visible()


def test_a_double_click_is_one_move_and_a_click_that_is_no_move_says_why(page, serve):
    page.goto(serve("analyse").url)
    at_ply(page, 0)
    page.keyboard.press("e")
    click_cell(page, "55", click_count=2)
    page.hover("[data-move='54']", force=True)
    page.mouse.down(click_count=2)  # as a quick tap on the next cell counts
    page.mouse.up(click_count=2)
    at_ply(page, 2)
    expect(page.locator("#notice")).to_be_hidden()
    expect(page.get_by_role("button", name="11", disabled=True)).to_be_visible()
    click_cell(page, "11")
    expect(page.locator("#notice")).to_have_text("the move must be in board 4")
    page.errors.pop()  # the browser's report of that refusal


def test_keys_pressed_while_a_link_loads_follow_its_game(page, serve, slow_server):
    url = serve("analyse").url
    with slow_server():
        page.goto(f"{url}#analyse=55+51")
        page.wait_for_selector(".u3t")
        page.keyboard.type("e15r")
    expect(game_text(page)).to_have_value("1. 55 51 2. 15")
    expect(page.locator(".tallies .X")).to_be_visible()


def test_a_double_click_on_cancel_does_not_reach_undo(page, serve):
    page.goto(serve("analyse", "--moves", "55").url)
    at_ply(page, 1)
    page.keyboard.type("e51")
    for name in "Set up a position", "Cancel":
        page.get_by_role("button", name=name).click()
    page.get_by_role("button", name="Undo").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.keyboard.type("15")
    expect(game_text(page)).to_have_value("1. 55 51 2. 15")
