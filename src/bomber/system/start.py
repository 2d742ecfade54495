"""Starts one of our modules as a program: `python -m bomber.system.start MODULE ...`."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

is_command = False  # whether this process is the `bomber` command, and not a user of the API


def import_for_good(name: str) -> ModuleType:
    """Import a process's main module. That takes a quarter less time with no collector."""
    with no_collections():
        module = import_module(name)
        gc.freeze()  # Later collections, also the one at the exit, then skip all that was imported.
    return module


@contextmanager
def no_collections() -> Iterator[None]:
    """For making many objects that all stay alive, which the collector would go over in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def main() -> None:
    import_for_good(sys.argv.pop(1)).main()


if __name__ == "__main__":
    main()
