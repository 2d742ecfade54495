import pytest
from fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_fuzz_target_accepts_its_seeds_and_holds_for_parts_of_them(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    check, seeds = TARGETS[name]
    for seed in seeds:
        assert check(seed), seed
        check(seed[: len(seed) // 2])
        check(seed[len(seed) // 2 :])
