# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: initializedcheck=False, auto_pickle=False, autotestdict=False
"""The built-in games' rules and searches, and the host's wire. bomber/_core.pyi is the manual."""

include "core/system/calls.pxi"
include "core/random.pxi"
include "core/clock.pxi"
include "core/bounds.pxi"
include "core/batch.pxi"
include "core/ratings.pxi"
include "core/splits.pxi"
include "core/host/contents.pxi"
include "core/bomberman/contents.pxi"
include "core/u3t/contents.pxi"
