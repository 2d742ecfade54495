from harness import bomber, json_lines


def test_the_signatures_do_not_depend_on_how_long_it_runs():
    short, long = (json_lines(bomber("bench", "--json", "--seconds", s).stdout) for s in (0, 0.05))
    assert [figure["signature"] for figure in short] == [figure["signature"] for figure in long]
    assert len(short) == 5
    assert all(figure["per_second"] > 0 for figure in short)
