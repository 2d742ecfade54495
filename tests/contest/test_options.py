"""An option is declared once, and reaches the flag, the tournament's file and `run_series`."""

import pytest

from bomber import run_series
from bomber.cli.match import match
from bomber.contest.options import RunOptions
from bomber.contest.store.report import read_board
from bomber.contest.tournament_file import read_tournament
from bomber.match.options import options_of
from bomber.match.spec import Clock, Limits

TABLES = {"clock": Clock, "limits": Limits, "run": RunOptions}
NUMBERS = [
    (table, field, option)
    for table, kind in TABLES.items()
    for field, option in options_of(kind).items()
    if isinstance(option.kind, range) and field != "increment_ms"
]
ENTRANTS = 'entrants = [{bot = "random"}, {bot = "random", name = "b"}]'


def read(folder, text, **flags):
    (folder / "t.toml").write_text(f'game = "u3t"\n{ENTRANTS}\n{text}')
    return read_tournament(folder / "t.toml", flags, pytest.fail)


def test_every_option_is_a_flag_of_match():
    names = {option.name for kind in TABLES.values() for option in options_of(kind).values()}
    assert len(names) > 20
    assert names <= {parameter.name for parameter in match.params}


@pytest.mark.parametrize(("table", "field", "option"), NUMBERS, ids=[each[1] for each in NUMBERS])
def test_a_number_in_a_file_reaches_its_field(tmp_path, table, field, option):
    plan, options = read(tmp_path, f"{table}.{option.name} = 33")
    holder = {"clock": plan.clock, "limits": plan.limits, "run": options}[table]
    assert getattr(holder, field) == 33 * option.unit


def test_a_flag_goes_before_a_key_and_paths_start_from_the_file(tmp_path):
    _, options = read(tmp_path, "[run]\nworkers = 3\nreuse = true\nout = 'here'", workers=2)
    assert options == RunOptions(out=tmp_path / "here", workers=2, reuse=True)


def test_run_series_takes_the_clock_the_limits_and_the_runs_options(tmp_path):
    options = {"total_ms": 9000, "log_kb": 3, "replays": "gzip", "workers": 1, "out": tmp_path}
    run_series("u3t", ["random", "random"], games=2, **options)
    plan = read_board(tmp_path).plan
    assert (plan.clock.total_ms, plan.clock.move_ms, plan.limits.log_bytes) == (9000, 0, 3072)
    assert (tmp_path / "replays/000002.jsonl.gz").exists()
    with pytest.raises(TypeError, match="'worker' is not an option"):
        run_series("u3t", ["random", "random"], worker=1)
    with pytest.raises(ValueError, match="replays must be one of"):
        run_series("u3t", ["random", "random"], replays="zip")
