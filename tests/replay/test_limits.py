import gzip
import json
import random
from pathlib import Path

import pytest

from bomber.errors import InputError
from bomber.replay import limits
from harness import bomber

HEADER = (Path(__file__).parent / "version-1/u3t.jsonl").read_bytes().partition(b"\n")[0] + b"\n"
NOTE = b'{"type":"note","seat":0,"text":"%b"}\n'


@pytest.mark.parametrize(
    ("start", "part", "times", "words"),
    [
        (
            b'{"type":"turn","actions":[',
            b"null," * 10**6,
            3,
            ":2: more than the limit of 1,000,000",
        ),
        (b"", b"\n" * 10**7, 100, "more lines than the limit"),
        (b"", NOTE % b"" * 10**5, 400, "more lines than the limit"),
        (b"", NOTE % (b"x" * 10**7), 100, "expands past the limit"),
        (b"", b"x" * 10**7, 12, ":2: a line expands past"),
    ],
    ids=["actions", "blank lines", "notes", "expansion", "line"],
)
def test_a_replay_past_a_limit_is_refused(tmp_path, start, part, times, words):
    path = tmp_path / "bomb.jsonl.gz"
    path.write_bytes(gzip.compress(HEADER + start) + gzip.compress(part) * times)
    command = ("view", "--export", tmp_path / "page.html") if start else ("verify",)
    done = bomber(*command, path)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr


def test_a_line_past_its_limit_is_refused(tmp_path):
    with (tmp_path / "long.jsonl").open("wb") as file:
        file.write(HEADER)
        file.truncate(300 << 20)
    assert ":2: longer than 256 MiB" in bomber("verify", tmp_path / "long.jsonl").stderr


def test_only_commas_outside_strings_count_as_values(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LINE_VALUES", 20)
    rng, path = random.Random(1), tmp_path / "replay"
    for _ in range(200):
        texts = ["".join(rng.choices('\\",x', k=rng.randint(0, 30))) for _ in range(10)]
        path.write_text(json.dumps([*texts, *[0] * 11]) + "\n")
        assert list(limits.lines_of(path))
        path.write_text(json.dumps([*texts, *[0] * 12]) + "\n")
        with pytest.raises(InputError, match="values"):
            list(limits.lines_of(path))
