"""The report's page, and who gets which facts."""

import re
from itertools import chain

import pytest
from contest.contests import decided, plan_of, summary_of
from contest.leagues import League, bot_text
from contest.test_report import HOSTILE, cave_games, rows_by, with_facts
from msgspec.structs import replace
from web.test_league_page import all_text

from bomber.contest.plan import Parameter, Series, Tuning
from bomber.contest.schedules.fixtures import batches
from bomber.contest.stats.scoreboard import Scoreboard
from bomber.contest.stats.summary import summarize
from bomber.contest.store.opening import reading, writing
from bomber.contest.store.report import read_board
from bomber.games.external.engine.game import EngineGame
from bomber.replay.redaction import public_result
from bomber.web.entrant_export import EntrantSite
from bomber.web.export import export
from bomber.web.public import public_site
from bomber.web.stored import ContestSite
from harness import bomber


@pytest.fixture(scope="module")
def cave(tmp_path_factory):
    """A real match, whose games are given other results and facts."""
    folder = tmp_path_factory.mktemp("cave")
    summary_of("match", "u3t", "random", "random", "--games", 200, "--seed", 1, "--out", folder)
    with reading(folder) as store:
        plan, real = store.plan, list(store.games())
    with writing(folder, plan, print) as store, store.transaction():
        for game, made_up in zip(real, cave_games(100), strict=True):
            store.add(replace(game, result=made_up.result))
    return folder


def test_the_page_has_the_commands_figures_and_leads_to_the_worst_game(cave, serve, page):
    page.goto(serve("view", cave).url)
    page.get_by_role("link", name="Split by seat or fact").click()
    row = rows_by(cave, "map")["random", "cave"]
    shown = page.locator(".groups tr", has_text="cave")
    interval = f"{row['win_rate']:.1%} {row['win_rate_low95']:.1%} to {row['win_rate_high95']:.1%}"
    assert interval in shown.inner_text()
    assert "worse" in shown.inner_text()
    assert HOSTILE in page.locator(".groups").inner_text()
    assert "1,400" in page.locator(".tiles").inner_text()
    page.get_by_role("combobox").select_option(label="random#2")
    page.get_by_role("link", name="bot.map").click()
    page.get_by_role("cell", name="mine").wait_for()
    page.go_back()
    page.go_back()
    shown.filter(has_text="worse").locator("a.button").first.click()
    page.locator(".game[data-turn]").wait_for()
    assert f"#game={row['worst_games'][0]}" in page.url


def test_an_export_has_the_games_facts_but_no_bots_and_none_that_tells_a_seed(cave, tmp_path, page):
    assert bomber("view", cave, "--export", tmp_path / "a.html").returncode == 0
    assert not re.search(r'key-\d|"mine"|"tokens"', "".join(all_text(tmp_path)))
    page.goto((tmp_path / "a.html").as_uri())
    page.get_by_role("link", name="Split by seat or fact").click()
    assert "worse" in page.locator(".groups tr", has_text="cave").inner_text()
    assert not page.locator(".groups a.button").count()
    page.get_by_role("link", name="size").click()
    page.get_by_role("cell", name=re.compile(r"^\d+0 or more")).wait_for()


def test_a_match_on_one_seed_publishes_no_fact_of_its_game(tmp_path):
    with writing(tmp_path, plan_of(Series(2, game_seed=5), 2), print) as store:
        for game in cave_games(3):
            fixture = replace(game.fixture, seed=5, round=(game.fixture.number + 1) // 2)
            store.add(with_facts(replace(game, fixture=fixture), {"key": 5}, {}, {}))
    assert [part.name for part in public_site(ContestSite(tmp_path)).report(0).parts] == ["seat"]


def test_a_leagues_entrant_gets_its_own_facts_and_only_the_host_those_of_the_game(tmp_path):
    league = League(tmp_path)
    for name in "ann", "bob":
        (tmp_path / f"{name}.py").write_text(bot_text(says=f"FACT {name}s-name {name}s-value"))
        league.ok("add", name, f"{name}.py", "--no-check")
    league.ok("run", "--games", 2, "--workers", 1)
    with reading(league.path) as store:
        result = next(store.games()).result
    assert result.facts
    assert not public_result(result, [1, 2], {}).facts

    def words_in(site):
        (folder := tmp_path / site.identity).mkdir()
        (folder / "index.html").write_text(export(site), "utf-8")
        if isinstance(site, EntrantSite):
            site.write_files(folder)
        pattern = rf'"(\w+s-name|\w+s-value|{"|".join(result.facts)})"'
        return set(re.findall(pattern, "".join(all_text(folder))))

    whole = ContestSite(league.path)
    assert words_in(public_site(whole)) == set()
    assert words_in(ann := EntrantSite(league.path, "ann")) == {"anns-name", "anns-value"}
    assert [part.name for part in ann.report(0).parts] == ["seat", "anns-name"]
    assert [part.name for part in ann.report(1).parts] == ["seat"]
    assert {part.name for part in whole.report(1).parts} == {"seat", "bobs-name", *result.facts}


def test_a_tuning_shows_its_parameters_and_no_winner(tmp_path, page):
    plan = plan_of(Tuning(20, parameters=(Parameter("greed", 0, 5, 1),)), 2)
    board = Scoreboard(plan)
    with writing(tmp_path, plan, print) as store:
        for fixture in chain.from_iterable(batches(board)):
            greeds = [float(own["greed"]) for own in board.spsa.values(fixture)]
            store.add(game := decided(fixture, greeds))
            board.add(game)
    tuned = board.spsa.latest.tuned["greed"]
    assert tuned > 2
    show_export(page, tmp_path)
    page.get_by_role("heading", name=f"greed = {tuned:g}").wait_for()
    assert page.get_by_role("img", name="greed over the games").locator("polyline").count() == 1
    assert not re.search("winner|standings", page.inner_text(".summary"), re.I)


def test_a_game_for_one_is_compared_without_the_luck_of_its_seeds(tmp_path, page):
    plan = replace(plan_of(Series(20), 2, 1), game=EngineGame(("true",)), ranked_by="score")
    with writing(tmp_path, plan, print) as store:
        for fixture in chain.from_iterable(batches(Scoreboard(plan))):
            score = fixture.seed % 1000 + (10 + fixture.round % 2) * fixture.entrants[0]
            store.add(with_facts(decided(fixture, [1]), {}, {}, score=[score]))
    show_export(page, tmp_path)
    page.get_by_role("columnheader", name="Over the field").wait_for()
    lead, error = map(float, page.locator(".standings tbody td").nth(3).inner_text().split("±"))
    best = summarize(read_board(tmp_path)).standings[0]
    assert (lead, error) == pytest.approx((best.rating, best.error95), abs=0.5)


def show_export(page, folder):
    (folder / "a.html").write_text(export(public_site(ContestSite(folder))), "utf-8")
    page.goto((folder / "a.html").as_uri())
