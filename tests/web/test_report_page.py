"""The report's page, and who gets which facts."""

import re

import pytest
from contest.contests import plan_of, summary_of
from contest.leagues import League, bot_text
from contest.test_report import HOSTILE, cave_games, rows_by, with_facts
from msgspec.structs import replace
from web.test_league_page import all_text

from bomber.contest.plan import Series
from bomber.contest.store.opening import reading, writing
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
    shown.filter(has_text="worse").get_by_role("link").first.click()
    page.locator(".game[data-turn]").wait_for()
    assert f"#game={row['worst_games'][0]}" in page.url


def test_an_export_has_the_games_facts_but_no_bots_and_none_that_tells_a_seed(cave, tmp_path, page):
    assert bomber("view", cave, "--export", tmp_path / "a.html").returncode == 0
    assert not re.search(r'key-\d|"mine"|"tokens"', "".join(all_text(tmp_path)))
    page.goto((tmp_path / "a.html").as_uri())
    page.get_by_role("link", name="Split by seat or fact").click()
    assert "worse" in page.locator(".groups tr", has_text="cave").inner_text()
    assert not page.locator(".groups a[href]").count()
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
