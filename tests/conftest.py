"""Fits the tests to several processes on few cores."""

import gc
import os
from contextlib import chdir
from functools import cache

import pytest

from bomber.system.start import no_collections

# The threads of numpy and torch would spin while they wait for each other.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

# `make test` gives each of these groups to one process, and every other file whole.
GROUPS = {
    "browser": ("web/test_*.py",),
    "dask": ("soak/*", "cli/test_*cluster*"),
    "torch": ("envs/test_libraries.py", "envs/test_training_example.py"),
}
# They go out in this order, so that it does not end with one process at work.
SLOWEST_FIRST = (
    *("browser", "dask", "docs", "entries", "torch", "training", "external"),
    *("cli", "match", "contest", "system"),
)


@cache
def group_of(path):
    return next((name for name, files in GROUPS.items() if any(map(path.match, files))), None)


@pytest.hookimpl(tryfirst=True)  # before xdist reads the marks
def pytest_collection_modifyitems(config, items):
    places = {name: place for place, name in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: places.get(group_of(item.path) or item.path.parent.name, 99))
    if hasattr(config, "workerinput"):
        for item in items:
            file = item.nodeid.partition("::")[0]
            item.add_marker(pytest.mark.xdist_group(group_of(item.path) or file))


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    with no_collections():
        collected = yield
        gc.freeze()  # or each full collection would go through every library that the tests import
    return collected


@pytest.fixture(autouse=True, scope="session")
def _empty_directory(tmp_path_factory):
    """Tests start there, since a trial of an engine copies the directory that it runs in."""
    with chdir(tmp_path_factory.mktemp("cwd")):
        yield
