"""Every count leads to just the games that it counts, and no export is short in silence."""

import random
import re
import shutil
import socket

import pytest
from contest.leagues import League
from web.test_count_lists import fill

from bomber.contest.plan import Fixture, GameRecord, RoundRobin
from bomber.contest.store.opening import editing_league, reading
from bomber.match.result import PlayerResult, Result
from bomber.web import entrant_export, exported_lists, stored
from bomber.web.export import export
from bomber.web.http.server import serving
from bomber.web.public import public_site
from harness import bomber

expect = pytest.importorskip("playwright.sync_api").expect

NAMES = "ann", "bob", "cy"
CHANCY = """
from bomber import GameState

class Chancy(GameState):
    simultaneous = True
    def __init__(self, seats, random): self.is_over, self.random = False, random
    def acting(self): return [] if self.is_over else [0, 1]
    def view(self, seat): return "GO"
    def legal_moves(self, seat): return [1]
    def play(self, actions): self.is_over, self.score = True, self.random.randrange(3)
    def scores(self): return [self.score, 1]
"""


def made_up_game(number, dice):
    entrants, winner = tuple(dice.sample(range(3), 2)), dice.choice([None, 1, 2])

    def player(seat):
        rank = 1 if winner in (None, seat) else 2
        status = dice.choice(["ok", "crashed", "illegal"]) if rank == 2 else "ok"
        return PlayerResult(seat, NAMES[entrants[seat - 1]], rank, status, dice.choice([0, 0, 10]))

    result = Result(
        winner,
        9,
        "winner" if winner else ("draw", "max_turns")[number % 2],
        1,
        (player(1), player(2)),
    )
    error = dice.choice([None] * 9 + ["it failed"])
    has_result = not error or dice.random() < 0.5
    fixture = Fixture(number, number, 1, entrants)
    return GameRecord(fixture, result if has_result else None, error)


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    league, dice = League(tmp_path_factory.mktemp("counts")), random.Random(3)
    for name in NAMES:
        league.ok("add", name, "random")
    with editing_league(league.path) as store, store.transaction():
        for number in range(1, 61):
            store.add_game(made_up_game(number, dice))
    return league.path


def check_counts(page, row, name):
    """Follows each count in this row of the standings. Gives the titles of the lists."""
    links = row.locator("td:not(.name) a[href]")
    links.first.wait_for()
    counts = links.evaluate_all("links => links.map(a => [a.textContent, a.href])")
    rows, titles = page.locator(".games tbody tr"), []
    for words, address in counts:
        page.goto(address)
        tab = page.locator(".tabs [aria-current]")
        expect(tab).to_have_attribute("href", address[address.index("#") :])
        title, number = tab.inner_text().split(" · ")
        assert number == words.split()[0]
        if title == "Missed deadlines":
            expect(rows).to_have_count(int(number) // 10)
        else:
            expect(rows).to_have_count(int(number))
        expect(rows.filter(has_not_text=name)).to_have_count(0)
        if ending := {"Wins": "won", "Draws": "draw", "Losses": "lost"}.get(title):
            expect(page.locator(".ending")).to_have_text([re.compile(f"^{ending}")] * int(number))
        titles.append(title)
    return titles


def test_each_count_of_a_league_leads_to_as_many_games(made_up, serve, page):
    page.goto(serve("view", made_up).url)
    for words, ending in ("cut at the limit", "at the turn limit"), ("more scored", "failed"):
        link = page.get_by_role("link", name=words)
        number = int(link.inner_text().split()[0])
        link.click()
        expect(page.locator(".ending")).to_contain_text([ending] * number)
        expect(page.locator(".ending")).to_have_count(number)
    titles = check_counts(page, page.locator(".standings tr", has_text="bob"), "bob")
    assert sorted(titles) == [
        *("Draws", "Faults (crashed)", "Faults (illegal)", "Losses", "Missed deadlines"),
        *("Scored games", "Void games", "Wins"),
    ]


def test_each_count_of_a_match_leads_to_as_many_games(tmp_path, serve, page):
    (tmp_path / "game.py").write_text(CHANCY)
    flags = "--games", 12, "--seed", 1, "--workers", 1, "--out", "run"
    assert bomber("match", "game.py", "random", "random", *flags, cwd=tmp_path).returncode == 0
    page.goto(serve("view", tmp_path / "run").url)
    titles = check_counts(page, page.locator(".standings tr", has_text="random#2"), "random#2")
    assert titles == ["All games", "Wins", "Draws", "Losses"]


def test_repeats_records_and_a_reports_groups_lead_to_their_games_in_an_export_too(
    tmp_path, serve, page
):
    fill(tmp_path, RoundRobin(8), 3, 2)
    (tmp_path / "a.html").write_text(export(public_site(stored.ContestSite(tmp_path))), "utf-8")

    def follow(link, title):
        number = int(link.inner_text().split()[0])
        link.click()
        expect(
            page.get_by_role("heading", name=re.compile(f"{title}.* · {number}"))
        ).to_be_visible()
        expect(page.locator(".games tbody tr")).to_have_count(number)

    for url in serve("view", tmp_path).url, (tmp_path / "a.html").as_uri():
        page.goto(url)
        follow(page.get_by_role("link", name="only repeat others"), "Repeats")
        follow(page.locator(".standings a[href$=repeated]").first, "bot. · Repeats")
        follow(page.locator(".tiles b a"), "Scored games")
        follow(page.locator(".versus a[href$=behind]").first, "Games behind bot")
        page.get_by_role("link", name="Split by seat or fact").click()
        page.get_by_role("link", name="map").click()
        follow(page.locator(".groups tr", has_text="(none)").locator("a.count").first, "with map")
        page.goto(re.sub(r"row=\d+", "row=99", page.url))  # as when new groups have moved it
        expect(page.get_by_role("heading", name="with map (none)")).to_be_visible()


def test_a_long_run_is_searched_in_parts_until_its_count_is_found(tmp_path, page, monkeypatch):
    flags = "--games", 80, "--max-turns", 44, "--seed", 2, "--workers", 1, "--out", tmp_path
    assert bomber("match", "u3t", "random", "random", *flags).returncode == 0
    with reading(tmp_path) as store:
        games = list(store.games())
    cut = [str(game.fixture.number) for game in games if game.result.reason == "max_turns"]
    won = [game.fixture.number for game in games if game.result.winner]
    won = [n for n in won if games[n - 1].fixture.entrants[games[n - 1].result.winner - 1] == 0]
    assert len(cut) > 60
    assert 1 < won[-1] < 70
    monkeypatch.setattr(stored, "_SEARCH_SECONDS", -1)
    numbers, asked = page.locator(".games tbody td:first-child"), []

    def note(request):
        asked.extend(re.findall(r"results/won/(\d+)", request.url))

    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        serving(stored.ContestSite(tmp_path), listener, "127.0.0.1"),
    ):
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        page.on("request", note)
        page.goto(f"{url}#bots=0&games=won")
        expect(numbers).to_have_text([*map(str, won)])
        expect(page.get_by_text("Looking…")).to_be_hidden()
        page.remove_listener("request", note)
        assert max(map(int, asked)) == won[-1]
        monkeypatch.undo()
        page.get_by_role("link", name="cut at the limit").click()
        page.get_by_role("button", name="More games").click()
        expect(numbers).to_have_text(cut)
        expect(page.get_by_role("button", name="More games")).to_be_hidden()
        page.goto("about:blank")


