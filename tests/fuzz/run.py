"""Fuzzes one parser with atheris: python tests/fuzz/run.py TARGET [libFuzzer flags] [FILE...]

It runs for a minute unless -max_total_time says otherwise. The corpus and any failing inputs are
kept in build/fuzz/TARGET; to run one of them again, name it as FILE.
"""

import os
import random
import re
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["bomber", "shlex", "tomllib"]):
    from targets import AWKWARD_WORDS, TARGETS

FLAGS = "-max_total_time=60", "-timeout=10", "-rss_limit_mb=1024", "-print_final_stats=1"
WORD = re.compile(rb'"[^"\n]*"|-?\w+|.', re.DOTALL)


def mutator(seeds):
    """Changing whole words and lines keeps text well formed, which changing bytes seldom does."""
    dictionary = sorted({word for seed in seeds for word in WORD.findall(seed)})

    def mutate(data, max_size, seed):
        draw = random.Random(seed)
        if not data or draw.random() < 0.3:
            return atheris.Mutate(data, max_size)
        if draw.random() < 0.3:
            pieces = data.splitlines(keepends=True)
            others = draw.choice(seeds).splitlines(keepends=True)
        else:
            pieces = WORD.findall(data)
            others = draw.choice([pieces, dictionary, AWKWARD_WORDS])
        at = draw.randrange(len(pieces))
        pieces[at : at + draw.choice([0, 1, 1])] = [draw.choice(others)] * draw.choice([0, 1, 1, 1])
        return b"".join(pieces)[:max_size]

    return mutate


def main(name="", *arguments):
    if name not in TARGETS:
        sys.exit(f"{__doc__}\nThe targets are {', '.join(TARGETS)}.")
    check, seeds = TARGETS[name]
    home = Path(__file__).resolve().parents[2] / "build" / "fuzz" / name
    for folder in "corpus", "scratch":
        (home / folder).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (home / "corpus" / f"seed-{number}").write_bytes(seed)
    flags = [word for word in arguments if word.startswith("-")]
    inputs = [os.path.abspath(word) for word in arguments if word not in flags]
    os.chdir(home / "scratch")
    command = [sys.argv[0], *FLAGS, f"-artifact_prefix={home}/", *flags]
    atheris.Setup(
        command + (inputs or [str(home / "corpus")]), check, custom_mutator=mutator(seeds)
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
