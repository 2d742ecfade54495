# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: initializedcheck=False, auto_pickle=False, autotestdict=False
"""The rules and the search of every built-in game. bomber/_core.pyi is the manual."""

include "core/random.pxi"
include "core/clock.pxi"
include "core/batch.pxi"
include "core/ratings.pxi"
include "core/bomberman/contents.pxi"
include "core/u3t/contents.pxi"