def test_a_bot_in_several_seats_is_not_told_that_it_lost_a_win(tmp_path, serve, page):
    flags = "--seats", 4, "--games", 8, "--seed", 1, "--workers", 1, "--out", tmp_path
    assert bomber("match", "bomberman", "random", "simple", *flags).returncode == 0
    page.goto(serve("view", tmp_path).url + "#bots=1&games=won")
    expect(page.locator("main")).to_contain_text("It takes 3 seats in a game")
    expect(page.locator(".ending").filter(has_not_text=re.compile(r"^seat \d won"))).to_have_count(
        0
    )


def test_an_export_says_that_its_list_is_cut(made_up, tmp_path, page, monkeypatch):
    monkeypatch.setattr(exported_lists, "LISTED_GAMES", 2)
    (tmp_path / "a.html").write_text(export(entrant_export.EntrantSite(made_up, "ann")), "utf-8")
    page.goto((tmp_path / "a.html").as_uri())
    note = page.get_by_text("This export holds only").inner_text()
    expect(page.locator(".games tbody tr")).to_have_count(int(re.search(r"\d+", note)[0]))


def test_an_export_names_each_replay_that_it_lacks(tmp_path, page):
    league = League(tmp_path)
    for name in "ann", "bob":
        league.ok("add", name, "random")
    league.ok("run", "--games", 6)
    gone, cut, damaged, other, *whole = sorted(league.path.glob("replays/*.jsonl"))
    gone.unlink()
    cut.write_text("".join(cut.read_text().splitlines(True)[:9]))
    damaged.write_text(damaged.read_text().replace('"turn":5,', '"turn":5'))
    shutil.copy(whole[0], other)
    for out in "ann", "ann.html":
        done = bomber("view", league.path, "--export", out, "--for", "ann", cwd=tmp_path)
        assert re.findall(r"warning: .* game (\d): ", done.stderr) == ["1", "2", "3", "4"]
    assert [path.stem for path in sorted(tmp_path.glob("ann/replays/*"))] == [p.name for p in whole]
    page.goto((tmp_path / "ann.html").as_uri())
    expect(page.get_by_role("alert")).to_contain_text("lacks the replay of games 1, 2, 3, 4.")
    expect(page.get_by_role("link", name="Watch")).to_have_count(2)
    assert "is cut off" in bomber("view", cut, "--export", tmp_path / "cut.html").stderr
