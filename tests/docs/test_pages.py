import csv
import re
import runpy

import pytest

from bomber import run_match
from harness import ROOT, follow, linux_only, shell_blocks

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_page_that_the_source_names_exists():
    folders = "src", "cli", "training", "wheels", "benchmarks"
    files = [path for name in folders for path in (ROOT / name).rglob("*")]
    sources = [path.read_text() for path in files if path.suffix in (".py", ".pyi", ".pxi")]
    named = set(re.findall(r"docs/[\w/-]+\.md", "".join(sources)))
    assert len(named) > 5
    assert [page for page in named if not (ROOT / page).exists()] == []


@pytest.mark.parametrize(
    ("index", "folder"),
    [("README.md", "docs"), ("docs/maintainers/contributing.md", "docs/maintainers")],
)
def test_every_page_is_listed(index, folder):
    index = ROOT / index
    linked = {index.parent / link for link in re.findall(r"\]\(([^)#]+)\)", prose(index))}
    assert set((ROOT / folder).glob("*.md")) - linked - {index} == set()


def test_the_page_of_commands_is_current():
    page = runpy.run_path(str(ROOT / "docs/maintainers/commands.py"))["page"]()
    assert (ROOT / "docs/commands.md").read_text() == page, "run `make docs`"


@linux_only
def test_the_contest_works_as_written(tmp_path):
    commands, _ = shell_blocks("docs/host.md")
    follow(commands.replace('size = "15x13"', 'size = "15x13"\nmax_turns = 20'), tmp_path)
    with (tmp_path / "results" / "standings.csv").open(encoding="utf-8-sig") as file:
        standings = {row["name"]: (row["games"], row["faults"]) for row in csv.DictReader(file)}
    assert standings == dict.fromkeys(("baseline", "first", "second"), ("4", "0"))
    assert (tmp_path / "standings.html").exists()


def test_your_own_game_works_as_written(tmp_path):
    (commands,) = shell_blocks("docs/game-author.md")
    patient = re.sub(r"bomber check .*", r"\g<0> --startup-ms 60000", commands)
    follow(patient, tmp_path)
    assert (tmp_path / "mygame" / "game.html").exists()

    guide = (ROOT / "docs/game-author.md").read_text()
    (code,) = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    (tmp_path / "auction.py").write_text(code)
    result = run_match(str(tmp_path / "auction.py"), ["random"] * 6)
    assert (result.turns, result.reason) == (5, "scores")


def test_the_league_works_as_written(tmp_path):
    _, commands = shell_blocks("docs/host.md")
    follow(commands, tmp_path)
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as file:
        games = {row["name"]: int(row["games"]) for row in csv.DictReader(file)}
    assert (sorted(games), sum(games.values())) == (["alice", "baseline", "engine"], 24)
    assert len(list((tmp_path / "for-alice" / "replays").iterdir())) == games["alice"] > 0


def test_debugging_works_as_written(tmp_path):
    said = follow("".join(shell_blocks("docs/bot-author.md")), tmp_path)
    assert "seat" in said.lower()
    assert (tmp_path / "input.txt").read_text().startswith("u3tp")
