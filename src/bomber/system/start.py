"""Starts one of our modules as a program: `python -m bomber.system.start MODULE ...`."""

import gc
import sys
from importlib import import_module
from types import ModuleType


def import_for_good(name: str) -> ModuleType:
    """Import a process's main module. That takes a quarter less time with no collector."""
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()  # Later collections, also the one at the exit, then skip all that was imported.
        gc.enable()


def main() -> None:
    import_for_good(sys.argv.pop(1)).main()


if __name__ == "__main__":
    main()
