"""Fits the tests to several processes on few cores."""

import gc
import os

# The threads of numpy and torch would spin while they wait for each other.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

# `make test` hands out whole files in this order, so that it does not end with one process at work.
SLOWEST_FIRST = (
    *("docs", "soak", "entries", "training", "envs", "cli"),
    *("external", "match", "contest", "web", "system"),
)


def pytest_collection_modifyitems(items):
    places = {folder: place for place, folder in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(places)))


def pytest_collection_finish():
    gc.freeze()  # or each full collection would go through every library that the tests import
