"""Bots written for CodinGame, as they were written."""

import shutil
import subprocess
import sys

import pytest
from contest.contests import summary_of

from harness import bomber, json_lines

PICK = """
import sys, time
index, first_ms, later_ms, form = int(sys.argv[1]), *map(int, sys.argv[2:4]), sys.argv[4]
while sys.stdin.readline():
    listed = [input() for _ in range(int(input()))]
    time.sleep(first_ms / 1000)
    first_ms = later_ms
    print(form.replace("|", "\\n").format(listed[index]), flush=True)
"""
JAVASCRIPT = """
for (;;) {
  readline();
  const options = Array.from({ length: Number(readline()) }, readline);
  printErr("thinking");
  (options.length % 2 ? print : console.log)(options[0]);
}
"""
C = r"""
#include <stdio.h>
int main(void) {
    int row, column, count;
    while (scanf("%d %d %d", &row, &column, &count) == 3) {
        while (count--) scanf("%d %d", &row, &column);
        printf("%d %d\n", row, column);
    }
}
"""


@pytest.fixture
def pick(tmp_path):
    (tmp_path / "pick.py").write_text(PICK)

    def bot(index=0, first_ms=0, later_ms=0, form="{}"):
        words = f"{index} {first_ms} {later_ms} '{form}'"
        return f"codingame:{sys.executable} -S {tmp_path / 'pick.py'} {words}"

    return bot


def check(*arguments, **options):
    return json_lines(bomber("check", "u3t", *arguments, "--json", **options).stdout)[0]


@pytest.mark.parametrize("sandbox", [(), ("--sandbox",)], ids=["free", "confined"])
@pytest.mark.parametrize("tool", ["node", "cc"])
def test_a_bot_gets_what_that_site_gives_it(tmp_path, tool, sandbox):
    for needed in tool, "stdbuf":
        if not shutil.which(needed):
            pytest.skip(f"{needed} is not installed")
    (tmp_path / "bot.js").write_text(JAVASCRIPT)
    if tool == "cc":
        subprocess.run(["cc", "-xc", "-o", tmp_path / "bot", "-"], input=C, text=True, check=True)
    bot = "codingame:node bot.js" if tool == "node" else "codingame:./bot"
    report = check(bot, *sandbox, "--startup-ms", 30_000, cwd=tmp_path)
    assert (report["problems"], report["answers"] > 20) == ([], True)


def test_legal_moves_are_shuffled_by_the_seed(pick):
    command = "match", "u3t", pick(0), pick(-1), "--games", 6, "--move-ms", 0, "--json"
    command += "--workers", 1
    first, again = (json_lines(bomber(*command, fresh=fresh).stdout) for fresh in (True, False))
    assert first[-1]["distinct_games"] == 6
    assert [game["turns"] for game in first[:-1]] == [game["turns"] for game in again[:-1]]


def test_the_margin_is_theirs_too(pick):
    command = "match", "u3t", pick(0, 0, 150), "random", "--games", 1, "--max-turns", 4
    command += "--workers", 1
    faults = [
        sum(
            len(row["faults"])
            for row in summary_of(*command, "--move-ms", 100, "--margin-ms", ms)["standings"]
        )
        for ms in (0, 30_000)
    ]
    assert faults == [1, 0]


def test_one_option_gives_that_sites_scoring_and_clock(pick, tmp_path):
    command = "match", "u3t", pick(), "random", "--games", 1, "--workers", 1
    assert "won more boards, and allows 1000 ms" in bomber(*command).stderr
    assert "note" not in bomber(*command, "--codingame", "--out", tmp_path / "out").stderr
    header = json_lines((tmp_path / "out/replays/000001.jsonl").read_text())[0]
    assert header["game"]["rules"] == "codingame"
    assert (header["clock"]["startup_ms"], header["clock"]["move_ms"]) == (1000, 100)
    for clash in ("--move-ms", 5), ("--rules", "standard"):
        assert bomber(*command, "--codingame", *clash).returncode == 2


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"later_ms": 150}, "slow_for_codingame"),
        ({"form": " {}"}, "loose_for_codingame"),
        ({"form": "|{}"}, "loose_for_codingame"),
    ],
)
def test_check_notes_what_that_site_would_refuse(pick, options, code):
    report = check(pick(**options), "--startup-ms", 30_000)
    assert (report["passed"], code in [note["code"] for note in report["notes"]]) == (True, True)


def test_check_quotes_an_illegal_move_as_the_bot_wrote_it(pick):
    [problem] = check(pick(form="4 4"), "--startup-ms", 30_000)["problems"]
    assert problem["what"].startswith("It played `4 4` after `")
    assert "opening" not in problem["fix"]
