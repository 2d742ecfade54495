"""How C and C++ programs are built on this system."""

import sys

from bomber._core import vector_paths

C_COMPILER = "gcc" if sys.platform == "win32" else "cc"  # some builds of MinGW have no cc
# A static program needs none of its compiler's DLLs.
LINK_FLAGS = ("-static", "-lws2_32") if sys.platform == "win32" else ()


def vector_flags() -> tuple[str, ...]:
    """Let a program use the instructions that CodinGame's machines have, if this one has them."""
    flags = "-mavx2", "-mfma", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"
    return flags if "avx2" in vector_paths() else ()
