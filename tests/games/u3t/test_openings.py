from itertools import islice

import pytest

from bomber._core import U3t, U3tSearch
from bomber.games.u3t import doubtful
from bomber.games.u3t.doubtful import doubtful_openings
from bomber.games.u3t.network import load_network
from bomber.games.u3t.openings import read_openings, written_opening
from harness import bomber


def images(moves):
    """The grid after `moves`, turned and mirrored in each way."""
    for _ in range(4):
        moves = [move.translate(str.maketrans("123456789", "369258147")) for move in moves]
        mirrored = [move.translate(str.maketrans("123456789", "321654987")) for move in moves]
        for image in moves, mirrored:
            yield written_opening(" ".join(image), False)[0].text()


@pytest.mark.parametrize(("rules", "border"), [("standard", 0.5), ("codingame", 0.3)])
def test_the_command_writes_seeded_openings_near_the_border(tmp_path, rules, border):
    done = bomber("openings", "--count", 20, "--nodes", 500, "--rules", rules, "--seed", 3)
    assert (done.returncode, done.stderr) == (0, "")
    (tmp_path / "o.txt").write_text(done.stdout)
    codingame, search = rules == "codingame", U3tSearch(load_network())
    lines = read_openings(tmp_path / "o.txt", codingame)
    again, other = (islice(doubtful_openings(20, codingame, 500, seed), 20) for seed in (3, 4))
    assert lines == tuple(map(" ".join, again))
    assert not set(lines) & set(map(" ".join, other))
    assert [len(line.split()) for line in lines] == [20] * 20
    positions = (written_opening(line, codingame)[0] for line in lines)
    scores = [search.run(position, nodes=5000).lines[0].expected for position in positions]
    assert sum(abs(abs(score) - border) for score in scores) / 20 < 0.17


def test_no_opening_is_an_image_of_another(monkeypatch):
    monkeypatch.setattr(doubtful, "_WIDTH", 1)
    monkeypatch.setattr(doubtful, "_GUESS_WIDTH", 1)
    monkeypatch.setattr(doubtful, "_MOST_MISSES", 1000)
    found = [set(images(moves)) for moves in doubtful_openings(1, False, 1, 0)]
    assert sum(map(len, found)) == len(set().union(*found)) == len(U3t().legal_moves())


def test_too_few_openings_are_an_error():
    done = bomber("openings", "--plies", 1, "--count", 16)
    assert done.returncode == 1
    assert f"found only {len(done.stdout.splitlines())} of 16 openings" in done.stderr
