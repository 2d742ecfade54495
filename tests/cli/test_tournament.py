import csv
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from contest.contests import AUCTION, BIDDER, bidder, summary_of, untimed

from harness import bomber


def write_tournament(directory, bots, **settings):
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    for name, bot in bots.items():
        lines += ["[[entrants]]", f"name = {json.dumps(name)}", f"bot = {json.dumps(bot)}"]
    (directory / "t.toml").write_text("\n".join(lines))
    return directory / "t.toml"


def points(summary):
    return [(row["name"], row["points"]) for row in summary["standings"]]


@pytest.mark.parametrize("sandbox", [(), ("--no-sandbox",)])
def test_a_class_of_folders_is_ranked_and_those_that_do_not_start_forfeit(tmp_path, sandbox):
    for name in "ann", "bob lee", "empty", "void":
        (tmp_path / "class" / name).mkdir(parents=True)
    for name, bid in ("ann", 1), ("bob lee", 2):
        shutil.copy(BIDDER, tmp_path / "class" / name)
        (tmp_path / "class" / name / "run.sh").write_text(f"exec ./bidder.sh {bid}")
    settings = {"game": AUCTION, "folders.path": "class", "folders.bot": "frames:sh run.sh"}
    file = write_tournament(tmp_path, {}, **settings)
    summary = summary_of("tournament", file, "--out", tmp_path / "out", *sandbox)
    assert points(summary) == [("bob lee", 6), ("ann", 4), ("empty", 0), ("void", 0)]
    assert (summary["games"], summary["failed"]) == (10, 2)
    assert sum(summary["standings"][-1]["faults"].values()) == 6
    assert summary["crosstable"]["ann"]["bob lee"] == {"wins": 0, "draws": 0, "losses": 2}
    assert "bidding 1" in (tmp_path / "out/logs/000001.log").read_text()


def test_an_engine_failure_is_reported_and_scored_for_nobody(tmp_path):
    bots = {"high": bidder(2), "low": bidder(1), "fatal": bidder("crash")}
    file = write_tournament(tmp_path, bots, game=AUCTION, action_label="action")
    done = bomber("tournament", file, "--out", tmp_path, "--workers", 1)
    assert done.returncode == 1
    assert done.stderr.count("is scored for nobody") == 4
    assert "the auctioneer fainted" in done.stderr
    assert "Games scored for nobody: 4" in done.stdout
    summary = json.loads((tmp_path / "summary.json").read_text())
    played = {row["name"]: (row["points"], row["void"]) for row in summary["standings"]}
    assert played == {"high": (2, 2), "low": (0, 2), "fatal": (0, 4)}


@pytest.mark.parametrize(("format", "seats"), [("swiss", 2), ("knockout", 3)])
def test_standings_are_the_same_for_any_workers_and_after_a_resume(tmp_path, format, seats):
    bots = {f"bot{number}": ("random", "idle", "simple")[number % 3] for number in range(5)}
    settings = {
        "game": "bomberman",
        "size": "9x9",
        "max_turns": 40,
        "format": format,
        "seats": seats,
    }
    command = "tournament", write_tournament(tmp_path, bots, **settings)
    alone = untimed(summary_of(*command, "--workers", 1, "--out", tmp_path))
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database, database:
        database.execute("DELETE FROM games WHERE number % 3 OR number > 9")
    resumed = summary_of(*command, "--workers", 2, "--oversubscribe", "--out", tmp_path)
    assert untimed(resumed) == alone
    assert alone["rating_model"] == "bradley-terry"
    assert len({row["points"] for row in alone["standings"]}) > 1


def test_a_name_stays_text_in_the_terminal_and_in_csv(tmp_path):
    names = ["=1+1", "007", 'a,"b"', "[bold]\x1b[2J", "@é"]
    file = write_tournament(tmp_path, dict.fromkeys(names, "random"), game="u3t")
    done = bomber("tournament", file, "--out", tmp_path, "--workers", 1)
    assert "\x1b" not in done.stdout
    assert done.stdout.count("[bold]\\x1b[2J") == 3
    with (tmp_path / "standings.csv").open(encoding="utf-8-sig", newline="") as table:
        standings = list(csv.DictReader(table))
    with (tmp_path / "crosstable.csv").open(encoding="utf-8-sig", newline="") as table:
        header, *rows = csv.reader(table)
    assert header[1:] == [row["name"] for row in standings] == [row[0] for row in rows]
    assert set(header[1:]) == {"'=1+1", "007", 'a,"b"', "[bold]\x1b[2J", "'@é"}
    for standing, row in zip(standings, rows, strict=True):
        assert float(standing["points"]) == sum(float(cell or 0) for cell in row[1:])


def test_a_bad_file_is_refused_before_any_game(tmp_path):
    file = write_tournament(tmp_path, {"a": "random", "b": "random"}, game="u3t", sets=2)
    done = bomber("tournament", file, "--out", tmp_path / "out")
    assert done.returncode == 2
    assert done.stderr.startswith(f"{file}:2: sets: unknown key")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("path", [r"my\bot.py", r"C:\Users\bot.py", r"my\own.py"])
def test_a_windows_path_in_double_quotes_is_refused_with_its_line(path, tmp_path):
    text = """game = 'u3t'  # not "a\\b"\n[[entrants]]\nname = 'a"\\b"'\n"""
    text += f'bot = "u3tp:python {path}"\n'
    (tmp_path / "t.toml").write_text(text + '[[entrants]]\nbot = "random"\n')
    done = bomber("tournament", "t.toml", cwd=tmp_path)
    assert (done.returncode, done.stderr[:10]) == (2, "t.toml:4: ")
    assert "use 'single quotes'" in done.stderr
