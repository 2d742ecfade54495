"""How C and C++ programs are built on this system."""

import sys

C_COMPILER = "gcc" if sys.platform == "win32" else "cc"  # some builds of MinGW have no cc
# A static program needs none of its compiler's DLLs.
LINK_FLAGS = ("-static", "-lws2_32") if sys.platform == "win32" else ()
